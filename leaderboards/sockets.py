from django.urls import path

from arcade.base.sockets.feeds import Listener
from leaderboards.scores.standings import TOPIC


class BoardsSocket(Listener):
    """Hears only that something changed. Each page then reads what its own viewer may see."""

    topic = TOPIC


routes = [path("ws/leaderboards", BoardsSocket.as_asgi())]
