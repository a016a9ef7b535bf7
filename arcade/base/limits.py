"""Rate limits, counted in the cache so that all web processes share them.

While Redis is away, the cache is each process's own, and so are the counts.
"""

import hashlib
import math
import time
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from arcade.base import addresses
from arcade.base.errors import TooManyRequests

UNITS = (
    (ngettext_lazy("%(count)s hour", "%(count)s hours", "count"), 3600),
    (ngettext_lazy("%(count)s minute", "%(count)s minutes", "count"), 60),
    (ngettext_lazy("%(count)s second", "%(count)s seconds", "count"), 1),
)


@dataclass(frozen=True)
class Limit:
    """At most `count` of `what` in each window of `seconds`. That is a plural noun, marked
    with `english` if a player can meet the limit."""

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
            # Translators: %(what)s is such as "new duels", and the last two as "5 minutes".
            raise TooManyRequests(
                _("Too many %(what)s: the limit is %(most)s in %(window)s. Try again in %(wait)s.")
                % {
                    "what": _(self.what),
                    "most": intcomma(self.count),
                    "window": in_words(self.seconds),
                    "wait": in_words(wait),
                },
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
    return name % {"count": math.ceil(seconds / length)}


def client_address(request: HttpRequest) -> str:
    return addresses.caller(request.headers, request.META.get("REMOTE_ADDR", ""))
