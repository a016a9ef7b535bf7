from django.apps import AppConfig


class HeatsConfig(AppConfig):
    name = "duels.heats"
    verbose_name = "Game nights"
