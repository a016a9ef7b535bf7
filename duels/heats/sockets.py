import asyncio
import json
from uuid import UUID

from django.urls import path
from django.utils.translation import override

from arcade.accounts.callers import caller_of_socket
from arcade.base.errors import Refusal
from arcade.base.pages import Overloaded
from arcade.base.sockets.consumers import LiveConsumer, in_thread
from arcade.base.sockets.feeds import Feed, give_way
from arcade.base.sockets.handshakes import request_of
from arcade.base.types import Json
from duels.heats import nights
from duels.heats.models import Night
from duels.heats.running import topic_of
from duels.heats.scene import Scene, draw

MOST_BYTES_A_SECOND = 4500  # Long names make a larger scene, which then comes less often.


class Room(Feed):
    """Moves announce nothing to a night, so it looks each second."""

    REST_SECONDS = 0.5
    RESYNC_SECONDS = 0.5

    def look(self, here: list[int]) -> Scene | None:
        night = Night.objects.filter(pk=UUID(self.topic.rpartition(".")[2])).first()
        if night and here:
            nights.note_presence(night.id, here)
        return draw(night) if night else None

    async def show(self, news: list[Json]) -> None:
        here = [each.player_id for each in self.sockets if each.player_id and not each.is_away]
        scene = await in_thread(self.look)(here)
        clock = asyncio.get_running_loop().time
        for count, socket in enumerate(list(self.sockets), start=1):
            if scene is None:
                await socket.close()
            elif clock() >= socket.quiet_until:
                with override(socket.language):
                    shown = {"type": "scene", **scene.for_viewer(socket.player_id)}
                frame = json.dumps(shown, ensure_ascii=False, separators=(",", ":"))
                if self.sockets.get(socket, frame) != frame:
                    self.sockets[socket] = frame
                    socket.quiet_until = clock() + len(frame.encode()) / MOST_BYTES_A_SECOND
                    await socket.send(frame)
            await give_way(count)


class NightSocket(LiveConsumer):
    """A player is present for as long as theirs is open, unless it says that they are away."""

    player_id: int | None = None
    is_away = False
    quiet_until = 0.0

    async def connect(self) -> None:
        try:
            player = await self.in_turn(caller_of_socket, self.scope)
        except Overloaded:  # The page connects again.
            await self.close()
            return
        except Refusal:
            player = None
        self.player_id = player.pk if player else None
        self.is_away = "away" in request_of(self.scope).GET
        await self.accept()
        Room.join(topic_of(self.scope["url_route"]["kwargs"]["night_id"]), self)

    async def on_away(self, content: Json) -> None:
        self.is_away = True

    async def on_back(self, content: Json) -> None:
        self.is_away = False


routes = [path("ws/nights/<uuid:night_id>", NightSocket.as_asgi())]
