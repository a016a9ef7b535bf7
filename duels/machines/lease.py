"""One worker holds Jev's seat at a time, and holds no lock while it thinks."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from duels.game.record.manifest import Opponent
from duels.models import Duel
from duels.storage.saving import lock_duel

CLOCK_SLACK = timedelta(milliseconds=100)


class LeaseLost(Exception):
    """The seat went to another worker, or to nobody: a switch, a resignation or expiry."""


def is_free(now: datetime) -> Q:
    return Q(lease=None) | Q(lease_ends_at__lt=now)


def claim(duel_id: UUID, lifetime: timedelta) -> Duel:
    now, lease = timezone.now(), uuid4()
    seat = Duel.objects.filter(
        is_free(now), pk=duel_id, machine=Opponent.JEV, machine_due_at__lte=now + CLOCK_SLACK
    )
    taken = seat.update(lease=lease, lease_ends_at=now + lifetime)
    if not taken or (duel := Duel.objects.find(duel_id)).lease != lease:
        raise LeaseLost
    return duel


@contextmanager
def still_held(claimed: Duel) -> Iterator[Duel]:
    """The duel afresh and locked, provided that the lease is still the claimant's."""
    with transaction.atomic():
        duel = lock_duel(claimed.id)
        if duel.lease != claimed.lease:
            raise LeaseLost
        yield duel
