from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "arcade.site"

    def ready(self) -> None:
        from arcade.site import moderating  # noqa: F401
