"""Any of these may be lost or run twice, so each checks what is still to do."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from celery import shared_task
from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from arcade.base.background import every
from arcade.base.errors import NotFound
from arcade.flows import publishing
from duels.actions import expiry, packing, playing
from duels.actions.settling import wake_machine
from duels.heats import keys
from duels.machines import engine, jev, lease
from duels.models import AWAITS_PACKING, Duel
from duels.storage.saving import lock_duel

logger = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=3)
UNVERIFIED_AFTER = timedelta(seconds=10)
MOST_A_SWEEP = 200
SWEPT_AT = "swept-at"


@shared_task
def play_engine(duel_id: str) -> None:
    with suppress(NotFound):
        engine.play_batch(UUID(duel_id))


@shared_task
def play_jev(duel_id: str) -> None:
    with suppress(lease.LeaseLost, NotFound):
        jev.play_batch(UUID(duel_id))


@shared_task
def verify_duel(duel_id: str) -> None:
    _try(publishing.verify, UUID(duel_id))


@every(2, queue="clocks")
def sweep() -> None:
    now, live = timezone.now(), Duel.objects.unfinished()
    for_each(live.filter(lease.is_free(now), machine_due_at__lt=now - LOST_AFTER), _requeue)
    for_each(live.filter(resumes_at__lte=now), _resume)
    for_each(live.filter(expires_at__lte=now), expiry.expire)
    cache.set(SWEPT_AT, time.time(), None)


@every(15, queue="verifying")
def sweep_unverified() -> None:
    ended = Duel.objects.filter(verified=None, ended_at__lt=timezone.now() - UNVERIFIED_AFTER)
    for_each(ended, publishing.verify)


@every(5, queue="packing")
def pack_verified() -> None:
    """The newest first, so that an old release's duels keep no new one waiting."""
    waiting = Duel.objects.filter(AWAITS_PACKING).order_by("-ended_at")
    failed: list[UUID] = []
    while duel_id := waiting.exclude(pk__in=failed).values_list("id", flat=True).first():
        if Duel.objects.crowd_the_verifier():
            return
        if not _try(packing.pack, duel_id):
            failed.append(duel_id)


@every(3600)
def reveal_past_dailies() -> None:
    keys.reveal_ended_heats()


def for_each(rows: QuerySet[Any], action: Callable[[UUID], None]) -> None:
    """In random order, so that those which keep failing cannot jam the rest. One that is locked is
    left for the next sweep."""
    found = list(rows.order_by("?").values_list("id", flat=True)[:MOST_A_SWEEP])
    if found and connection.features.has_select_for_update_skip_locked:
        with transaction.atomic():
            free = rows.model.objects.select_for_update(no_key=True, skip_locked=True)
            found = list(free.filter(pk__in=found).order_by("?").values_list("id", flat=True))
    for key in found:
        _try(action, key)


def _try(action: Callable[[UUID], None], key: UUID) -> bool:
    try:
        with suppress(NotFound):  # Deleted meanwhile.
            action(key)
    except Exception:
        logger.exception("Could not attend to %s.", key)
        return False
    return True


@transaction.atomic
def _requeue(duel_id: UUID) -> None:
    duel = lock_duel(duel_id)
    if duel.machine_due_at and duel.machine_due_at < timezone.now():
        wake_machine(duel)
        duel.save(update_fields=["machine_due_at"])


@transaction.atomic
def _resume(duel_id: UUID) -> None:
    duel = lock_duel(duel_id)
    if duel.resumes_at and duel.resumes_at <= timezone.now():
        playing.resume(duel, by="schedule")
