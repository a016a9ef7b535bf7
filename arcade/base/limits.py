"""Rate limits, counted in the cache so that all web processes share them.

While Redis is away, the cache is each process's own, and so are the counts.
"""

import hashlib
import math
import time
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from arcade.base import addresses
from arcade.base.errors import TooManyRequests

UNITS = (("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True)
class Limit:
    """At most `count` of `what` (a plural noun) in each window of `seconds`."""

    what: str
    count: int
    seconds: int

    def spend(self, who: object, uses: int = 1) -> None:
        """Count `uses`, or refuse them all if they do not fit in what is left."""
        self._refuse_above(self.count, who, uses)

    def check(self, who: object) -> None:
        """Refuse if nothing is left, without counting: for limits that count only failures."""
        self._refuse_above(self.count - 1, who, uses=0)

    def _refuse_above(self, most: int, who: object, uses: int) -> None:
        if not settings.ARCADE_RATE_LIMITS:
            return
        window, elapsed = divmod(int(time.time()), self.seconds)
        key = "limit:" + hashlib.sha256(ascii((self.what, who, window)).encode()).hexdigest()
        if self._add(key, uses) > most:
            self._add(key, -uses)  # What is left may still do for a smaller request.
            wait = self.seconds - elapsed
            raise TooManyRequests(
                f"Too many {self.what}: the limit is {self.count:,} in {in_words(self.seconds)}. "
                f"Try again in {in_words(wait)}.",
                retry_after=wait,
            )

    def _add(self, key: str, uses: int) -> int:
        while not cache.add(key, max(uses, 0), self.seconds + 1):
            with suppress(ValueError):  # The count went between the two calls, or Redis did.
                return cache.incr(key, uses)
        return uses


def in_words(seconds: int) -> str:
    """Rounded up, so that whoever waits this long has waited enough."""
    name, length = next((unit for unit in UNITS if seconds >= 2 * unit[1]), UNITS[-1])
    count = math.ceil(seconds / length)
    return f"{count} {name}{pluralize(count)}"


def client_address(request: HttpRequest) -> str:
    return addresses.caller(request.headers, request.META.get("REMOTE_ADDR", ""))
