from django.apps import AppConfig


class BlocksConfig(AppConfig):
    name = "blocks"
    verbose_name = "Blocks World"

    def ready(self) -> None:
        from blocks import receivers  # noqa: F401
