"""Rate limits, counted in the cache so that all web processes share them."""

import hashlib
import ipaddress
import logging
import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from redis import RedisError

from arcade.errors import TooManyRequests

logger = logging.getLogger(__name__)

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
        try:
            used = uses if cache.add(key, uses, self.seconds + 1) else cache.incr(key, uses)
            if used > most:
                cache.decr(key, uses)  # What is left may still do for a smaller request.
        except RedisError as error:
            logger.warning("Not limiting %s while Redis is away: %s", self.what, error)
            return
        if used > most:
            wait = self.seconds - elapsed
            raise TooManyRequests(
                f"Too many {self.what}: the limit is {self.count:,} in {in_words(self.seconds)}. "
                f"Try again in {in_words(wait)}.",
                retry_after=wait,
            )


def in_words(seconds: int) -> str:
    """Rounded up, so that whoever waits this long has waited enough."""
    name, length = next((unit for unit in UNITS if seconds >= 2 * unit[1]), UNITS[-1])
    count = math.ceil(seconds / length)
    return f"{count} {name}{pluralize(count)}"


def client_address(request: HttpRequest) -> str:
    """The caller's address. Only the entries that our own proxies appended can be believed."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [*forwarded, request.META.get("REMOTE_ADDR", "")]
    try:
        address = ipaddress.ip_address(hops[-1 - settings.ARCADE_PROXIES].strip())
    except (IndexError, ValueError):
        return hops[-1]
    if isinstance(address, ipaddress.IPv6Address):  # One household has a whole /64.
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False)[0])
    return str(address)
