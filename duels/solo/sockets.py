from django.urls import path

from arcade.base.live import Listener
from duels.solo.actions import SPECTATORS


class Spectator(Listener):
    crowd = SPECTATORS


routes = [path("ws/games/2048", Spectator.as_asgi())]
