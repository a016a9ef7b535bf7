"""Daphne, with caps on what it receives. Importing this installs Twisted's reactor."""

import json
import time
from collections import Counter, deque
from collections.abc import Callable
from threading import Thread
from typing import Any, ClassVar

from autobahn.websocket import protocol as autobahn
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from daphne import http_protocol, ws_protocol
from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.conf import settings
from django.utils.module_loading import import_string

from arcade.base import addresses, live, relay

SMALLEST_MESSAGE_BYTES = 64  # What an empty one counts for, since it too takes room in a queue.
BACKLOG = 1024  # Twisted's 50 overflows in a crowd, whose connections then retry a second later.


class CappedRequest(http_protocol.WebRequest):
    """Twisted spools a whole body to disk before Django sees any of it, however large it is."""

    received = 0
    refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django reads forms, and says what is wrong with one. Twisted would send a bare 400.
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        if length and length > settings.MAX_REQUEST_BYTES:
            self.refuse()

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.received > settings.MAX_REQUEST_BYTES:
            self.refuse()
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.refused:
            self.transport.loseConnection()
        else:
            super().requestReceived(*request_line)

    def refuse(self) -> None:
        if self.refused:
            return
        self.refused = True
        message = f"A request may have at most {settings.MAX_REQUEST_BYTES:,} bytes."
        body = json.dumps({"error": "too_large", "message": message})
        self.transport.write(
            "HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode()
        )
        # Closing at once would reset the connection before most clients read the answer.
        self.channel.callLater(2, self.transport.abortConnection)


class CappedSocket(ws_protocol.WebSocketProtocol):
    """Daphne queues all that a client sends, and buffers all that it will not read."""

    open_by_address: ClassVar[Counter[str]] = Counter()

    failByDrop = False  # Close with a code and a reason.
    maxMessagePayloadSize: int
    address: str | None = None
    second = frames_this_second = unanswered_bytes = 0
    unread_bytes: int | None = None  # None while the client keeps up.

    def onConnect(self, request: ConnectionRequest) -> Any:
        address = addresses.caller(request.headers, self.transport.getPeer().host)
        most = settings.MAX_SOCKETS_AN_ADDRESS
        if settings.ARCADE_RATE_LIMITS and self.open_by_address[address] >= most:
            raise ConnectionDeny(429, f"An address may have {most} sockets open")
        self.address = address
        self.open_by_address[address] += 1
        self.queued_sizes: deque[int] = deque()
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
        if settings.ARCADE_RATE_LIMITS and self.frames_this_second > most:
            self.refuse(f"Send at most {most:,} messages a second.")
        super().onFrameBegin()

    def onMessage(self, payload: bytes, is_binary: bool) -> None:
        while len(self.queued_sizes) > self.application_queue.qsize():
            self.unanswered_bytes -= self.queued_sizes.popleft()
        self.queued_sizes.append(max(len(payload), SMALLEST_MESSAGE_BYTES))
        self.unanswered_bytes += self.queued_sizes[-1]
        if self.unanswered_bytes > (most := settings.MAX_SOCKET_UNANSWERED_BYTES):
            self.refuse(f"At most {most:,} bytes of messages may await an answer.")
        else:
            super().onMessage(payload, is_binary)

    def refuse(self, reason: str) -> None:
        if self.state == self.STATE_OPEN:
            self._fail_connection(self.CLOSE_STATUS_CODE_POLICY_VIOLATION, reason)
            while not self.application_queue.empty():
                self.application_queue.get_nowait()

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


def run(host: str, port: int, on_listening: Callable[[], Any]) -> bool:
    """Serve until told to stop. False if the address could not be used."""
    http_protocol.WebRequest = CappedRequest
    ws_protocol.WebSocketFactory.protocol = CappedSocket
    # It would lay out its settings for every new socket, for a log that is off.
    autobahn.pformat = id  # type: ignore[assignment]
    [endpoint] = build_endpoint_description_strings(host=host, port=port)
    if settings.REDIS_URL:
        Thread(target=relay.listen, args=[live.deliver_here], name="relay", daemon=True).start()
    server = Server(
        import_string(settings.ASGI_APPLICATION),
        endpoints=[f"{endpoint}:backlog={BACKLOG}"],
        websocket_max_message_size=settings.MAX_SOCKET_MESSAGE_BYTES,
        websocket_max_frame_size=settings.MAX_SOCKET_MESSAGE_BYTES,
        request_buffer_size=65536,
        ready_callable=on_listening,
        server_name="tile-arcade",
    )
    server.run()
    return not server.abort_start
