"""Deletes what the policy no longer keeps.

A run goes on while people play, may be cut off, and may be picked up by two workers. So each small
batch is a transaction of its own, which checks its rows afresh and is counted as it commits.
"""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.text import capfirst

from arcade.accounts.personal_data import EXPIRIES, Cutoffs, Expiry
from arcade.base.background import enqueue_on_commit
from arcade.base.types import Json
from arcade.operations.models import MOST_DAYS, RetentionPolicy, RetentionRun
from duels.models import Duel, Event, PackedPart
from duels.personal import OF_ERASED

ROW_BYTES = 100  # A guess at a row's own share of a table, beside its text.
REST_SECONDS = 0.05  # Between batches, so that on SQLite a waiting move gets the write lock.
STRETCH = 500
LABELS = {name: capfirst(label) for name, label in RetentionPolicy.kinds().items()}
# Each kind goes before any that it would keep: a night keeps its duels, and a duel its guests.
ORDER = list(dict.fromkeys(["nights", *LABELS, OF_ERASED]))


@dataclass(frozen=True)
class Finding:
    label: str
    days: int | None
    count: int
    size: int


def current_policy() -> RetentionPolicy:
    return RetentionPolicy.objects.first() or RetentionPolicy()  # A preview must save nothing.


def days_of(policy: RetentionPolicy) -> dict[str, int]:
    return {name: days for name in LABELS if (days := getattr(policy, name)) is not None}


def preview(days: dict[str, int]) -> list[Finding]:
    cutoffs, findings = _cutoffs(days, timezone.now()), []
    for name in LABELS:
        kind = EXPIRIES[name]
        count, size = _measure(kind, kind.rows(cutoffs)) if name in days else (0, 0)
        findings.append(Finding(str(LABELS[name]), days.get(name), count, size))
    return findings


def _measure(kind: Expiry, rows: QuerySet[Any]) -> tuple[int, int]:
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
    for name in (name for name in ORDER if name in cutoffs):
        while (found := find(run, name, cutoffs)) is not None:
            if (count := _delete_batch(running, name, cutoffs, found, run.reached)) is None:
                return False
            if EXPIRIES[name].prune and not count:  # The game keeps the rest.
                break
            if time.monotonic() > deadline:
                return True
            time.sleep(REST_SECONDS if found else 0)
    running.update(status=RetentionRun.Status.DONE, worked_at=timezone.now())
    return False


def find(run: RetentionRun, name: str, cutoffs: Cutoffs) -> list[Any] | None:
    """The keys of a batch, or None once that kind has no more. It takes no lock."""
    kind = EXPIRIES[name]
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
    kind = EXPIRIES[name]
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
    labels = LABELS | {OF_ERASED: "Duels of an erased account", "accounts": "Accounts erased"}
    in_order = [(name, run.deleted[name]) for name in labels if name in run.deleted]
    counts = [f"{labels[name]}: {count:,}" for name, count in in_order]
    return ", ".join(counts) or "Nothing"
