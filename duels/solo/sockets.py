from typing import Any

from django.urls import path

from arcade.base.live import LiveConsumer
from duels.solo.actions import SPECTATORS


class Spectator(LiveConsumer):
    """Relays every listed game's new position as it was sent, so watching costs no query."""

    groups = [SPECTATORS]

    async def game_changed(self, message: dict[str, Any]) -> None:
        await self.send_json({"type": "game", **message["game"]})


routes = [path("ws/games/2048", Spectator.as_asgi())]
