from django.urls import path

from arcade.base.sockets.consumers import LiveConsumer
from arcade.base.sockets.feeds import View
from arcade.base.types import Json
from duels.heats.models import Night
from duels.heats.running import topic_of
from duels.heats.scene import draw


class Room(View):
    """Moves announce nothing to a night, so it looks each second."""

    REST_SECONDS = 0.5
    RESYNC_SECONDS = 0.5

    def render(self) -> Json | None:
        night = Night.objects.filter(pk=self.subject).first()
        return {"type": "scene", **draw(night)} if night else None


class NightSocket(LiveConsumer):
    async def connect(self) -> None:
        await self.accept()
        Room.join(topic_of(self.scope["url_route"]["kwargs"]["night_id"]), self)


routes = [path("ws/nights/<uuid:night_id>", NightSocket.as_asgi())]
