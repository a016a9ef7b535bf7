"""Reads a page of the ratings board. On the World's, no query grows with its players."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.ranking import PAGE_SIZE, Leaderboard, ranks, stretch
from arcade.base.types import Json
from arcade.discord.models import Membership, Server
from duels.game.minds import engine
from leaderboards.models import Pool, Rating


@dataclass(frozen=True)
class Row:
    rank: int
    rating: Rating

    @property
    def points(self) -> int:
        return self.rating.points


@dataclass(frozen=True)
class Landmark:
    level: str
    points: int


@dataclass(frozen=True)
class Page(Leaderboard[Row]):
    landmarks: Sequence[Landmark] = ()  # Those of the engine's levels that fall on this page.

    @property
    def lines(self) -> list[Row | Landmark]:
        return sorted([*super().lines, *self.landmarks], key=lambda line: -line.points)


def scopes_for(viewer: Player | None) -> dict[str, str]:
    """A rating is a player's and not a duel's, so there are no boards for channels."""
    servers = Server.objects.of(viewer) if viewer else Server.objects.none()
    if viewer and viewer.is_staff:
        servers = Server.objects.filter(channels__memberships__isnull=False).distinct()
    return {"world": _("World")} | {
        f"server/{each.id}": str(each) for each in servers.order_by("pk")
    }


def read_page(
    pool: str,
    scope: str = "world",
    *,
    viewer: Player | None = None,
    start: int | None = None,
    size: int = PAGE_SIZE,
) -> Page:
    ratings = Rating.objects.on_board(pool).order_by("place")
    if scope == "world":
        tally = _tally_of(pool)
    else:
        ratings = ratings.filter(player__in=Membership.objects.players_in(scope.partition("/")[2]))
        tally = ratings.tally()

    named = ratings.select_related("player__claim")
    shown, earlier, following = stretch(named, start, size)
    own = named.filter(player=viewer).first() if viewer else None

    # With those shown, in case one has moved since the tally was read.
    rank_of = ranks({each.points: 0 for each in [*shown, own] if each} | tally)
    top = shown[0].points if shown and earlier is not None else inf
    bottom = following.points if following else -inf
    return Page(
        rows=[Row(rank_of[rating.points], rating) for rating in shown],
        landmarks=[mark for mark in _landmarks() if bottom <= mark.points < top],
        players=sum(tally.values()),
        own=Row(rank_of[own.points], own) if own else None,
        earlier=earlier,
        later=following.place if following else None,
    )


def rating_as_json(player: Player) -> Json:
    """Only one who is on the board has a rank."""
    rating, rank = Rating.objects.of(player), None
    if rating.place is not None:
        rank = ranks({rating.points: 0} | _tally_of(rating.pool))[rating.points]
    return {
        "rating": {
            "value": rating.points,
            "deviation": round(rating.deviation),
            "duels": rating.duels,
            "provisional": rating.is_provisional,
        },
        "rank": rank,
    }


def _tally_of(pool: str) -> dict[int, int]:
    stored = Pool.objects.filter(name=pool).values_list("tally", flat=True).first() or {}
    return {int(points): players for points, players in stored.items()}


def _landmarks() -> list[Landmark]:
    levels = reversed(engine.SUMMIT_LEVELS.items())
    return [Landmark(name, level.rating) for name, level in levels if level.rating is not None]
