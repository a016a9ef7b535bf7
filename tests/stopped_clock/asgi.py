"""The site, whose server counts a socket's messages by the stopped clock's seconds."""

from types import SimpleNamespace

from django.utils import timezone

from arcade.asgi import application  # noqa: F401
from arcade.operations import server

server.time = SimpleNamespace(monotonic=lambda: timezone.now().timestamp())
