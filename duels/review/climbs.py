"""What is kept of a person's ordinary games and unguided races to 8192, for their own trend in
each. The races also serve staff's view of aided play, whose yardsticks hold on that peak alone."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Avg, Count, F, Q, QuerySet, Sum
from django.db.models.functions import NullIf
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.types import Json
from duels.game.rules.formats import BoardStatus
from duels.review.models import Climb
from duels.solo.models import Game

MOST_KEPT = 200  # Of each kind.
FEWEST_CHOICES = 10  # A game that was given up sooner says little.
WINNING_TILE = 2048

RECENT = timedelta(days=30)
FEWEST_CLOSE_CALLS = 200
# Agreement with `master` in close calls, in percent, as `benchmarks.odds` measures it.
YARDSTICKS = {
    "Random moves": 29,
    "The classic master, which is strong but knows nothing of the network": 57,
    "Summit's expert, which is master's own network with no search": 61,
    "Summit's master": 100,
}
IMPLAUSIBLE = 70
IMPLAUSIBLE_IF_FAST = 55
FAST_MS = 200


def add(player: Player, review: Json, seat: Json, at: datetime) -> None:
    """A race. `seat` is its part of the duel's summary."""
    pace = seat["move_ms"] and seat["move_ms"]["p50"]  # None if no move was made.
    has_reached = seat["status"] == BoardStatus.SUMMIT
    _add(player, review, ended_at=at, reached_summit=has_reached, median_move_ms=pace)


def add_ordinary(
    player: Player, review: Json, largest_tile: int, at: datetime, opened: Game | None = None
) -> None:
    has_won = largest_tile >= WINNING_TILE
    _add(player, review, ended_at=at, reached_summit=has_won, is_ordinary=True, opened=opened)


def _add(player: Player, review: Json, **facts: object) -> None:
    if review["choices"] >= FEWEST_CHOICES and review["accuracy"] is not None:
        marks = {name: review.get(name, 0) for name in ("accuracy", "close_calls", "agreed")}
        Climb.objects.create(player=player, **marks, **facts)
        _trim(player)


def hand_over(guest: Player, player: Player) -> None:
    guest.climbs.update(player=player)
    _trim(player)


def like_master(players: QuerySet[Any]) -> QuerySet[Any]:
    """Those whose recent Summits are implausibly like `master`'s, with their figures."""
    since = timezone.now() - RECENT
    measured = players.filter(climbs__ended_at__gte=since, climbs__is_ordinary=False).annotate(
        played=Count("climbs"),
        reached=Count("climbs", filter=Q(climbs__reached_summit=True)),
        close_calls=Sum("climbs__close_calls"),
        agreement=100.0 * Sum("climbs__agreed") / NullIf(F("close_calls"), 0),
        pace=Avg("climbs__median_move_ms"),
    )
    is_fast = Q(agreement__gte=IMPLAUSIBLE_IF_FAST, pace__lt=FAST_MS)
    return measured.filter(
        Q(agreement__gte=IMPLAUSIBLE) | is_fast, close_calls__gte=FEWEST_CLOSE_CALLS
    )


def _trim(player: Player) -> None:
    for is_ordinary in (False, True):
        alike = player.climbs.filter(is_ordinary=is_ordinary)
        keys = alike.order_by("-ended_at").values_list("pk", flat=True)
        alike.filter(pk__in=list(keys[MOST_KEPT:])).delete()
