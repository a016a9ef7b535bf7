"""Any of these may be lost or run twice, so each checks what is still to do."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.core.cache import cache
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arcade.base.background import every
from arcade.base.errors import NotFound
from duels.actions import ending, keys, playing
from duels.actions.settling import wake_machine
from duels.machines import engine, jev, lease
from duels.models import Duel
from duels.storage.rows import lock_duel

logger = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=3)
UNVERIFIED_AFTER = timedelta(seconds=10)
MOST_A_SWEEP = 200
SWEPT_LATELY = "swept-lately"


@shared_task
def play_engine(duel_id: str = "") -> None:
    with suppress(lease.LeaseLost, NotFound):
        engine.play_batch(UUID(duel_id))


@shared_task
def play_jev(duel_id: str) -> None:
    with suppress(lease.LeaseLost, NotFound):
        jev.play_batch(UUID(duel_id))


@shared_task
def verify_duel(duel_id: str) -> None:
    with suppress(NotFound):
        ending.verify(UUID(duel_id))


@every(2)
def sweep() -> None:
    now, live = timezone.now(), Duel.objects.unfinished()
    _for_each(live.filter(lease.is_free(now), machine_due_at__lt=now - LOST_AFTER), _requeue)
    _for_each(live.filter(resumes_at__lte=now), _resume)
    _for_each(live.filter(expires_at__lte=now), ending.expire)
    cache.set(SWEPT_LATELY, True, 30)


@every(15)
def sweep_unverified() -> None:
    ended = Duel.objects.filter(verified=None, ended_at__lt=timezone.now() - UNVERIFIED_AFTER)
    _for_each(ended, ending.verify)


@every(3600)
def reveal_past_dailies() -> None:
    keys.reveal_past_dailies()


def _for_each(duels: QuerySet[Duel], action: Callable[[UUID], None]) -> None:
    # In random order and one at a time, so that duels which keep failing cannot jam the rest.
    for duel_id in duels.order_by("?").values_list("id", flat=True)[:MOST_A_SWEEP]:
        try:
            action(duel_id)
        except Exception:
            logger.exception("The sweep could not attend to duel %s.", duel_id)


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
