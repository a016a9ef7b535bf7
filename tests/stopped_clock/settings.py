"""Settings for `Site.stop_clock`. The time is a file's, which every process reads whole. With
CLOCK_RUNS, that is how far the site is ahead of the real time."""

import os
import time
from datetime import UTC, datetime

from django.utils import timezone

from arcade.settings import *  # noqa: F403
from arcade.settings import ARCADE_DATA_DIR

ASGI_APPLICATION = "tests.stopped_clock.asgi.application"


def now():
    running = time.time() if os.environ.get("CLOCK_RUNS") else 0
    return datetime.fromtimestamp((ARCADE_DATA_DIR / "clock").stat().st_mtime + running, UTC)


timezone.now = now  # Before the models take it as a default.
