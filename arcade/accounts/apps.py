from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "arcade.accounts"
    verbose_name = "Accounts"
