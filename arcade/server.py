"""Daphne, with caps on what it receives. Importing this installs Twisted's reactor."""

import json
from collections.abc import Callable
from typing import Any

from daphne import http_protocol, ws_protocol
from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.conf import settings

from arcade.asgi import application


class CappedRequest(http_protocol.WebRequest):
    """Twisted spools a whole body to disk before Django sees any of it, however large it is."""

    received = 0
    refused = False

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(length)
        if length and length > settings.MAX_REQUEST_BYTES:
            self.refuse()

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self.received += len(data)
        if self.received > settings.MAX_REQUEST_BYTES:
            self.refuse()
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:  # noqa: N802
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


class CappedInbound(ws_protocol.WebSocketProtocol):
    """Autobahn would hold what we send to the cap on what we receive."""

    maxMessagePayloadSize: int  # noqa: N815

    def sendMessage(self, *args: Any, **kwargs: Any) -> None:  # noqa: N802
        cap, self.maxMessagePayloadSize = self.maxMessagePayloadSize, 0
        try:
            super().sendMessage(*args, **kwargs)
        finally:
            self.maxMessagePayloadSize = cap


def run(host: str, port: int, on_listening: Callable[[], Any]) -> bool:
    """Serve until told to stop. False if the address could not be used."""
    http_protocol.WebRequest = CappedRequest
    ws_protocol.WebSocketFactory.protocol = CappedInbound
    server = Server(
        application,
        endpoints=build_endpoint_description_strings(host=host, port=port),
        websocket_max_message_size=settings.MAX_SOCKET_MESSAGE_BYTES,
        websocket_max_frame_size=settings.MAX_SOCKET_MESSAGE_BYTES,
        request_buffer_size=65536,
        ready_callable=on_listening,
        server_name="tile-arcade",
    )
    server.run()
    return not server.abort_start
