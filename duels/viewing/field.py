"""The others in a heat. Their numbers of moves and their results show throughout, and tell nobody
where a tile falls."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from arcade.accounts.visibility import withheld
from arcade.base.ranking import rank_among, ranked
from arcade.base.types import Json
from duels.game.rules.formats import BoardStatus
from duels.models import Duel, Heat, Seat

MOST_NAMED = 5


class Place(NamedTuple):
    rank: int
    players: int


def place_of(duel: Duel) -> Place | None:
    """None for a result that its heat's leaderboard does not show."""
    if not duel.heat:  # It went with its night.
        return None
    field = duel.heat.finishes.standing()
    finish = field.filter(duel=duel).first()
    return Place(rank_among(field, finish, "merit"), field.count()) if finish else None


def is_standing(duel: Duel) -> bool:
    """Whether it has a result that no measure keeps off the World's leaderboard."""
    finish = getattr(duel, "finish", None)
    return finish is not None and type(finish).objects.standing().filter(pk=finish.pk).exists()


def field_of(heat: Heat) -> Json:
    """The same for every viewer, and of one size however many play."""
    finishes = heat.finishes.standing()
    leaders = finishes.select_related("player", "member").order_by("-merit", "pk")[:MOST_NAMED]
    summits = finishes.filter(ending=BoardStatus.SUMMIT).values_list("moves", flat=True)
    playing = Seat.objects.filter(duel__heat=heat, duel__ladder__gt="", number=0, ending="")
    climbing = playing.exclude(withheld("player")).values_list(
        "alias", "player__name", "duel__state__seats__0__round", "pk"
    )
    furthest = sorted(climbing, key=lambda row: (-row[2], row[3]))
    entering = Heat.objects.filter(
        nightheat__night__heats=heat.pk, pk__gt=heat.pk, nightheat__doors_close_at__isnull=False
    )
    following = entering.values_list("nightheat__starts_at", "nightheat__lead").first()
    next_at, lead = following or (None, timedelta(0))
    return {
        "climbing": len(furthest),
        "climbers": [
            {"seat": key, "name": alias or name, "moves": moves}
            for alias, name, moves, key in furthest[:MOST_NAMED]
        ],
        "finished": finishes.count(),
        "is_busy": heat.duels.crowd_the_verifier(),
        "leaders": [
            {"rank": rank, "name": finish.name, "result": str(finish)}
            for rank, finish in ranked(leaders, lambda finish: finish.merit)
        ],
        "summits": dict(Counter(summits)),
        "next_heat_at": next_at and next_at.isoformat(),
        "lead_ms": lead // timedelta(milliseconds=1),
    }
