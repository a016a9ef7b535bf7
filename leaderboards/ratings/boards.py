"""Reads a page of the ratings board. On the World's, no query grows with its players."""

from dataclasses import dataclass
from math import inf

from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.ranking import PAGE_SIZE
from arcade.base.types import Json
from arcade.discord.models import Membership, Server
from duels.game.minds import engine
from leaderboards.models import Pool, Rating
from leaderboards.scores.reading import page_before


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
class Page:
    rows: list[Row]
    landmarks: list[Landmark]  # Those of the engine's levels that fall on this page.
    players: int
    own: Row | None
    earlier: int | None
    later: int | None

    @property
    def lines(self) -> list[Row | Landmark]:
        lines: list[Row | Landmark] = [*self.rows, *self.landmarks]
        return sorted(lines, key=lambda line: -line.points)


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
        stored = Pool.objects.filter(name=pool).values_list("tally", flat=True).first() or {}
        tally = {int(points): players for points, players in stored.items()}
    else:
        ratings = ratings.filter(player__in=Membership.objects.players_in(scope.partition("/")[2]))
        tally = ratings.tally()

    named = ratings.select_related("player__claim")
    shown = list((named if start is None else named.filter(place__gte=start))[: size + 1])
    following = shown.pop() if len(shown) > size else None
    own = named.filter(player=viewer).first() if viewer else None
    earlier = None if start is None else page_before(ratings, start, size)

    # With those shown, in case one has moved since the tally was read.
    ranks, above = {}, 0
    for points in sorted({*tally, *(each.points for each in [*shown, own] if each)}, reverse=True):
        ranks[points], above = above + 1, above + tally.get(points, 0)
    top = shown[0].points if shown and earlier is not None else inf
    bottom = following.points if following else -inf
    return Page(
        rows=[Row(ranks[rating.points], rating) for rating in shown],
        landmarks=[mark for mark in _landmarks() if bottom <= mark.points < top],
        players=above,
        own=Row(ranks[own.points], own) if own else None,
        earlier=earlier,
        later=following.place if following else None,
    )


def rating_as_json(player: Player) -> Json:
    """Only one who is on the board has a rank."""
    rating, rank = Rating.objects.of(player), None
    if rating.place is not None:
        tally = Pool.objects.filter(name=rating.pool).values_list("tally", flat=True).first() or {}
        rank = 1 + sum(players for points, players in tally.items() if int(points) > rating.points)
    return {
        "rating": {
            "value": rating.points,
            "deviation": round(rating.deviation),
            "duels": rating.duels,
            "provisional": rating.is_provisional,
        },
        "rank": rank,
    }


def _landmarks() -> list[Landmark]:
    levels = reversed(engine.SUMMIT_LEVELS.items())
    return [Landmark(name, level.rating) for name, level in levels if level.rating is not None]
