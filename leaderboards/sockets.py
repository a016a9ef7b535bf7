from django.urls import path

from arcade.base.live import Listener
from leaderboards.standings import CROWD


class BoardsSocket(Listener):
    """Hears only that something changed. Each page then reads what its own viewer may see."""

    crowd = CROWD


routes = [path("ws/leaderboards", BoardsSocket.as_asgi())]
