"""The leaderboards follow these rows, however they were changed: by the admin, or by a cascade."""

from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from arcade.accounts.models import HiddenPlayer, Player
from arcade.discord.models import Membership
from leaderboards.models import Standing
from leaderboards.ratings import ledger
from leaderboards.scores import standings
from leaderboards.seasons import actions, counting, posts


@receiver(post_delete, sender=Standing)
def uncount(instance: Standing, origin: object, **kwargs: Any) -> None:
    """For a cascade. Whoever deletes a query of standings sees to their tallies, all at once."""
    if getattr(origin, "model", None) is not Standing:
        standings.uncount([instance])


@receiver(post_save, sender=Player)
def follow_bans_and_choices(
    instance: Player, created: bool, raw: bool, update_fields: frozenset[str] | None, **kwargs: Any
) -> None:
    if created or raw:
        return
    if update_fields is None or "is_active" in update_fields:
        _follow_moderation(instance)
    elif "lists_practice" in update_fields:
        standings.refresh(instance)
    elif "named_in_posts" in update_fields:
        posts.revise_about(instance)


@receiver(post_save, sender=Membership)
def follow_joining(instance: Membership, raw: bool, **kwargs: Any) -> None:
    if not raw:
        actions.enter_those_still_on(instance.player)


@receiver([post_save, post_delete], sender=HiddenPlayer)
def follow_hiding(instance: HiddenPlayer, raw: bool = False, **kwargs: Any) -> None:
    if not raw:
        _follow_moderation(instance.player)


def _follow_moderation(player: Player) -> None:
    standings.refresh(player)
    ledger.follow_moderation(player)
    counting.recount(player.finishes.all())
    posts.revise_about(player)
