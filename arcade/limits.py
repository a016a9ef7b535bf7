"""Rate limits, counted in the cache so that all web processes share them."""

import hashlib
import ipaddress
import logging
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from redis import RedisError

from arcade.errors import TooManyRequests

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Limit:
    """At most `count` of `what` (a plural noun) in each window of `seconds`."""

    what: str
    count: int
    seconds: int

    def spend(self, who: object) -> None:
        """Count one use, and refuse it if it is one too many."""
        self._refuse_above(self.count, who, uses=1)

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
        except RedisError as error:
            logger.warning("Not limiting %s while Redis is away: %s", self.what, error)
            return
        if used > most:
            wait = self.seconds - elapsed
            raise TooManyRequests(
                f"Too many {self.what}: the limit is {self.count} in {self.seconds} seconds. "
                f"Try again in {wait} seconds.",
                retry_after=wait,
            )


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
