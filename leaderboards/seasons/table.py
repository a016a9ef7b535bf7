"""A season's table. Only a player's best results count, so a missed day costs nothing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.db.models import QuerySet

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld_ids
from arcade.base.ranking import ranked
from arcade.discord.models import Server
from duels.models import last_day_of_month
from leaderboards.seasons.models import Award

RESULTS_THAT_COUNT = 12


@dataclass
class Line:
    rank: int
    player_id: int
    points: int
    results: int

    @cached_property
    def player(self) -> Player | None:
        """For more than a few, see `with_players`."""
        return Player.objects.filter(pk=self.player_id).first()


def with_players(lines: Iterable[Line]) -> list[Line]:
    lines = list(lines)
    players = Player.objects.in_bulk([line.player_id for line in lines])
    for line in lines:
        line.player = players.get(line.player_id)
    return [line for line in lines if line.player]


def table(server: Server, month: date) -> list[Line]:
    return _lines(server, _of(server, month).exclude(kind=Award.Kind.FINAL))


def final(server: Server, month: date) -> list[Line]:
    return _lines(server, server.awards.filter(day=last_day_of_month(month), kind=Award.Kind.FINAL))


def leaders(server: Server, month: date) -> list[int]:
    return [line.player_id for line in table(server, month) if line.rank == 1]


def champions(server: Server, month: date) -> list[Player]:
    """Those who won its final or, with none, who lead the table once the month is over."""
    best = (line for line in final(server, month) or table(server, month) if line.rank == 1)
    return [line.player for line in with_players(best) if line.player]


def has_points(server: Server, month: date) -> bool:
    return _of(server, month).filter(points__gt=0).exists()


def _of(server: Server, month: date) -> QuerySet[Award]:
    return server.awards.filter(day__range=(month.replace(day=1), last_day_of_month(month)))


def _lines(server: Server, awards: QuerySet[Award]) -> list[Line]:
    earned = defaultdict(list)
    for player_id, points in awards.filter(points__gt=0).values_list("player", "points"):
        earned[player_id].append(points)
    unseen = {*withheld_ids(), *server.exclusions.values_list("player", flat=True)}
    totals = {
        key: sum(sorted(earned[key])[-RESULTS_THAT_COUNT:])
        for key in sorted(earned.keys() - unseen)
    }
    return [
        Line(rank, key, totals[key], len(earned[key]))
        for rank, key in ranked(totals, totals.__getitem__)
    ]
