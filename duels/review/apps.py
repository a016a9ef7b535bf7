from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "duels.review"
    verbose_name = "Replays"

    def ready(self) -> None:
        from duels.review import receivers  # noqa: F401
