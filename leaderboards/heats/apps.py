from django.apps import AppConfig


class HeatsConfig(AppConfig):
    name = "leaderboards.heats"
    verbose_name = "Game nights"

    def ready(self) -> None:
        from leaderboards.heats import receivers, slash_commands  # noqa: F401
