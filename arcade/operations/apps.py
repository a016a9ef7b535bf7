from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "arcade.operations"
    verbose_name = "Operations"
