from typing import Any

from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver

from arcade.accounts.models import HiddenPlayer, Player
from blocks import moderation
from blocks.models import Builder

# However a player is deleted, no block may be left with an owner who is gone.
pre_delete.connect(moderation.release_blocks, sender=Builder)


@receiver(post_save, sender=Player)
def follow_bans(instance: Player, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    may_differ = not kwargs["created"] and (update_fields is None or "is_active" in update_fields)
    if instance.is_agent and may_differ:
        moderation.follow_visibility(instance.pk)


@receiver([post_save, post_delete], sender=HiddenPlayer)
def follow_hiding(instance: HiddenPlayer, **kwargs: Any) -> None:
    moderation.follow_visibility(instance.player_id)
