from typing import Any

from django.urls import path

from arcade.base.live import LiveConsumer
from leaderboards.standings import GROUP


class BoardsSocket(LiveConsumer):
    """Says only that something changed. Each page then reads what its own viewer may see."""

    groups = [GROUP]

    async def boards_changed(self, message: dict[str, Any]) -> None:
        await self.send_json({"type": "changed"})


routes = [path("ws/leaderboards", BoardsSocket.as_asgi())]
