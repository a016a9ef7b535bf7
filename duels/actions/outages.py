"""Notes when the site is up, so that time which a player could not use never costs them rating."""

from datetime import datetime, timedelta

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from duels.game.rules.match import Status
from duels.models import Duel, Uptime

SHORTEST_OUTAGE = timedelta(seconds=5)
END_OF_A_TURN = timedelta(minutes=1)

_waiting_since: datetime | None = None  # Of this process's pulse, while it waits for its turn.


def note_pulse() -> None:
    global _waiting_since
    # On SQLite a transaction waits only for another of the site's own, so the site is up.
    _waiting_since = timezone.now() if connection.vendor == "sqlite" else None
    try:
        with transaction.atomic():
            now = timezone.now()
            unbroken = Uptime.objects.filter(seen_at__gt=(_waiting_since or now) - SHORTEST_OUTAGE)
            if not unbroken.update(seen_at=now):
                Uptime.objects.create(began_at=now, seen_at=now)
    finally:
        _waiting_since = None


@transaction.atomic
def rewind(since_last_pulse: timedelta) -> timedelta | None:
    """After the clock has stepped back, move every stretch back with it, and say how far. None if
    another process already has."""
    now = timezone.now()
    ahead = Uptime.objects.select_for_update().filter(seen_at__gt=now).order_by("seen_at").last()
    if not ahead:
        return None
    step = ahead.seen_at + since_last_pulse - now
    Uptime.objects.update(began_at=F("began_at") - step, seen_at=F("seen_at") - step)
    return step


def was_down_between(start: datetime, end: datetime) -> bool:
    # Moves pass the queue, so they may ask before the pulse that waited with them is written.
    end = min(end, _waiting_since or end)
    stretch = Uptime.objects.filter(began_at__lte=start).order_by("began_at").last()
    return stretch is not None and stretch.seen_at + SHORTEST_OUTAGE < end


def has_interrupted(duel: Duel, number: int) -> bool:
    """Whether the site was down on the time of a seat that has just ended."""
    seat, now = duel.match.seats[number], timezone.now()
    if seat.flag_at and (clock := duel.format.clock):
        return was_down_between(min(seat.flag_at - clock, now), min(seat.flag_at, now))
    # Without a clock, an outage matters only if a turn ran out in it.
    return seat.left == Status.EXPIRED and was_down_between(now - END_OF_A_TURN, now)
