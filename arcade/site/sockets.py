from django.urls import path

from arcade.accounts.callers import caller_of_socket
from arcade.base.errors import Refusal
from arcade.base.sockets.consumers import LiveConsumer
from arcade.base.sockets.feeds import Feed
from duels.actions.settling import topic_of_player


class HomeSocket(LiveConsumer):
    """Hears only that one of its player's duels has changed. The page then reads itself afresh."""

    async def connect(self) -> None:
        try:
            player = await self.in_turn(caller_of_socket, self.scope)
        except Refusal:
            player = None
        if player is None:
            await self.close()
            return
        await self.accept()
        Feed.join(topic_of_player(player.pk), self)


routes = [path("ws/home", HomeSocket.as_asgi())]
