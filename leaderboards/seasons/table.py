"""A season's table. Only a player's best results count, so a missed day costs nothing."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from heapq import nlargest

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.ranking import ranked
from arcade.discord.models import Server

RESULTS_THAT_COUNT = 12


@dataclass(frozen=True)
class Line:
    rank: int
    player: Player
    points: int
    results: int


def table(server: Server, month: date) -> list[Line]:
    awards = server.awards.filter(day__year=month.year, day__month=month.month, points__gt=0)
    awards = awards.exclude(withheld("player"))
    earned = defaultdict(list)
    for player_id, points in awards.order_by("pk").values_list("player", "points"):
        earned[player_id].append(points)
    totals = {key: sum(nlargest(RESULTS_THAT_COUNT, points)) for key, points in earned.items()}
    players = Player.objects.in_bulk(earned)
    return [
        Line(rank, players[key], totals[key], len(earned[key]))
        for rank, key in ranked((key for key in totals if key in players), totals.__getitem__)
    ]


def leaders(server: Server, month: date) -> list[Player]:
    """Once the month is over, its champions."""
    return [line.player for line in table(server, month) if line.rank == 1]
