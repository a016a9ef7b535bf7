from typing import Any

from django.urls import path

from arcade.base.live import LiveConsumer, in_thread
from blocks import news, spectating


class Spectator(LiveConsumer):
    """Relays each change as it was written. A page that sees a gap catches up over HTTP."""

    groups = [news.GROUP]

    async def relay(self, message: dict[str, Any]) -> None:
        await self.send(message["text"])

    async def on_ping(self, content: dict[str, Any]) -> None:
        # The number shows a page that the last message was lost, when no later one comes.
        await self.send_json({"type": "pong", "seq": await in_thread(spectating.latest_seq)()})


routes = [path("ws/blocks-world", Spectator.as_asgi())]
