from typing import Any

from daphne import ws_protocol


class CappedInbound(ws_protocol.WebSocketProtocol):
    """Autobahn would hold what we send to the cap on what we receive."""

    maxMessagePayloadSize: int  # noqa: N815

    def sendMessage(self, *args: Any, **kwargs: Any) -> None:  # noqa: N802
        cap, self.maxMessagePayloadSize = self.maxMessagePayloadSize, 0
        try:
            super().sendMessage(*args, **kwargs)
        finally:
            self.maxMessagePayloadSize = cap


ws_protocol.WebSocketFactory.protocol = CappedInbound
