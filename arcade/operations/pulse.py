"""Each web process's pulse, which notes that the site is up and watches the computer's clock."""

import logging
import time
from datetime import timedelta
from typing import NoReturn

from django.db import Error, connection
from django.utils import timezone

from arcade.base.sockets import feeds
from arcade.base.use import note_use
from duels.actions import outages
from duels.heats import rewinding

logger = logging.getLogger(__name__)

PULSE = timedelta(seconds=2)


def keep() -> NoReturn:
    """For a thread. The pulse stops when the process or the database does."""
    last = timezone.now()
    while True:
        if feeds.has_any():
            note_use()
        try:
            if (now := timezone.now()) < last:
                follow_clock_back()
            last = now
            outages.note_pulse()
        except Error as error:
            logger.warning("Could not note that the site is up: %s", error)
            connection.close()
        except Exception:
            logger.exception("The pulse failed.")
        time.sleep(PULSE.total_seconds())


def follow_clock_back() -> None:
    """A time service may step the clock back. Every web process sees that, and only one acts."""
    if step := outages.rewind(since_last_pulse=PULSE):
        logger.warning("This computer's clock went back by about %d s.", step.total_seconds())
        rewinding.rewind_nights(step)
