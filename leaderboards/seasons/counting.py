"""Works out all points from the finishes that stand. A contest is one night, or one server's daily.

Counting one gives the same answer the first time and any later time, so measures may come in any
order, and one that is undone leaves no trace.
"""

import time
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import chain
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet

from arcade.base.errors import NotFound
from arcade.base.ranking import ranks
from duels.heats.models import Finish, Night
from duels.heats.running import lock_night
from duels.models import Heat
from leaderboards.seasons import posts
from leaderboards.seasons.models import Award, Recount

POINTS_BY_PLACE = (10, 8, 6, 5, 4, 3, 2)  # The last goes to everyone else too.
NIGHT_TIMES = 2
SECONDS_IN_REQUEST = 0.25
ROWS_A_STATEMENT = 300  # SQLite limits how many values one statement may have.

Points = dict[int, int]  # By the key of a row.


@transaction.atomic
def count_daily(server_id: str, day: date) -> None:
    """It gives its points once its day is over."""
    heat = Heat.objects.select_for_update(no_key=True).filter(day=day).first()
    if heat and heat.is_over:
        merits = dict(heat.finishes.standing(server_id).values_list("awards", "merit"))
        awards = Award.objects.filter(server=server_id, day=day, finish__heat=heat)
        _store(awards, _by_place(awards, merits))
        posts.revise_since(server_id, day)


def count_night(night: Night) -> None:
    """The caller holds the night's lock."""
    totals = _count_heats(night)
    if not (server := night.server):
        return
    awards = Award.objects.filter(member__night=night)
    day = night.final_of or (night.ended_at or night.starts_at).date()
    awards.exclude(day=day).update(day=day)
    members = awards.values_list("pk", "member")
    scores = {award: totals[member] for award, member in members if totals[member]}
    if not (night.ended_at and (len(scores) > 1 or awards.exclude(lost_above=None).exists())):
        scores = {}
    _store(awards, scores if night.final_of else _by_place(awards, scores, NIGHT_TIMES))
    posts.revise_since(server.id, day, night)


def _count_heats(night: Night) -> Counter[int]:
    """A point for playing, and one for each player beaten. Gives each member's total."""
    ended = [heat.pk for heat in night.heats.all() if heat.is_over]
    finishes, fields = Finish.objects.filter(heat__in=ended), defaultdict(list)
    for row in finishes.standing().values("pk", "heat", "member", "merit", "lost_below"):
        fields[row["heat"]].append(row)
    points, totals = {}, Counter[int]()
    for field in fields.values():
        from_last = ranks(Counter(-row["merit"] for row in field))
        for row in field:
            points[row["pk"]] = from_last[-row["merit"]] + row["lost_below"]
            totals[row["member"]] += points[row["pk"]]
    _store(finishes, points, otherwise=None)
    _store(night.members.all(), totals)
    return totals


def _by_place(awards: QuerySet[Award], worths: dict[int, int], times: int = 1) -> Points:
    rank_of = ranks(Counter(worths.values()))
    lost = dict(awards.filter(lost_above__gt=0).values_list("pk", "lost_above"))
    places = {key: rank_of[worth] + (lost.get(key) or 0) for key, worth in worths.items()}
    return {key: times * POINTS_BY_PLACE[:place][-1] for key, place in places.items()}


def _store(rows: QuerySet[Any], points: Points, otherwise: int | None = 0) -> None:
    wrong = [
        (key, right)
        for key, stored in rows.values_list("pk", "points")
        if (right := points.get(key, otherwise)) != stored
    ]
    # `bulk_update`, or a statement for each row, would hold the lock for several times as long
    # over a full night's 2,000 rows.
    with connection.cursor() as cursor:
        for first in range(0, len(wrong), ROWS_A_STATEMENT):
            some = wrong[first : first + ROWS_A_STATEMENT]
            cases, keys = "WHEN %s THEN %s " * len(some), ", ".join(["%s"] * len(some))
            cursor.execute(
                f"UPDATE {rows.model._meta.db_table} "
                f"SET points = CASE id {cases} ELSE points END WHERE id IN ({keys})",
                [*chain.from_iterable(some), *(key for key, _ in some)],
            )


def recount(finishes: QuerySet[Finish]) -> None:
    """Call it in the transaction that changes whether they stand. The latest contests are counted
    as that commits, and a sweep does the rest."""
    in_heats = finishes.exclude(heat=None).order_by("heat")
    places = in_heats.values_list("member__night", "awards__server", "heat__day")
    contests = [
        str(night or f"{server} {day}")
        for night, server, day in dict.fromkeys(places)
        if night or server
    ]
    if contests:
        Recount.objects.create(contests=contests)
        transaction.on_commit(partial(catch_up, SECONDS_IN_REQUEST), robust=True)


def catch_up(seconds: float) -> None:
    """Each contest has a transaction of its own. Two who count the same one do no harm."""
    deadline = time.monotonic() + seconds
    for key, contests in Recount.objects.order_by("-pk").values_list("pk", "contests"):
        while contests and time.monotonic() < deadline:
            _count(*contests.pop().split())
        if contests:
            Recount.objects.filter(pk=key).update(contests=contests)
            return
        Recount.objects.filter(pk=key).delete()


def _count(key: str, day: str = "") -> None:
    if day:
        count_daily(key, date.fromisoformat(day))
        return
    with suppress(NotFound), transaction.atomic():
        count_night(lock_night(UUID(key)))
