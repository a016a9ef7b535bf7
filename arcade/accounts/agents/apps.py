from django.apps import AppConfig


class AgentsConfig(AppConfig):
    name = "arcade.accounts.agents"
    verbose_name = "Agents"
