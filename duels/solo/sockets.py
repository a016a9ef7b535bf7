from django.urls import path

from arcade.base.sockets.feeds import Listener
from duels.solo.actions import SPECTATORS


class Spectator(Listener):
    topic = SPECTATORS


routes = [path("ws/games/2048", Spectator.as_asgi())]
