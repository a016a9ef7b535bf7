from django.apps import AppConfig


class DuelsConfig(AppConfig):
    name = "duels"
    verbose_name = "Duels"

    def ready(self) -> None:
        from duels import slash_commands  # noqa: F401
