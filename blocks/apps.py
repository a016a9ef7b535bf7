from django.apps import AppConfig
from django.db.models.signals import pre_delete


class BlocksConfig(AppConfig):
    name = "blocks"
    verbose_name = "Blocks World"

    def ready(self) -> None:
        from blocks.moderation import release_blocks

        # However a player is deleted, no block may be left with an owner who is gone.
        pre_delete.connect(release_blocks, sender=self.get_model("Builder"))
