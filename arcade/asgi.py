import os
from typing import Any
from urllib.parse import urlsplit

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import re_path

from arcade.base.handler import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arcade.settings")
django.setup(set_prefix=False)
pages = Handler()

# These import models, so Django must be set up first.
import blocks.sockets  # noqa: E402
import duels.live.sockets  # noqa: E402
import duels.solo.sockets  # noqa: E402
import leaderboards.heats.sockets  # noqa: E402
import leaderboards.sockets  # noqa: E402
from arcade.base.live import NoSuchSocket  # noqa: E402

sockets = URLRouter(
    [
        *duels.live.sockets.routes,
        *duels.solo.sockets.routes,
        *blocks.sockets.routes,
        *leaderboards.sockets.routes,
        *leaderboards.heats.sockets.routes,
        re_path("", NoSuchSocket.as_asgi()),
    ]
)


async def pages_at_origin(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """Take the origin's scheme where a proxy names none, or the redirect to https would loop."""
    await pages(scope | {"scheme": urlsplit(settings.ARCADE_ORIGIN).scheme}, receive, send)


application = ProtocolTypeRouter({"http": pages_at_origin, "websocket": sockets})
