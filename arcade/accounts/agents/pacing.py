"""Keeps any one agent to a share of a web process, whatever it asks and however many ways at once.

An agent that is over its share waits rather than being refused, because a client that is refused
at once asks again at once, and that alone can keep the process busy.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import BoundedSemaphore, Lock

from django.conf import settings

from arcade.base.errors import TooManyRequests
from arcade.base.waiting import release_database

MOST_IN_FLIGHT = 16
SHARE = 0.15  # Of one processor.
BURST_SECONDS = 1.0  # Of work, which an agent that has rested gets with no wait.


class Pace:
    def __init__(self) -> None:
        self.places = BoundedSemaphore(MOST_IN_FLIGHT)
        self.running = Lock()
        self.paid_up_at = 0.0  # When its share will have covered all its work so far.

    def charge(self, seconds: float, now: float) -> None:
        self.paid_up_at = max(self.paid_up_at, now) + seconds / SHARE

    def wait(self, now: float) -> float:
        return max(self.paid_up_at - now - BURST_SECONDS / SHARE, 0)


@lru_cache(maxsize=10_000)
def pace_of(agent_id: int) -> Pace:
    return Pace()


@contextmanager
def turn_of(agent_id: int) -> Iterator[None]:
    """Run an agent's requests one at a time, and charge each the processor time that it takes."""
    if not settings.ARCADE_RATE_LIMITS:
        yield
        return
    pace = pace_of(agent_id)
    if not pace.places.acquire(blocking=False):
        crowded = f"An agent may have {MOST_IN_FLIGHT} requests in flight. Wait for their replies."
        raise TooManyRequests(crowded, retry_after=1)
    with ExitStack() as held:
        held.callback(pace.places.release)
        if pace.running.locked() or pace.wait(time.monotonic()):
            release_database()
        held.enter_context(pace.running)
        time.sleep(pace.wait(time.monotonic()))
        started = time.thread_time()
        try:
            yield
        finally:
            pace.charge(time.thread_time() - started, time.monotonic())
