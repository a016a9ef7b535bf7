"""The rating on a profile. Its history names no rival, since rated duels are private."""

from math import ceil, floor
from typing import Any

from arcade.accounts.models import Player
from leaderboards.models import Rating
from leaderboards.ratings import boards as rating_boards

CHART_DUELS = 200
ROUND = 50  # Points. The chart's three marks are multiples of this.


def rating_card(player: Player) -> dict[str, Any] | None:
    rating = Rating.objects.of(player)
    if not rating.duels:
        return None
    board = rating_boards.read_page(rating.pool, viewer=player, size=0)
    return {"rating": rating, "board": board, "history": _history(player)}


def _history(player: Player) -> dict[str, Any]:
    """In percent, as the chart stretches to fit."""
    lines = list(player.rated_duels.order_by("-pk")[:CHART_DUELS])[::-1]
    values = [round(lines[0].value_before), *(round(line.value_after) for line in lines)]
    bottom = ROUND * floor(min(values) / ROUND)
    half = ROUND * max(1, ceil((max(values) - bottom) / ROUND / 2))
    points = [
        f"{100 * index / len(lines):.1f},{100 - 50 * (value - bottom) / half:.1f}"
        for index, value in enumerate(values)
    ]
    return {
        "values": values,
        "points": " ".join(points),
        "ticks": [bottom + 2 * half, bottom + half, bottom],
        "first": lines[0].rated_at,
        "last": lines[-1].rated_at,
    }
