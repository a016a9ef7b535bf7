from django.apps import AppConfig


class SeasonsConfig(AppConfig):
    name = "leaderboards.seasons"

    def ready(self) -> None:
        from leaderboards.seasons import posts  # noqa: F401
