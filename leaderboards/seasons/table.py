"""A season's table. Only a player's best results count, so a missed day costs nothing."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from heapq import nlargest

from django.db.models import QuerySet

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.ranking import ranked
from arcade.discord.models import Server, excluded
from duels.models import last_day_of_month
from leaderboards.seasons.models import Award

RESULTS_THAT_COUNT = 12


@dataclass(frozen=True)
class Line:
    rank: int
    player: Player
    points: int
    results: int


def table(server: Server, month: date) -> list[Line]:
    return _lines(_shown(server, month).exclude(kind=Award.Kind.FINAL))


def final(server: Server, month: date) -> list[Line]:
    return _lines(_shown(server, month).filter(kind=Award.Kind.FINAL))


def leaders(server: Server, month: date) -> list[Player]:
    return [line.player for line in table(server, month) if line.rank == 1]


def champions(server: Server, month: date) -> list[Player]:
    """Those who won its final or, with none, who lead the table once the month is over."""
    return [line.player for line in final(server, month) or table(server, month) if line.rank == 1]


def _shown(server: Server, month: date) -> QuerySet[Award]:
    awards = server.awards.filter(day__range=(month.replace(day=1), last_day_of_month(month)))
    return awards.filter(~excluded("player", "server"), points__gt=0).exclude(withheld("player"))


def _lines(awards: QuerySet[Award]) -> list[Line]:
    earned = defaultdict(list)
    for player_id, points in awards.order_by("pk").values_list("player", "points"):
        earned[player_id].append(points)
    totals = {key: sum(nlargest(RESULTS_THAT_COUNT, points)) for key, points in earned.items()}
    players = Player.objects.in_bulk(earned)
    return [
        Line(rank, players[key], totals[key], len(earned[key]))
        for rank, key in ranked((key for key in totals if key in players), totals.__getitem__)
    ]
