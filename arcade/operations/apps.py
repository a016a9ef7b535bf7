from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_save
from django.utils.module_loading import autodiscover_modules


class OperationsConfig(AppConfig):
    name = "arcade.operations"
    verbose_name = "Operations"

    def ready(self) -> None:
        from arcade.operations import moderators, releases

        autodiscover_modules("receivers", "personal")
        # This is the last app, so by its turn every permission exists.
        post_migrate.connect(moderators.make_group, sender=self)
        post_migrate.connect(releases.note, sender=self)
        pre_save.connect(moderators.make_way_for_a_dump, sender="auth.Group")
