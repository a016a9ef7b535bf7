"""Tells every process that something has changed. Nobody waits, and a message may be lost.

Between processes, messages go by Channels' Redis layer. Each process joins it once, in a thread of
its own: consumers that joined it themselves would each wait for Redis to open, send and close.
"""

import asyncio
import logging
from collections.abc import Callable
from functools import cache, partial
from threading import Lock, Thread
from typing import NoReturn
from uuid import uuid4

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from redis import RedisError

from arcade.base import redis_link
from arcade.base.types import Json

logger = logging.getLogger(__name__)

PROCESS = uuid4().hex
LAYER = "relay"
GATHER_SECONDS = 0.01  # A move is answered first, and a crowd's notices share a message.

Deliver = Callable[[str, Json], object]

_deliver: Deliver | None = None


def publish_on_commit(topic: str, message: Json) -> None:
    transaction.on_commit(partial(publish, topic, message))


def publish(topic: str, message: Json) -> None:
    if _deliver:
        _deliver(topic, message)
    if settings.REDIS_URL and not redis_link.is_away():
        _relay().send(topic, message)


def listen(deliver: Deliver) -> None:
    """Have this process hear every topic from now on. `deliver` is called in any thread."""
    global _deliver
    _deliver = deliver
    if settings.REDIS_URL:
        _relay().start(_relay().keep_receiving(deliver))


class Relay:
    def __init__(self) -> None:
        self.layer = get_channel_layer(LAYER)
        # Redis's own topics span its databases, which may be two sites'.
        self.group = f"site-{redis_link.client().get_connection_kwargs().get('db', 0)}"
        self.outbox: asyncio.Queue[tuple[str, Json]] = asyncio.Queue()
        self.loop = asyncio.new_event_loop()
        self.start = partial(asyncio.run_coroutine_threadsafe, loop=self.loop)
        self.start(self.keep_sending())
        Thread(target=self.loop.run_forever, name="relay", daemon=True).start()

    def send(self, topic: str, message: Json) -> None:
        self.loop.call_soon_threadsafe(self.outbox.put_nowait, (topic, message))

    async def keep_sending(self) -> NoReturn:
        while True:
            news = [await self.outbox.get()]
            await asyncio.sleep(GATHER_SECONDS)
            news += (self.outbox.get_nowait() for _ in range(self.outbox.qsize()))
            try:
                await self.layer.group_send(self.group, {"sender": PROCESS, "news": news})
            except RedisError as error:
                redis_link.note_failure(error)
            except Exception:
                logger.exception("Could not tell other processes of %s.", news[0][0])

    async def keep_receiving(self, deliver: Deliver) -> NoReturn:
        channel = await self.join()  # Once it has, the layer reconnects by itself.
        while True:
            heard = await self.layer.receive(channel)
            for topic, message in heard["news"] if heard["sender"] != PROCESS else ():
                deliver(topic, message)

    async def join(self) -> str:
        while True:
            try:
                channel: str = await self.layer.new_channel()
                await self.layer.group_add(self.group, channel)
            except RedisError as error:
                redis_link.note_failure(error)
                await asyncio.sleep(redis_link.PROBE_SECONDS)
            else:
                return channel


def _relay() -> Relay:
    with _making:  # `cache` alone lets two threads that come at once each make one.
        return _made()


_making, _made = Lock(), cache(Relay)
