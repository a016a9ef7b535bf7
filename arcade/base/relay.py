"""Carries groups' messages between processes, by Redis. Each process serves its own sockets.

channels-redis would have every socket wait for Redis as it opens, sends and closes.
"""

import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn
from uuid import uuid4

from redis import RedisError

from arcade.base import redis_link

PROCESS = uuid4().hex
QUIET_SECONDS = 10


def _topic() -> str:
    """Redis's topics span its databases, which may be two sites'."""
    return f"arcade:{redis_link.client().get_connection_kwargs().get('db', 0)}"


def publish(group: str, message: dict[str, Any]) -> None:
    text = json.dumps([PROCESS, group, message])
    redis_link.send_later(partial(redis_link.client().publish, _topic(), text))


def listen(deliver: Callable[[str, dict[str, Any]], None]) -> NoReturn:
    """Pass on what other processes publish. This needs a thread of its own."""
    while True:
        try:
            with redis_link.client().pubsub() as subscription:
                subscription.subscribe(_topic())
                while True:
                    heard = subscription.get_message(timeout=QUIET_SECONDS)
                    if heard is None:
                        subscription.ping()  # Or a connection that died silently would stay.
                    elif heard["type"] == "message":
                        sender, group, message = json.loads(heard["data"])
                        if sender != PROCESS:
                            deliver(group, message)
        except RedisError as error:
            redis_link.note_failure(error)
            time.sleep(redis_link.PROBE_SECONDS)
