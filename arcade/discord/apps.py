from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class DiscordConfig(AppConfig):
    name = "arcade.discord"
    verbose_name = "Discord"
    label = "communities"  # allauth has an app called "discord".

    def ready(self) -> None:
        autodiscover_modules("settings_command", "slash_commands", "moderating")
