"""Daphne, with the caps that ASGI middleware cannot hold.

Middleware gets a body only once Twisted has spooled it, never sees a socket's own frames or
buffers, and can refuse a handshake with nothing but a 403. Importing this installs Twisted's
reactor.
"""

import json
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar

from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from daphne.endpoints import build_endpoint_description_strings
from daphne.http_protocol import WebRequest
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from django.utils.http import http_date
from twisted.web.http import HTTPChannel

from arcade.base import addresses

QUIET_SECONDS = 130  # Longer than Caddy keeps an idle connection, or it might reuse a dead one.
BACKLOG = 1024  # Twisted's 50 overflows in a crowd, whose connections then retry a second later.
MOST_QUEUED = 32  # Messages that await a consumer, before its client is read no further.


class CappedRequest(WebRequest):
    received = 0
    is_refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django reads forms, and says what is wrong with one. Twisted would send a bare 400.
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self.check_size(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self.check_size(self.received)
        if not self.is_refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.is_refused:
            self.transport.loseConnection()
        else:
            super().requestReceived(*request_line)

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start":  # Daphne omits it, and countdowns go by it.
            self.setHeader("Date", http_date())
        super().handle_reply(message)

    def check_size(self, size: int) -> None:
        if self.is_refused or size <= settings.MAX_REQUEST_BYTES:
            return
        self.is_refused = True
        message = f"A request may have at most {settings.MAX_REQUEST_BYTES:,} bytes."
        body = json.dumps({"error": "too_large", "message": message})
        self.transport.write(
            "HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode()
        )
        # Closing at once would reset the connection before most clients read the answer.
        self.channel.callLater(2, self.transport.abortConnection)


class CappedChannel(HTTPChannel):
    totalHeadersSize = MAX_LENGTH = settings.MAX_HEADER_BYTES

    def connectionMade(self) -> None:
        self.requestFactory = CappedRequest  # Daphne has just set its own.
        super().connectionMade()

    def lineLengthExceeded(self, line: bytes) -> None:
        self.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")  # As for many short ones.
        self.loseConnection()


class CappedSocket(WebSocketProtocol):
    """Daphne queues all that a client sends, and buffers all that it will not read."""

    open_by_address: ClassVar[Counter[str]] = Counter()

    failByDrop = False  # Close with a code and a reason.
    maxMessagePayloadSize: int
    address: str | None = None
    second = frames_this_second = 0
    unread_bytes: int | None = None  # None while the client keeps up.

    def onConnect(self, request: ConnectionRequest) -> Any:
        address = addresses.caller(request.headers, self.transport.getPeer().host)
        most = settings.MAX_SOCKETS_AN_ADDRESS
        if settings.ARCADE_RATE_LIMITS and self.open_by_address[address] >= most:
            raise ConnectionDeny(429, f"An address may have {most} sockets open")
        self.address = address
        self.open_by_address[address] += 1
        self.transport.unregisterProducer()  # The HTTP connection that this was.
        self.transport.registerProducer(self, streaming=True)
        return super().onConnect(request)

    def onClose(self, *how: Any) -> None:
        if self.address is not None:
            self.open_by_address[self.address] -= 1
            if not self.open_by_address[self.address]:
                del self.open_by_address[self.address]
            super().onClose(*how)

    def onFrameBegin(self) -> None:
        """Frames are counted, since the protocol's own pings and fragments cost work too."""
        second, most = int(time.monotonic()), settings.MAX_SOCKET_MESSAGES_A_SECOND
        self.frames_this_second = self.frames_this_second + 1 if second == self.second else 1
        self.second = second
        is_flood = settings.ARCADE_RATE_LIMITS and self.frames_this_second > most
        if is_flood and self.state == self.STATE_OPEN:
            reason = f"Send at most {most:,} messages a second."
            self.sendCloseFrame(self.CLOSE_STATUS_CODE_POLICY_VIOLATION, reason.encode())
        super().onFrameBegin()

    def onMessage(self, payload: bytes, is_binary: bool) -> None:
        if self.state == self.STATE_OPEN:
            super().onMessage(payload, is_binary)
            if self.application_queue.qsize() == MOST_QUEUED:
                self.transport.pauseProducing()
                self.read_on_once_answered()

    def read_on_once_answered(self) -> None:
        if self.state == self.STATE_OPEN and self.application_queue.qsize() >= MOST_QUEUED:
            self.factory.reactor.callLater(0.01, self.read_on_once_answered)
        else:
            self.transport.resumeProducing()

    def sendMessage(self, *args: Any, **kwargs: Any) -> None:
        if self.state != self.STATE_OPEN:  # The consumer hears of a close only once it is over.
            return
        # Autobahn would hold what we send to the cap on what we receive.
        cap, self.maxMessagePayloadSize = self.maxMessagePayloadSize, 0
        try:
            super().sendMessage(*args, **kwargs)
        finally:
            self.maxMessagePayloadSize = cap

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        if self.unread_bytes is not None:
            self.unread_bytes += len(data)
            if self.unread_bytes > settings.MAX_SOCKET_UNREAD_BYTES:
                self.dropConnection(abort=True)  # It would not read a reason either.
                return
        super().sendData(data, *args, **kwargs)

    # Twisted calls these as its buffer for the client fills, empties and goes.

    def pauseProducing(self) -> None:
        self.unread_bytes = self.unread_bytes or 0

    def resumeProducing(self) -> None:
        self.unread_bytes = None

    stopProducing = resumeProducing


class CappedServer(Server):
    def __init__(self, application: Any, host: str, port: int, on_ready: Callable[[], Any]) -> None:
        [endpoint] = build_endpoint_description_strings(host=host, port=port)
        self.on_ready = on_ready
        super().__init__(
            application,
            endpoints=[f"{endpoint}:backlog={BACKLOG}"],
            ready_callable=self.set_caps,
            request_buffer_size=65536,
            websocket_timeout=-1,
            websocket_handshake_timeout=20,
            websocket_max_message_size=settings.MAX_SOCKET_MESSAGE_BYTES,
            server_name="tile-arcade",
        )

    def set_caps(self) -> None:
        """`run` has made its factories, and has yet to take a connection."""
        self.http_factory.protocol, self.http_factory.timeOut = CappedChannel, QUIET_SECONDS
        self.ws_factory.protocol = CappedSocket
        self.on_ready()

    def listen_error(self, failure: Any) -> None:
        self.cannot_listen: OSError = failure.value.socketError
        self.stop()
