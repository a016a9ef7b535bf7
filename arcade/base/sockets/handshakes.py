import logging
from collections.abc import Callable
from io import BytesIO
from typing import Any

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest

from arcade.base import passes

logger = logging.getLogger(__name__)

deny = WebsocketDenier.as_asgi()


def request_of(scope: Any) -> ASGIRequest:
    """A socket's handshake, for whatever reads a request. It has no body, and so no type of one."""
    headers = [header for header in scope["headers"] if header[0] != b"content-type"]
    return ASGIRequest(scope | {"method": "GET", "headers": headers}, BytesIO())


def from_our_pages(application: Callable) -> Callable:
    """ASGI middleware. Browsers always send an origin. Programs need not, and carry nobody else's
    cookies, so Channels' own validator, which turns them away, will not do."""

    async def checked(scope: Any, receive: Any, send: Any) -> None:
        headers = request_of(scope).headers
        origin = headers.get("Origin")
        # Never by a cookie in Discord: a pass is required, and `caller_of` then heeds nothing else.
        is_in_discord = origin == settings.DISCORD_ACTIVITY_ORIGIN and passes.read(headers)
        if not origin or origin in settings.CSRF_TRUSTED_ORIGINS or is_in_discord:
            await application(scope, receive, send)
        else:
            logger.warning("Refused a socket from %r, which is not ARCADE_ORIGIN.", origin)
            await deny(scope, receive, send)

    return checked
