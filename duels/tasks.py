"""Any of these may be lost or run twice, so each checks what is still to do."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from celery import shared_task
from django.core.cache import cache
from django.db import transaction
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
SWEPT_LATELY = "swept-lately"


class OneAtATime:
    """A child may be slow, and threads that all waited for it would leave the sweeps none. So one
    thread waits, and any other leaves its duels to that one."""

    def __init__(self, action: Callable[[UUID], None]) -> None:
        self.action, self.busy = action, threading.Lock()
        self.waiting: OrderedDict[UUID, None] = OrderedDict()

    def attend_to(self, *duel_ids: UUID) -> None:
        self.waiting.update(dict.fromkeys(duel_ids))
        while self.waiting and self.busy.acquire(blocking=False):
            try:
                if self.waiting:
                    _try(self.action, self.waiting.popitem(last=False)[0])
            finally:
                self.busy.release()


_verifier = OneAtATime(publishing.verify)
_packing = threading.Lock()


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
    _verifier.attend_to(UUID(duel_id))


@every(2)
def sweep() -> None:
    now, live = timezone.now(), Duel.objects.unfinished()
    for_each(live.filter(lease.is_free(now), machine_due_at__lt=now - LOST_AFTER), _requeue)
    for_each(live.filter(resumes_at__lte=now), _resume)
    for_each(live.filter(expires_at__lte=now), expiry.expire)
    cache.set(SWEPT_LATELY, True, 30)


@every(15)
def sweep_unverified() -> None:
    ended = Duel.objects.filter(verified=None, ended_at__lt=timezone.now() - UNVERIFIED_AFTER)
    _verifier.attend_to(*_some_of(ended))


@every(5)
def pack_verified() -> None:
    """The newest first, so that an old release's duels keep no new one waiting."""
    if not _packing.acquire(blocking=False):
        return
    try:
        waiting = Duel.objects.filter(AWAITS_PACKING).order_by("-ended_at")
        failed: list[UUID] = []
        while duel_id := waiting.exclude(pk__in=failed).values_list("id", flat=True).first():
            if not _try(packing.pack, duel_id):
                failed.append(duel_id)
    finally:
        _packing.release()


@every(3600)
def reveal_past_dailies() -> None:
    keys.reveal_ended_heats()


def for_each(rows: QuerySet[Any], action: Callable[[UUID], None]) -> None:
    for key in _some_of(rows):
        _try(action, key)


def _some_of(rows: QuerySet[Any]) -> list[UUID]:
    """In random order, so that those which keep failing cannot jam the rest."""
    return list(rows.order_by("?").values_list("id", flat=True)[:MOST_A_SWEEP])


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
