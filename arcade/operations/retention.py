"""Deletes what the policy no longer keeps.

A run goes on while people play, may be cut off, and may be picked up by two workers. So each small
batch is a transaction of its own, which checks its rows afresh and is counted as it commits.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Length
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.background import enqueue_on_commit
from arcade.base.types import Json
from arcade.operations.models import MOST_DAYS, RetentionPolicy, RetentionRun
from blocks import moderation
from duels.heats import nights
from duels.heats.models import Act, Night, Report
from duels.models import VACATED, Duel, Event, PackedPart, Seat, has_seat
from duels.review.models import Timing
from duels.solo.models import Game
from leaderboards.seasons.models import Award

Cutoffs = dict[str, datetime]

ROW_BYTES = 100  # A guess at a row's own share of a table, beside its text.
REST_SECONDS = 0.05  # Between batches, so that on SQLite a waiting move gets the write lock.
STRETCH = 500
OF_ERASED = "erased_duels"
NO_GUEST = Q(player__kind__in=[kind for kind in Player.Kind if kind != Player.Kind.GUEST])


@dataclass(frozen=True)
class Kind:
    label: str
    rows: Callable[[Cutoffs], QuerySet[Any]]
    batch: int = 500
    text_column: str | None = None
    prune: Callable[[datetime], int] | None = None  # Where a game deletes its own rows.
    walks: bool = False  # Most old duels stay for good, so a search looks at a stretch at a time.
    before_deleting: Callable[[QuerySet[Any]], None] | None = None


@dataclass(frozen=True)
class Finding:
    label: str
    days: int | None
    count: int
    size: int


def _guest_duels(cutoffs: Cutoffs) -> QuerySet[Duel]:
    old = Duel.objects.deletable().filter(ended_at__lt=cutoffs["guest_duels"])
    return old.exclude(has_seat(NO_GUEST))


def _practice_duels(cutoffs: Cutoffs) -> QuerySet[Duel]:
    old = Duel.objects.deletable().filter(ended_at__lt=cutoffs["practice_duels"])
    return old.filter(has_seat(NO_GUEST))


def _idle_guests(cutoffs: Cutoffs) -> QuerySet[Player]:
    # A preview must also count the guests whose last duels the same run is about to delete.
    staying = Duel.objects.all()
    for name in {"guest_duels", "practice_duels"} & cutoffs.keys():
        staying = staying.exclude(Exists(KINDS[name].rows(cutoffs).filter(pk=OuterRef("pk"))))
    to_come = Night.objects.filter(ended_at=None)
    return Player.objects.filter(
        ~Exists(staying.filter(seats__player=OuterRef("pk"))),
        ~Exists(to_come.filter(maker=OuterRef("pk"))),
        ~Exists(to_come.filter(members__player=OuterRef("pk"))),
        kind=Player.Kind.GUEST,
        last_played_at__lt=cutoffs["idle_guests"],
    )


def _erased_duels(cutoffs: Cutoffs) -> QuerySet[Duel]:
    vacated = Duel.objects.filter(pk__in=Seat.objects.filter(VACATED).values("duel"))
    return vacated.filter(~has_seat(Q(player__isnull=False)), keep=False)


def _ended_seasons(cutoffs: Cutoffs) -> QuerySet[Award]:
    """Whole months, since a part of one would name another champion."""
    return Award.objects.filter(day__lt=cutoffs["seasons"].date().replace(day=1))


# In the order in which a run works. The names are the policy's fields.
KINDS = {
    "guest_duels": Kind("Guest duels", _guest_duels, batch=5, walks=True),
    "practice_duels": Kind("Practice duels", _practice_duels, batch=5, walks=True),
    "idle_guests": Kind(
        "Idle guests", _idle_guests, batch=100, before_deleting=nights.forget_the_withheld
    ),
    "nights": Kind(
        "Game nights", lambda cutoffs: Night.objects.filter(ended_at__lt=cutoffs["nights"]), batch=1
    ),
    "seasons": Kind("Seasons' points", _ended_seasons),
    "reports": Kind(
        "Reports",
        lambda cutoffs: Report.objects.filter(made_at__lt=cutoffs["reports"]),
        text_column="reason",
    ),
    "server_logs": Kind(
        "Lines of servers' logs", lambda cutoffs: Act.objects.filter(at__lt=cutoffs["server_logs"])
    ),
    "solo_games": Kind(
        "Solo games",
        lambda cutoffs: Game.objects.deletable().filter(played_at__lt=cutoffs["solo_games"]),
        text_column="record",
    ),
    "browser_timing": Kind(
        "Browser timing",
        lambda cutoffs: Timing.objects.filter(received_at__lt=cutoffs["browser_timing"]),
    ),
    "chat": Kind(
        "Chat lines",
        lambda cutoffs: moderation.old_chat(cutoffs["chat"]),
        text_column="text",
        prune=moderation.prune_chat,
    ),
    "change_log": Kind(
        "World changes",
        lambda cutoffs: moderation.old_changes(cutoffs["change_log"]),
        text_column="packed_cells",
        prune=moderation.prune_changes,
    ),
    OF_ERASED: Kind(
        "Duels of an erased account",
        _erased_duels,
        batch=5,
    ),
}
POLICY_KINDS = [name for name in KINDS if name != OF_ERASED]


def current_policy() -> RetentionPolicy:
    return RetentionPolicy.objects.first() or RetentionPolicy()  # A preview must save nothing.


def days_of(policy: RetentionPolicy) -> dict[str, int]:
    return {name: days for name in POLICY_KINDS if (days := getattr(policy, name)) is not None}


def preview(days: dict[str, int]) -> list[Finding]:
    cutoffs, findings = _cutoffs(days, timezone.now()), []
    for name in POLICY_KINDS:
        kind = KINDS[name]
        count, size = _measure(kind, kind.rows(cutoffs)) if name in days else (0, 0)
        findings.append(Finding(kind.label, days.get(name), count, size))
    return findings


def _measure(kind: Kind, rows: QuerySet[Any]) -> tuple[int, int]:
    count = rows.count()
    size = _length(rows, kind.text_column) if kind.text_column else 0
    if rows.model is Duel:
        size = _length(Event.objects.filter(duel__in=rows), "line")
        size += _length(PackedPart.objects.filter(duel__in=rows), "content")
    return count, size + ROW_BYTES * count


def _length(rows: QuerySet[Any], column: str) -> int:
    return rows.aggregate(size=Sum(Length(column), default=0))["size"]


def _cutoffs(days: dict[str, int], start: datetime) -> Cutoffs:
    return {name: start - timedelta(days=min(kept, MOST_DAYS)) for name, kept in days.items()}


def start_in_background(started_by: str, days: dict[str, int]) -> RetentionRun:
    run = RetentionRun.objects.create(started_by=started_by, days=days)
    continue_in_background(run.pk)
    return run


def continue_in_background(run_id: int) -> None:
    enqueue_on_commit("arcade.operations.tasks.apply_retention", run_id)


def stop(runs: QuerySet[RetentionRun]) -> int:
    """An erasure is not stopped: the account has gone, and its duels must follow."""
    running = runs.filter(status=RetentionRun.Status.RUNNING).exclude(days__has_key=OF_ERASED)
    return running.update(status=RetentionRun.Status.STOPPED)


def work(run_id: int, seconds: float = float("inf")) -> bool:
    """Delete batches for this long. True if the run has more to do."""
    deadline, run = time.monotonic() + seconds, RetentionRun.objects.get(pk=run_id)
    cutoffs = _cutoffs(run.days, run.started_at)
    running = RetentionRun.objects.filter(pk=run_id, status=RetentionRun.Status.RUNNING)
    for name in (name for name in KINDS if name in cutoffs):
        while (found := find(run, name, cutoffs)) is not None:
            if (count := _delete_batch(running, name, cutoffs, found, run.reached)) is None:
                return False
            if KINDS[name].prune and not count:  # The game keeps the rest.
                break
            if time.monotonic() > deadline:
                return True
            time.sleep(REST_SECONDS if found else 0)
    running.update(status=RetentionRun.Status.DONE, worked_at=timezone.now())
    return False


def find(run: RetentionRun, name: str, cutoffs: Cutoffs) -> list[Any] | None:
    """The keys of a batch, or None once that kind has no more. It takes no lock."""
    kind = KINDS[name]
    rows = kind.rows(cutoffs)
    if not kind.walks:
        return list(rows.values_list("pk", flat=True)[: kind.batch]) or None
    since = datetime.fromisoformat(run.reached.get(name, "1970-01-01T00:00Z"))
    later = Duel.objects.filter(ended_at__gt=since, ended_at__lt=cutoffs[name]).order_by("ended_at")
    until = later.values_list("ended_at", flat=True)[STRETCH:][:1].first()
    stretch = rows.filter(ended_at__range=(since, until or cutoffs[name])).order_by("ended_at")
    found = dict(stretch.values_list("pk", "ended_at")[: kind.batch])
    if not (reached := max(found.values(), default=until)):
        return None
    run.reached[name] = reached.isoformat()
    return list(found)


@transaction.atomic
def _delete_batch(
    running: QuerySet[RetentionRun], name: str, cutoffs: Cutoffs, found: list[Any], reached: Json
) -> int | None:
    """How many went, or None if the run has been stopped."""
    if not (run := running.select_for_update().first()):
        return None
    if count := _delete_some(name, cutoffs, found) if found else 0:
        run.deleted[name] = run.deleted.get(name, 0) + count
    run.reached, run.worked_at = reached, timezone.now()
    run.save()
    return count


def _delete_some(name: str, cutoffs: Cutoffs, found: list[Any]) -> int:
    kind = KINDS[name]
    if kind.prune:
        return kind.prune(cutoffs[name])
    # The lock settles a race with someone who is just marking a duel to be kept.
    rows = kind.rows(cutoffs).filter(pk__in=found).select_for_update(of=["self"])
    doomed = list(rows.values_list("pk", flat=True))
    batch = rows.model._default_manager.filter(pk__in=doomed)
    if kind.before_deleting:
        kind.before_deleting(batch)
    batch.delete()
    return len(doomed)


def describe(run: RetentionRun) -> str:
    labels = {name: kind.label for name, kind in KINDS.items()} | {"accounts": "Accounts erased"}
    in_order = [(name, run.deleted[name]) for name in labels if name in run.deleted]
    counts = [f"{labels[name]}: {count:,}" for name, count in in_order]
    return ", ".join(counts) or "Nothing"
