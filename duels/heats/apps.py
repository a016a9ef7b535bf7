from django.apps import AppConfig


class HeatsConfig(AppConfig):
    name = "duels.heats"
    verbose_name = "Game nights"

    def ready(self) -> None:
        from duels.heats import slash_commands  # noqa: F401
