"""This process's link to Redis. Nothing in Redis is the truth, so nobody waits for it.

The first failure marks it as away. Callers then do without it, until a thread hears it answer.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock, Thread

from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 0.5
PROBE_SECONDS = 0.5

_outage = Lock()  # Held for as long as Redis is away.
_sender = ThreadPoolExecutor(1, "redis-sender")  # One thread, which keeps messages in order.


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


def answers() -> bool:
    try:
        return bool(client().ping())
    except RedisError:
        return False


def is_away() -> bool:
    return _outage.locked()


def note_failure(error: Exception) -> None:
    if _outage.acquire(blocking=False):
        logger.warning("Redis is away, so machines wait and each process counts alone: %s", error)
        Thread(target=_await_return, name="redis-probe", daemon=True).start()


def _await_return() -> None:
    time.sleep(PROBE_SECONDS)
    while not answers():
        time.sleep(PROBE_SECONDS)
    logger.warning("Redis is back.")
    _outage.release()


def send_later(send: Callable[[], object]) -> None:
    """Have another thread send something that may be lost. It is, if Redis is away."""

    def attempt() -> None:
        try:
            if not is_away():
                send()
        except (RedisError, OperationalError) as error:
            note_failure(error)
        except Exception:
            logger.exception("Could not send to Redis.")

    if not is_away():
        _sender.submit(attempt)
