"""Websockets: telling groups that something changed, and the base of every consumer."""

import asyncio
import json
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from io import BytesIO
from typing import Any, ParamSpec, TypeVar

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.db import transaction

from arcade.base import passes, relay
from arcade.base.crowd import Crowd
from arcade.base.errors import Refusal

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# The in-memory layer wakes its readers only from their own loop, which the first socket records.
_socket_loop: asyncio.AbstractEventLoop | None = None
_crowds: defaultdict[str, Crowd] = defaultdict(Crowd)


class Layer(InMemoryChannelLayer):
    """This process's groups. Channels' own looks at every socket for each message received."""

    tidied_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self.tidied_at > 1:
            self.tidied_at = time.monotonic()
            super()._clean_expired()


def broadcast_on_commit(group: str, message: dict[str, Any]) -> None:
    """Send to a group once the transaction commits, without waiting. Messages may be lost."""
    transaction.on_commit(partial(broadcast, group, message))


def tell_crowd_on_commit(crowd: str, content: dict[str, Any]) -> None:
    """For `Listener`s. It is encoded once, so that none of them costs a query or an encoding."""
    broadcast_on_commit(crowd, {"text": json.dumps(content)})


def broadcast(group: str, message: dict[str, Any]) -> None:
    deliver_here(group, message)
    if settings.REDIS_URL:
        relay.publish(group, message)


def deliver_here(group: str, message: dict[str, Any]) -> None:
    if _socket_loop and group in _crowds:
        _socket_loop.call_soon_threadsafe(_crowds[group].tell, message["text"])
    elif _socket_loop and group in (layer := get_channel_layer()).groups:
        asyncio.run_coroutine_threadsafe(layer.group_send(group, message), _socket_loop)


def request_of(scope: Any) -> ASGIRequest:
    """A socket's handshake, for whatever reads a request."""
    return ASGIRequest(scope | {"method": "GET"}, BytesIO())


def in_thread(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Database work for a consumer. Channels' default would queue every socket on one thread."""
    return database_sync_to_async(function, thread_sensitive=False)


class LiveConsumer(AsyncJsonWebsocketConsumer):
    """Checks the origin, and passes `{"type": "x"}` to the method `on_x`.

    Sizes and rates are held by `arcade.operations.server`, before a message is queued.
    """

    is_from_elsewhere = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """As Channels' own, which would make a task, and wait on a set, for every message."""
        self.scope, self.base_send = scope, send
        sources, one_at_a_time = [receive], asyncio.Lock()
        self.channel_layer = get_channel_layer(self.channel_layer_alias)
        if self.channel_layer:
            self.channel_name = await self.channel_layer.new_channel()
            sources.append(partial(self.channel_layer.receive, self.channel_name))

        async def attend_to(source: Callable[[], Awaitable[dict[str, Any]]]) -> None:
            while message := await source():
                async with one_at_a_time:
                    await getattr(self, get_handler_name(message))(message)

        try:
            async with asyncio.TaskGroup() as tasks:
                for source in sources:
                    tasks.create_task(attend_to(source))
        except* StopConsumer:
            pass

    async def websocket_connect(self, message: dict[str, Any]) -> None:
        global _socket_loop
        _socket_loop = asyncio.get_running_loop()
        # Browsers always send an origin. Programs need not, and carry nobody else's cookies.
        origin = self.header("origin")
        if origin and origin not in settings.CSRF_TRUSTED_ORIGINS and not self.is_in_discord:
            logger.warning("Refused a socket from %r, which is not ARCADE_ORIGIN.", origin)
            self.is_from_elsewhere = True
            await self.close()
        else:
            await super().websocket_connect(message)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        if self.is_from_elsewhere:  # `connect` never ran, so `disconnect` has nothing to undo.
            raise StopConsumer
        await super().websocket_disconnect(message)

    @property
    def is_in_discord(self) -> bool:
        """Never by a cookie: a pass is required, and `caller_of` then heeds nothing else."""
        has_pass = passes.read({name: self.header(name) for name in passes.HEADERS}) is not None
        return has_pass and self.header("origin") == settings.DISCORD_ACTIVITY_ORIGIN

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        is_offered = passes.SUBPROTOCOL in self.scope.get("subprotocols", ())
        await super().accept(passes.SUBPROTOCOL if is_offered else subprotocol, headers)

    def header(self, name: str) -> str:
        return dict(self.scope["headers"]).get(name.encode(), b"").decode("latin-1")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            await self.handle(text_data or bytes_data or "")
        except Refusal as refusal:
            await self.send_json({"type": "error", **refusal.as_json()})

    async def handle(self, text: str | bytes) -> None:
        try:
            content = json.loads(text)
            handler = getattr(self, "on_" + content["type"])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise Refusal('Send a JSON object with a "type" that this socket knows.') from None
        await handler(content)

    async def on_ping(self, content: dict[str, Any]) -> None:
        await self.send_json({"type": "pong"})


class Listener(LiveConsumer):
    """Anyone may open one, and hears whatever its `crowd` is told."""

    crowd: str
    channel_layer_alias = None

    @property
    def has_news_coming(self) -> bool:
        return _crowds[self.crowd].is_telling

    async def connect(self) -> None:
        await self.accept()
        _crowds[self.crowd].members.add(self.send)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:  # `disconnect` is not called after an error.
            _crowds[self.crowd].members.discard(self.send)


class NoSuchSocket(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
