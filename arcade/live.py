"""Websockets: telling groups that something changed, and the base of every consumer."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cache, partial
from threading import Thread
from typing import Any, ParamSpec, TypeVar

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

from arcade.errors import Refusal, TooManyRequests

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

MESSAGES_PER_SECOND = 1000

# The in-memory layer wakes its readers only from their own loop, which the first socket records.
_socket_loop: asyncio.AbstractEventLoop | None = None


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    """For workers, which have no sockets. A lasting loop keeps its Redis connection."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="broadcast", daemon=True).start()
    return loop


async def send_to_group(group: str, message: dict[str, Any]) -> None:
    try:
        await get_channel_layer().group_send(group, message)
    except Exception as error:
        logger.warning("Could not tell %s of a change: %s", group, error)


def broadcast_on_commit(group: str, message: dict[str, Any]) -> None:
    """Send to a group once the transaction commits, without waiting. Messages may be lost."""
    transaction.on_commit(partial(broadcast, group, message))


def broadcast(group: str, message: dict[str, Any]) -> None:
    loop = _socket_loop if _socket_loop and _socket_loop.is_running() else _background_loop()
    asyncio.run_coroutine_threadsafe(send_to_group(group, message), loop)


def in_thread(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Database work for a consumer. Channels' default would queue every socket on one thread."""
    return database_sync_to_async(function, thread_sensitive=False)


class LiveConsumer(AsyncJsonWebsocketConsumer):
    """Checks the origin, limits the rate, and passes `{"type": "x"}` to the method `on_x`."""

    second = 0
    messages_this_second = 0

    async def websocket_connect(self, message: dict[str, Any]) -> None:
        global _socket_loop
        _socket_loop = asyncio.get_running_loop()
        # Browsers always send an origin. Programs need not, and carry nobody else's cookies.
        origin = self.header("origin")
        if origin and origin not in settings.CSRF_TRUSTED_ORIGINS:
            logger.warning("Refused a socket from %r, which is not ARCADE_ORIGIN.", origin)
            await self.close()
        else:
            await super().websocket_connect(message)

    def header(self, name: str) -> str:
        return dict(self.scope["headers"]).get(name.encode(), b"").decode("latin-1")

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first hop to a thread to tidy connections, which `in_thread` does itself.
        await getattr(self, get_handler_name(message))(message)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            self.count_message()
            await self.handle(text_data or bytes_data or "")
        except Refusal as refusal:
            await self.send_json({"type": "error", **refusal.as_json()})

    def count_message(self) -> None:
        second = int(time.monotonic())
        self.messages_this_second = self.messages_this_second + 1 if second == self.second else 1
        self.second = second
        if settings.ARCADE_RATE_LIMITS and self.messages_this_second > MESSAGES_PER_SECOND:
            raise TooManyRequests(f"Send at most {MESSAGES_PER_SECOND} messages a second.")

    async def handle(self, text: str | bytes) -> None:
        try:
            content = json.loads(text)
            handler = getattr(self, "on_" + content["type"])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise Refusal('Send a JSON object with a "type" that this socket knows.') from None
        await handler(content)

    async def on_ping(self, content: dict[str, Any]) -> None:
        await self.send_json({"type": "pong"})


class NoSuchSocket(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
