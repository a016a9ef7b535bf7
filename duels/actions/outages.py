"""Notes when the site is up, so that time which a player could not use never costs them rating."""

import logging
import time
from datetime import datetime, timedelta
from typing import NoReturn

from django.db import Error, connection, transaction
from django.utils import timezone

from duels.game.rules.match import Status
from duels.models import Duel, Uptime

logger = logging.getLogger(__name__)

PULSE_SECONDS = 2
SHORTEST_OUTAGE = timedelta(seconds=5)
END_OF_A_TURN = timedelta(minutes=1)

_waiting_since: datetime | None = None  # Of this process's pulse, while it waits for its turn.


def keep_pulse() -> NoReturn:
    """For a thread of each web process. It stops when the process or the database does."""
    while True:
        try:
            note_pulse()
        except Error as error:
            logger.warning("Could not note that the site is up: %s", error)
            connection.close()
        time.sleep(PULSE_SECONDS)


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
