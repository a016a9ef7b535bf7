"""The base of every consumer. Sizes and rates are held by `arcade.operations.server`."""

import json
from asyncio import Semaphore
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.db import OperationalError
from django.utils import translation

from arcade.base import passes
from arcade.base.errors import Refusal
from arcade.base.languages import asked_for
from arcade.base.limits import client_address
from arcade.base.pages import as_refusal
from arcade.base.sockets.handshakes import request_of
from arcade.base.types import Json

P = ParamSpec("P")
T = TypeVar("T")

READS_OF_AN_ADDRESS = 2

_turns = WeakValueDictionary[str, Semaphore]()  # Each lasts while its address has a socket.


def in_thread(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Database work for a consumer. Channels' default would queue every socket on one thread."""
    return database_sync_to_async(function, thread_sensitive=False)


class LiveConsumer(AsyncJsonWebsocketConsumer):
    """Passes `{"type": "x"}` to the method `on_x`, and answers a `Refusal` with its error."""

    async def websocket_connect(self, message: Any) -> None:
        """The language holds in its own handlers. A feed must ask each socket for it."""
        request = request_of(self.scope)
        self.language = asked_for(request) or settings.LANGUAGE_CODE
        translation.activate(self.language)
        self.turns = _turns.setdefault(client_address(request), Semaphore(READS_OF_AN_ADDRESS))
        await super().websocket_connect(message)

    async def in_turn(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `in_thread`, but one address's sockets cannot take all of the threads."""
        try:
            async with self.turns:
                return await in_thread(function)(*args, **kwargs)
        except OperationalError as error:
            raise as_refusal(error) or error from None

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        is_offered = passes.SUBPROTOCOL in self.scope.get("subprotocols", ())
        await super().accept(passes.SUBPROTOCOL if is_offered else subprotocol, headers)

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

    async def on_ping(self, content: Json) -> None:
        await self.send_json({"type": "pong"})
