"""Gives a site a past, by copying rows that real play has just made."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import count
from random import Random
from typing import Any
from uuid import UUID

from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Model
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.discord.models import Membership
from benchmarks.filler import settle_database
from duels.models import Duel, end_of
from duels.review.models import Climb
from leaderboards.models import Rating
from leaderboards.seasons.models import CountedDay

MEMBERS, ENTRANTS, RATED_A_DAY, DAYS = 3000, 300, 274, 365
NIGHTS, AT_A_NIGHT, HEATS = 100, 30, 5
UNDER_WAY = 200
BUSIEST_A_DAY = 10  # Rated duels, beside every daily and night.


def copy(row: Model, changes: Iterable[dict[str, Any]]) -> None:
    """One new row for each set of changes. The ORM would take ten times as long."""
    database = connections["default"]
    fields = {field.attname: field for field in row._meta.local_concrete_fields}
    usual = {
        name: each.get_db_prep_save(vars(row)[name], database) for name, each in fields.items()
    }

    def values(change: dict[str, Any]) -> list[Any]:
        made = {name: fields[name].get_db_prep_save(change[name], database) for name in change}
        return [*(usual | made).values()]

    table, columns = row._meta.db_table, ", ".join(f'"{each.column}"' for each in fields.values())
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            marks = ", ".join(["%s"] * len(fields))
            insert = f"INSERT INTO {table} ({columns}) VALUES ({marks})"
            cursor.executemany(insert, map(values, changes))
            return
        with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as stream:
            for change in changes:
                stream.write_row(values(change))
        for statement in connection.ops.sequence_reset_sql(no_style(), [type(row)]):
            cursor.execute(statement)


class Past:
    """`busiest` has played a daily, a rated duel against a recording and a night. A duel is on."""

    def __init__(self, busiest: Player) -> None:
        self.busiest, self.dice, self.keys = busiest, Random(1), count(10**8, -1)
        self.line = busiest.rated_duels.exclude(rival=None).get()
        self.daily = busiest.finishes.get(member=None)
        self.at_night = busiest.finishes.get(member__isnull=False)
        self.awards = {award.kind: award for award in busiest.awards.all()}
        self.others = [next(self.keys) for _ in range(MEMBERS)]
        names = ({"username": f"discord:{key}", "name": f"Member {key}"} for key in self.others)
        known = zip(self.others, names, strict=True)
        copy(busiest, ({"id": key, "discord_id": str(key), **name} for key, name in known))
        self.add(Membership.objects.filter(player=busiest)[0], self.each_of(self.others))
        copy(Rating.objects.of(busiest), self.each_of(self.others))
        under_way = Duel.objects.unfinished().get()
        seated = [[key, key] for key in self.others[:UNDER_WAY]]
        self.duels(under_way, timezone.now(), seated, ended_at=None)

    def add(self, row: Model, changes: Iterable[dict[str, Any]]) -> None:
        copy(row, ({"id": next(self.keys)} | change for change in changes))

    def each_of(self, players: list[int], **same: Any) -> Iterator[dict[str, Any]]:
        return ({"player_id": key, **same} for key in players)

    def some(self, number: int) -> list[int]:
        return [self.busiest.pk, *self.dice.sample(self.others, number - 1)]

    def live_through(self, days_ago: range) -> None:
        with transaction.atomic():
            for back in days_ago:
                noon = timezone.now() - timedelta(days=back)
                self.rated(noon)
                self.dailies(noon)
                if back * NIGHTS // DAYS != (back - 1) * NIGHTS // DAYS:
                    self.night(noon)
        if connection.vendor == "postgresql":
            settle_database()

    def duels(self, like: Duel, at: Any, seated: list[list[int]], **same: Any) -> list[UUID]:
        ids = [UUID(int=self.dice.getrandbits(128)) for _ in seated]
        moments = (at - timedelta(seconds=30 * number) for number in count())
        times = (dict.fromkeys(["started_at", "played_at", "ended_at"], each) for each in moments)
        tiles = ({"id": key, "tiles": like.tiles and key} for key in ids)
        copy(like, (own | when | same for own, when in zip(tiles, times, strict=False)))
        for seat in like.seating:
            day = {"attempt_day": at.date()} if seat.attempt_day else {}
            sat = zip(ids, (players[seat.number] for players in seated), strict=True)
            self.add(
                seat, ({"duel_id": key, "player_id": who, "seen": True} | day for key, who in sat)
            )
        return ids

    def rated(self, at: Any) -> None:
        pairs = [self.dice.sample(self.others, 2) for _ in range(RATED_A_DAY)]
        for pair in pairs[:BUSIEST_A_DAY]:
            pair[0] = self.busiest.pk
        assert self.line.duel
        ids = self.duels(self.line.duel, at, pairs)
        lines = (
            {"duel_id": key, "player_id": one, "rival_id": other, "rated_at": at}
            for key, (one, other) in zip(ids, pairs, strict=True)
        )
        self.add(self.line, lines)
        climb = Climb(reached_summit=True, accuracy=80, close_calls=9, agreed=4, median_move_ms=600)
        self.add(climb, self.each_of([one for one, _ in pairs], ended_at=at))

    def dailies(self, at: Any) -> None:
        day, entrants, heat = at.date(), self.some(ENTRANTS), next(self.keys)
        copy(self.daily.heat, [{"id": heat, "day": day, "ends_at": end_of(day)}])
        assert self.daily.duel
        ended = {"sealed_seed": "", "revealed_seed": self.daily.duel.seed.hex()}
        same = {"heat_id": heat, "day": day, "embargoed_until": end_of(day), **ended}
        ids = self.duels(self.daily.duel, at, [[key] for key in entrants], **same)
        finishes = {who: next(self.keys) for who in entrants}
        self.add(
            self.daily,
            (
                {
                    "id": finishes[who],
                    "heat_id": heat,
                    "player_id": who,
                    "duel_id": key,
                    "merit": self.dice.getrandbits(12),
                }
                for who, key in zip(entrants, ids, strict=True)
            ),
        )
        placed = ({"player_id": who, "finish_id": key} for who, key in finishes.items())
        self.add(self.awards["daily"], (each | {"day": day, "points": 2} for each in placed))
        CountedDay.objects.get_or_create(day=day)

    def night(self, at: Any, players: int = AT_A_NIGHT, heats: int = HEATS) -> UUID:
        member, key = self.at_night.member, UUID(int=self.dice.getrandbits(128))
        assert member
        times = dict.fromkeys(["starts_at", "planned_at", "ended_at"], at)
        copy(member.night, [{"id": key, "code": key.hex[:6], **times}])
        members = {who: next(self.keys) for who in self.some(players)}
        copy(
            member, ({"id": own, "night_id": key, "player_id": who} for who, own in members.items())
        )
        seated = [{"player_id": who, "member_id": own} for who, own in members.items()]
        self.add(self.awards["night"], (each | {"day": at.date()} for each in seated))
        for number in range(1, heats + 1):
            copy(self.at_night.heat, [{"id": (heat := next(self.keys)), "ends_at": at}])
            own = {"heat_ptr_id": heat, "night_id": key, "number": number}
            copy(self.at_night.heat.nightheat, [own])
            played = {"heat_id": heat, "duel_id": None}
            merits = ({"merit": self.dice.getrandbits(12)} | each for each in seated)
            self.add(self.at_night, (each | played for each in merits))
        return key
