import os
import sys
from typing import Any
from urllib.parse import urlsplit

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import re_path

pages = get_asgi_application()

# These import models, so Django must be set up first.
import arcade.site.sockets  # noqa: E402
import blocks.sockets  # noqa: E402
import duels.heats.sockets  # noqa: E402
import duels.live.sockets  # noqa: E402
import duels.solo.sockets  # noqa: E402
import leaderboards.sockets  # noqa: E402
from arcade.base.bodies import with_readable_type, with_stated_length  # noqa: E402
from arcade.base.sockets.handshakes import deny, from_our_pages  # noqa: E402

sockets = URLRouter(
    [
        *arcade.site.sockets.routes,
        *duels.live.sockets.routes,
        *duels.solo.sockets.routes,
        *blocks.sockets.routes,
        *leaderboards.sockets.routes,
        *duels.heats.sockets.routes,
        re_path("", deny),
    ]
)
router = ProtocolTypeRouter(
    {"http": with_readable_type(with_stated_length(pages)), "websocket": from_our_pages(sockets)}
)


async def site(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """The site is at its origin. Without its scheme, where a proxy names none, the redirect to
    https would loop; and Daphne would take a root path from any client's header."""
    at_origin = {"scheme": urlsplit(settings.ARCADE_ORIGIN).scheme, "root_path": ""}
    await router(scope | at_origin, receive, send)


def __getattr__(name: str) -> Any:
    """`application` is for `serve` alone. Any other server would run it with no caps or workers."""
    if name != "application":
        raise AttributeError(name)
    if "ARCADE_SERVED_AT" not in os.environ:
        sys.exit("Run `tile-arcade serve`, which starts Daphne with the site's limits and workers.")
    return site
