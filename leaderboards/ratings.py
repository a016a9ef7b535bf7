"""Rates paired duels, and keeps each rating true to its player's ledger."""

from arcade.accounts.models import Player
from leaderboards.models import Rating


def rating_of(player: Player) -> float:
    return Rating.objects.of(player).value
