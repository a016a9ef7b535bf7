from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from arcade.accounts.models import HiddenPlayer, Player
from duels import calls
from duels.game.record.stored import Findings
from duels.models import Duel
from duels.signals import duel_verified, listing_changed
from leaderboards import rating_boards, ratings, standings
from leaderboards.models import Standing
from leaderboards.seasons import posts

calls.standings.append(rating_boards.standing_of)


@receiver(duel_verified)
def publish(duel: Duel, replay: Findings, **kwargs: Any) -> None:
    standings.publish(duel, replay)
    ratings.rate(duel)


@receiver(listing_changed)
def follow_listing(duel: Duel, **kwargs: Any) -> None:
    if player := duel.player_in(0):
        standings.refresh(player)


@receiver(post_delete, sender=Standing)
def uncount(instance: Standing, **kwargs: Any) -> None:
    standings.uncount(instance)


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


@receiver([post_save, post_delete], sender=HiddenPlayer)
def follow_hiding(instance: HiddenPlayer, raw: bool = False, **kwargs: Any) -> None:
    if not raw:
        _follow_moderation(instance.player)


def _follow_moderation(player: Player) -> None:
    standings.refresh(player)
    ratings.follow_moderation(player)
    posts.revise_about(player)
