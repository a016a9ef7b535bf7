"""Whether anybody is using the site. While nobody is, its sweeps run less often."""

import time
from math import inf

from django.core.cache import cache

KEY = "in-use"
LASTS_SECONDS = 60
NOTED_EVERY_SECONDS = 1

_noted_at = -inf


def note_use() -> None:
    global _noted_at
    if time.monotonic() - _noted_at > NOTED_EVERY_SECONDS:
        _noted_at = time.monotonic()
        cache.set(KEY, True, LASTS_SECONDS)


def is_in_use() -> bool:
    return cache.has_key(KEY)
