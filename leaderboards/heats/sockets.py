import json
from uuid import UUID

from django.urls import path

from arcade.base.audience import Audience
from arcade.base.live import LiveConsumer
from leaderboards.heats.models import Night
from leaderboards.heats.running import group_of
from leaderboards.heats.scene import scene


class Room(Audience):
    """Moves announce nothing to a night, so it looks each second."""

    FRAME_SECONDS = 0.5
    RESYNC_SECONDS = 0.5

    group_of = staticmethod(group_of)

    def render(self, count: int) -> str | None:
        night = Night.objects.filter(pk=self.subject).first()
        return json.dumps({"type": "scene", **scene(night)}) if night else None


class NightSocket(LiveConsumer):
    channel_layer_alias = None

    @property
    def night_id(self) -> UUID:
        return self.scope["url_route"]["kwargs"]["night_id"]

    async def connect(self) -> None:
        await self.accept()
        Room.admit(self.night_id, self)

    async def disconnect(self, code: int) -> None:
        Room.dismiss(self.night_id, self)


routes = [path("ws/nights/<uuid:night_id>", NightSocket.as_asgi())]
