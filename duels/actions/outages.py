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


def keep_pulse() -> NoReturn:
    """For a thread of each web process. It stops when the process or the database does."""
    while True:
        try:
            note_pulse()
        except Error as error:
            logger.warning("Could not note that the site is up: %s", error)
            connection.close()
        time.sleep(PULSE_SECONDS)


@transaction.atomic  # On SQLite, so that it takes its turn and cannot be crowded out.
def note_pulse() -> None:
    now = timezone.now()
    if not Uptime.objects.filter(seen_at__gt=now - SHORTEST_OUTAGE).update(seen_at=now):
        Uptime.objects.create(began_at=now, seen_at=now)


def was_down_between(start: datetime, end: datetime) -> bool:
    stretch = Uptime.objects.filter(began_at__lte=start).order_by("began_at").last()
    return stretch is not None and stretch.seen_at + SHORTEST_OUTAGE < end


def has_interrupted(duel: Duel, number: int) -> bool:
    """Whether the site was down on the time of a seat that has just ended."""
    seat, now = duel.match.seats[number], timezone.now()
    if seat.flag_at and (clock := duel.format.clock):
        return was_down_between(min(seat.flag_at - clock, now), min(seat.flag_at, now))
    # Without a clock, an outage matters only if a turn ran out in it.
    return seat.left == Status.EXPIRED and was_down_between(now - END_OF_A_TURN, now)
