import math
import time
from typing import Any

from django.urls import path

from arcade.base.sockets.consumers import in_thread
from arcade.base.sockets.feeds import Listener
from blocks import news, spectating

SEQ_FRESH_SECONDS = 2


class Spectator(Listener):
    """Hears each change as it was written. A page that sees a gap catches up over HTTP."""

    topic = news.TOPIC
    seq, seq_read_at = 0, -math.inf  # Shared, so that a heartbeat costs no trip to a thread.

    async def on_ping(self, content: dict[str, Any]) -> None:
        if time.monotonic() - Spectator.seq_read_at > SEQ_FRESH_SECONDS:
            Spectator.seq_read_at = time.monotonic()
            Spectator.seq = await in_thread(spectating.latest_seq)()
        # The number shows a page that the last message was lost, when no later one comes.
        # One that is merely waiting its turn must not send a crowd to catch up over HTTP.
        seq = None if self.feed.has_news_coming else Spectator.seq
        await self.send_json({"type": "pong", "seq": seq})


routes = [path("ws/blocks-world", Spectator.as_asgi())]
