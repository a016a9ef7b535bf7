from django.apps import AppConfig


class DiscordConfig(AppConfig):
    name = "arcade.discord"
    verbose_name = "Discord"
    label = "communities"  # allauth has an app called "discord".

    def ready(self) -> None:
        from arcade.discord import settings_command  # noqa: F401
