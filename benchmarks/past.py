"""Gives a site a past, by copying rows that real play has just made."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count, product, zip_longest
from random import Random
from typing import Any
from uuid import UUID

from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Model
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.discord.models import Membership
from duels.models import Duel, end_of
from duels.review.climbs import MOST_KEPT
from duels.review.models import Climb
from duels.solo.models import Game
from leaderboards.models import Rating, ScoreBoard, Tally
from leaderboards.ratings import ledger
from leaderboards.scores.standings import periods_at, place_of
from leaderboards.seasons.models import CountedDay

MEMBERS, ENTRANTS, RATED_A_DAY, DAYS = 3000, 300, 274, 365
NIGHTS, AT_A_NIGHT, HEATS = 100, 30, 5
UNDER_WAY = 200
BUSIEST_A_DAY = 10  # Rated duels, beside every daily and night.
# Each day's games, and how many of them are the busiest's. That keeps them just within the caps.
COUNTED, CASUAL, OPENED = (100, 8), (100, 5), (10, 0.5)


def copy(row: Model, changes: Iterable[dict[str, Any]]) -> None:
    """One new row for each set of changes. The ORM would take ten times as long."""
    database = connections["default"]
    fields = {field.attname: field for field in row._meta.local_concrete_fields}
    usual = {
        name: each.get_db_prep_save(vars(row)[name], database) for name, each in fields.items()
    }

    def prepared(name: str, value: Any) -> Any:
        return fields[name].get_db_prep_save(value, database)

    def values(change: dict[str, Any]) -> list[Any]:
        made = {
            name: value if type(value) is int else prepared(name, value)
            for name, value in change.items()
        }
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


@contextmanager
def filling() -> Iterator[None]:
    """Afterwards the database is as a site's would be, with its own cache and its chores done."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            [usual] = cursor.execute("PRAGMA cache_size").fetchone()
            cursor.execute("PRAGMA cache_size = -600000")  # In KiB.
            after = [f"PRAGMA cache_size = {usual}"]
        else:
            after = ["VACUUM ANALYZE", "CHECKPOINT"]
        with transaction.atomic():
            yield
        for statement in after:
            cursor.execute(statement)


class Past:
    """`busiest` has played a daily, a rated duel against a recording, a night, a counted game and
    a casual one, and has opened a replay. A duel is on."""

    def __init__(self, busiest: Player) -> None:
        self.busiest, self.dice, self.keys = busiest, Random(1), count(10**8, -1)
        self.line = busiest.rated_duels.exclude(rival=None).get()
        self.daily = busiest.finishes.get(heat__day__isnull=False)
        self.at_night = busiest.finishes.get(member__isnull=False)
        self.awards = {award.kind: award for award in busiest.awards.all()}
        self.counted, self.result = busiest.finishes.get(heat=None), busiest.results.get()
        self.casual = Game.objects.casual_of(busiest).get()
        self.opened = Game.objects.imports_of(busiest).get()
        self.scopes = set(self.result.standings.values_list("board__scope", flat=True))
        self.standing, self.tally = self.result.standings.all()[0], Tally.objects.all()[0]
        with transaction.atomic():
            self.others = self.players(MEMBERS)
        self.add(Membership.objects.filter(player=busiest)[0], self.each_of(self.others))
        under_way = Duel.objects.unfinished().get()
        seated = [[key, key] for key in self.others[:UNDER_WAY]]
        self.duels(under_way, timezone.now(), seated, ended_at=None)

    def add(self, row: Model, changes: Iterable[dict[str, Any]]) -> None:
        copy(row, ({"id": next(self.keys)} | change for change in changes))

    def players(self, number: int) -> list[int]:
        keys = [next(self.keys) for _ in range(number)]
        names = ({"username": f"discord:{key}", "name": f"Member {key}"} for key in keys)
        known = zip(keys, names, strict=True)
        copy(self.busiest, ({"id": key, "discord_id": str(key), **name} for key, name in known))
        rating = Rating.objects.of(self.busiest)
        values = ((key, 800 + key % 2000) for key in keys)  # Evenly, for the longest tally.
        copy(rating, ({"player_id": k, "value": v, "place": place_of(v, k)} for k, v in values))
        ledger.rebuild_tally(rating.pool)
        return keys

    def each_of(self, players: list[int], **same: Any) -> Iterator[dict[str, Any]]:
        return ({"player_id": key, **same} for key in players)

    def some(self, number: int) -> list[int]:
        return [self.busiest.pk, *self.dice.sample(self.others, number - 1)]

    def players_of(self, games: int, of_the_busiest: float) -> list[int]:
        own = int(of_the_busiest + self.dice.random())
        return [self.busiest.pk] * own + self.dice.sample(self.others, games - own)

    def ending(self) -> tuple[int, int]:
        """An ordinary game's score and largest tile. Most scores are near 8,000."""
        score = 4 * int(self.dice.lognormvariate(7.6, 0.9) + 10)
        return score, 1 << (score // 16).bit_length()

    def live_through(self, days_ago: range) -> None:
        with filling():
            for back in days_ago:
                noon = timezone.now() - timedelta(days=back)
                self.rated(noon)
                self.dailies(noon)
                self.counted_games(noon)
                self.game_records(self.casual, noon, self.players_of(*CASUAL))
                self.game_records(self.opened, noon, self.players_of(*OPENED))
                if back * NIGHTS // DAYS != (back - 1) * NIGHTS // DAYS:
                    self.night(noon)
            self.stand()
            latest = self.busiest.climbs.order_by("-ended_at")[:MOST_KEPT]  # As the coach keeps.
            self.busiest.climbs.exclude(pk__in=latest).delete()

    def duels(
        self, like: Duel, at: Any, seated: list[list[int]], ends: Iterable[Any] = (), **same: Any
    ) -> list[UUID]:
        ids = [UUID(int=self.dice.getrandbits(128)) for _ in seated]
        moments = (at - timedelta(seconds=30 * number) for number in count())
        times = (dict.fromkeys(["started_at", "played_at", "ended_at"], each) for each in moments)
        tiles = ({"id": key, "tiles": like.tiles and key} for key in ids)
        copy(like, (own | when | same for own, when in zip(tiles, times, strict=False)))
        for seat in like.seating:
            day = {"attempt_day": at.date()} if seat.attempt_day else {}
            sat = zip(ids, (players[seat.number] for players in seated), strict=True)
            seats = ({"duel_id": key, "player_id": who, "seen": True} | day for key, who in sat)
            self.add(seat, (own | end for own, end in zip_longest(seats, ends, fillvalue={})))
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

    def counted_games(self, at: Any) -> None:
        players = self.players_of(*COUNTED)
        ends = [dict(zip(("score", "top_tile"), self.ending(), strict=True)) for _ in players]
        ids = self.duels(self.result.duel, at, [[key] for key in players], ends)
        finishes, awards, results = [], [], []
        for who, duel, end in zip(players, ids, ends, strict=True):
            own = {"id": next(self.keys), "player_id": who, "duel_id": duel, "score": end["score"]}
            finishes.append(own | {"merit": end["score"]})
            awards.append({"player_id": who, "finish_id": own["id"], "day": at.date()})
            results.append(own | end | {"achieved_at": at})
        copy(self.counted, finishes)
        self.add(self.awards["game"], awards)
        copy(self.result, results)

    def stand(self) -> None:
        """The counted game's high scores afresh, as publishing would have left them."""
        partition, best = self.result.partition, {}
        results = partition.results.order_by("-score", "pk")
        for key, who, score, at in results.values_list("pk", "player", "score", "achieved_at"):
            for period in periods_at(at).values():
                best.setdefault(period, {}).setdefault(who, (key, score))
        with connection.cursor() as cursor:  # The ORM would send a signal for each.
            cursor.execute(
                "DELETE FROM leaderboards_standing WHERE board_id IN "
                "(SELECT id FROM leaderboards_board WHERE partition_id = %s)",
                [partition.pk],
            )
        for scope, period in product(self.scopes, best):
            self.fill(partition.boards.get_or_create(scope=scope, period=period)[0], best[period])

    def fill(self, board: ScoreBoard, bests: dict[int, tuple[int, int]]) -> None:
        """`bests` has each player's result and score."""
        same = {"board_id": board.pk}
        standings = (
            same
            | {"player_id": who, "result_id": key, "score": score, "place": place_of(score, key)}
            for who, (key, score) in bests.items()
        )
        self.add(self.standing, standings)
        board.tallies.all().delete()
        scores = Counter(board.standings.values_list("score", flat=True))
        self.add(self.tally, (same | {"score": each, "players": scores[each]} for each in scores))

    def game_records(self, like: Game, at: Any, players: list[int]) -> None:
        """The busiest's are as long as a game that makes 2048, and some used Undo."""
        games = []
        for who in players:
            key, (score, tile) = UUID(int=self.dice.getrandbits(128)), self.ending()
            games.append(
                {"id": next(self.keys), "player_id": who, "key": key.hex, "link": like.link and key}
                | {"score": score, "cells": [tile, *like.cells[1:]], "played_at": at}
                | {"used_undo": not like.link and self.dice.random() < 0.2}
                | ({"record": "l12" * 1000} if who == self.busiest.pk else {})
            )
        copy(like, games)
        copy(like.study, ({"id": UUID(game["key"]), "game_id": game["id"]} for game in games))

    @filling()
    def crowd(self, number: int) -> None:
        """Strangers with a rating and a counted high score. They share one game, to save time."""
        keys = self.players(number)
        board = self.result.partition.boards.get(scope="world", period="all")
        self.fill(board, {key: (self.result.pk, self.ending()[0]) for key in keys})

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
