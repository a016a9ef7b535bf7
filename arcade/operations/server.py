"""Uvicorn, with caps on what a client may send, and may leave unread."""

import asyncio
import json
import logging
import signal
import time
from collections import Counter
from collections.abc import Callable
from socket import socket
from threading import Thread
from typing import Any, ClassVar

import h11
import uvicorn
from django.conf import settings
from django.core.exceptions import RequestAborted
from django.utils.module_loading import import_string
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from arcade.base import live, relay
from arcade.base.limits import client_address

QUIET_SECONDS = 130  # Longer than Caddy keeps an idle connection, or it might reuse a dead one.
PARSED_AT_ONCE = 4096  # One read can hold 40,000 frames, and a flood shows in the first thousand.


class CappedHttp(H11Protocol):
    """Uvicorn would wait for ever for a request that never comes, or never ends."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.await_more()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self.await_more()

    def await_more(self) -> None:
        is_ours = self in self.connections  # Or it has become a websocket.
        if is_ours and self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self._unset_keepalive_if_required()
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.transport.close
            )


class CappedSocket(WebSocketsSansIOProtocol):
    """Uvicorn itself caps a message's size, and reads no more until the consumer has caught up."""

    open_by_address: ClassVar[Counter[str]] = Counter()

    second = frames_this_second = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.set_write_buffer_limits(settings.MAX_SOCKET_UNREAD_BYTES)

    def pause_writing(self) -> None:
        """To wait for a client that does not read would hold up everyone in its crowd."""
        self.transport.abort()

    async def send(self, message: Any) -> None:
        """A consumer hears of a close only once it is over, and may still have things to say."""
        if not (self.close_sent or self.transport.is_closing()):
            await super().send(message)

    async def run_asgi(self) -> None:
        address = client_address(live.request_of(self.scope))
        most = settings.MAX_SOCKETS_AN_ADDRESS
        if settings.ARCADE_RATE_LIMITS and self.open_by_address[address] >= most:
            reason = f"An address may have {most} sockets open."
            self.transport.write(self.conn.reject(429, reason).serialize())
            self.transport.close()
            return
        self.open_by_address[address] += 1
        try:
            await super().run_asgi()
        finally:
            self.open_by_address[address] -= 1
            if not self.open_by_address[address]:
                del self.open_by_address[address]

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), PARSED_AT_ONCE):
            if not self.transport.is_closing():
                super().data_received(data[start : start + PARSED_AT_ONCE])

    def handle_events(self) -> None:
        """Frames are counted, since the protocol's own pings and fragments cost work too."""
        if (second := int(time.monotonic())) != self.second:
            self.second, self.frames_this_second = second, 0
        self.frames_this_second += len(self.conn.events)
        most = settings.MAX_SOCKET_MESSAGES_A_SECOND
        if settings.ARCADE_RATE_LIMITS and self.frames_this_second > most:
            self.conn.fail(1008, f"Send at most {most:,} messages a second.")
            self.handle_parser_exception()
        else:
            super().handle_events()

    def handle_parser_exception(self) -> None:
        """Uvicorn would close at once, and a client that is still sending would then be reset
        before it could read why."""
        if self.close_sent:
            return
        while not self.queue.empty():
            self.queue.get_nowait()
        self.queue.put_nowait({"type": "websocket.disconnect", "code": 1006})
        self.close_sent = True
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.close_timer = self.close_timer or self.loop.call_later(1, self.transport.abort)


def with_capped_bodies(application: Any) -> Any:
    """Django spools a whole body to disk before it looks at it, however large it is."""

    async def capped(scope: Any, receive: Any, send: Any) -> None:
        stated, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0

        async def receive_within_cap() -> Any:
            nonlocal received
            if max(stated, received) <= settings.MAX_REQUEST_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= settings.MAX_REQUEST_BYTES:
                    return message
            await _refuse_body(send)
            raise RequestAborted

        await application(scope, receive_within_cap if scope["type"] == "http" else receive, send)

    return capped


async def _refuse_body(send: Any) -> None:
    message = f"A request may have at most {settings.MAX_REQUEST_BYTES:,} bytes."
    body = json.dumps({"error": "too_large", "message": message}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Uvicorn also logs what clients get wrong, so any of them could fill the log."""
    return record.levelno >= logging.ERROR and not str(record.msg).startswith("Invalid UTF-8")


def run(listener: socket, on_ready: Callable[[], Any]) -> None:
    """Serve until told to stop."""
    config = uvicorn.Config(
        with_capped_bodies(import_string(settings.ASGI_APPLICATION)),
        http=CappedHttp,
        ws=CappedSocket,
        h11_max_incomplete_event_size=settings.MAX_HEADER_BYTES,
        ws_max_size=settings.MAX_SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_timeout=30,
        timeout_keep_alive=QUIET_SECONDS,
        timeout_graceful_shutdown=2,
        lifespan="off",
        proxy_headers=False,  # `addresses` decides which to believe.
        server_header=False,
        access_log=False,
        log_config=None,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_our_fault)
    server = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)  # Uvicorn raises it again once it has stopped.
    if settings.REDIS_URL:
        Thread(target=relay.listen, args=[live.deliver_here], name="relay", daemon=True).start()
    on_ready()
    # Never closed, since that would wait for every thread's work.
    asyncio.Runner(loop_factory=config.get_loop_factory()).run(server.serve([listener]))
