"""A season's table. Only a player's best results count, so a missed day costs nothing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain

from django.db.models import Max

from arcade.accounts.models import Player
from arcade.accounts.visibility import nameless, withheld_ids
from arcade.base.ranking import ranked
from arcade.discord.models import Server
from duels.models import last_day_of_month
from leaderboards.seasons.models import Award

RESULTS_THAT_COUNT = 12
KEYS = ("player", "former")  # An award has one of the two.


@dataclass
class Line:
    rank: int
    key: int  # Its player's, or an erased one's: see `Award.former`.
    points: int
    results: int

    @cached_property
    def player(self) -> Player:
        """For more than a few, see `with_players`."""
        return Player.objects.filter(pk=self.key).first() or nameless()


def with_players(lines: Iterable[Line]) -> list[Line]:
    lines = list(lines)
    players = Player.objects.in_bulk([line.key for line in lines])
    for line in lines:
        line.player = players.get(line.key) or nameless()
    return lines


def table(server: Server, month: date, as_of: date = date.max) -> list[Line]:
    """Only a day's best night counts, or two friends could hold a dozen."""
    days = (month.replace(day=1), last_day_of_month(month))
    awards = server.awards.filter(day__range=days, points__gt=0)
    dailies = awards.filter(kind=Award.Kind.DAILY, day__lt=as_of).values_list(*KEYS, "points")
    nights = awards.filter(kind=Award.Kind.NIGHT, day__lte=as_of).values("day", *KEYS)
    best_nights = nights.annotate(best=Max("points")).values_list(*KEYS, "best")
    return _lines(server, chain(dailies, best_nights))


def final(server: Server, month: date) -> list[Line]:
    awards = server.awards.filter(day=last_day_of_month(month), kind=Award.Kind.FINAL, points__gt=0)
    return _lines(server, awards.values_list(*KEYS, "points"))


def leaders(server: Server, month: date) -> list[int]:
    return [line.key for line in table(server, month) if line.rank == 1]


def _lines(server: Server, awards: Iterable[tuple[int, int, int]]) -> list[Line]:
    earned = defaultdict(list)
    for player, former, points in awards:
        earned[player or former].append(points)
    # They must go at once, and from a deleted night too, which cannot be counted again.
    unseen = {*withheld_ids(), *server.exclusions.values_list("player", flat=True)}
    totals = {
        key: sum(sorted(earned[key])[-RESULTS_THAT_COUNT:])
        for key in sorted(earned.keys() - unseen)
    }
    return [
        Line(rank, key, totals[key], len(earned[key]))
        for rank, key in ranked(totals, totals.__getitem__)
    ]
