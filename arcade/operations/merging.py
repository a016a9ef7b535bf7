"""A guest signs in, and keeps what they played: all of it or, if a step fails, none."""

from typing import Any

from django.db import transaction

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from duels.actions import starting
from duels.models import Duel
from duels.review import climbs, deck
from leaderboards.heats import nights


@transaction.atomic
def merge_guest(guest: Player, player: Player, **kwargs: Any) -> None:
    lock_games_of(guest)
    for either in sorted((guest, player), key=lambda each: each.pk):
        sanctions.lock(either)
    nights.hand_over(guest, player)
    starting.hand_over(guest, player)
    deck.hand_over(guest, player)
    climbs.hand_over(guest, player)


def lock_games_of(player: Player) -> None:
    """The locks that come before a player's own."""
    nights.lock_nights_of(player)
    (Duel.objects.of(player) | Duel.objects.filter(invited=player)).lock()
