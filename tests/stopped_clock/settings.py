"""Settings for `Site.stop_clock`. The time is a file's, which every process reads whole."""

from datetime import UTC, datetime

from django.utils import timezone

from arcade.settings import *  # noqa: F403
from arcade.settings import ARCADE_DATA_DIR

ASGI_APPLICATION = "tests.stopped_clock.asgi.application"

# Before the models take it as a default.
timezone.now = lambda: datetime.fromtimestamp((ARCADE_DATA_DIR / "clock").stat().st_mtime, UTC)
