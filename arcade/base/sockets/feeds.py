"""The one way to tell many viewers: a feed is the sockets in one process that follow a topic."""

import asyncio
import json
import logging
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar, Self
from uuid import UUID

from django.conf import settings
from django.utils.translation import override

from arcade.base.sockets import topics
from arcade.base.sockets.consumers import LiveConsumer, in_thread
from arcade.base.types import Json

logger = logging.getLogger(__name__)

MOST_WAITING = 100  # Past that the oldest is lost, and pages catch up as after any loss.
SENDS_A_TURN = 4
TURN_SECONDS = 0.001  # A bare yield would keep the GIL from the thread that makes moves.

_feeds: dict[str, dict[type["Feed"], Any]] = {}


class Feed:
    """Passes each message on as it came. It lasts for as long as it has a socket."""

    REST_SECONDS: ClassVar[float] = 0  # After each showing.
    RESYNC_SECONDS: ClassVar[float | None] = None  # It shows again after this long with no news.

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.sockets: dict[Any, str] = {}  # With the frame that each last had, for a `View`.
        self.news: deque[Json] = deque(maxlen=MOST_WAITING)
        self.is_due, self.is_showing = asyncio.Event(), False
        self.task = asyncio.create_task(self.run())

    @classmethod
    def join(cls, topic: str, socket: LiveConsumer) -> Self:
        """From a consumer's handler. It leaves when its task ends, by an error or otherwise."""
        _listen_in(asyncio.get_running_loop())
        feeds = _feeds.setdefault(topic, {})
        feed = feeds[cls] = feeds.get(cls) or cls(topic)
        feed.sockets[socket] = ""
        feed.is_due.set()
        task = asyncio.current_task()
        assert task
        task.add_done_callback(lambda _: feed.leave(socket))
        return feed

    def leave(self, socket: LiveConsumer) -> None:
        self.sockets.pop(socket, None)
        self.is_due.set()

    @property
    def has_news_coming(self) -> bool:
        return self.is_showing or bool(self.news)

    async def run(self) -> None:
        was_watched = True
        while was_watched or self.sockets:  # So it shows once more, to nobody, and can say so.
            with suppress(TimeoutError):
                async with asyncio.timeout(self.RESYNC_SECONDS):
                    await self.is_due.wait()
            self.is_due.clear()
            news = [self.news.popleft() for _ in range(len(self.news))]
            was_watched, self.is_showing = bool(self.sockets), True
            try:
                await self.show(news)
            except Exception:
                logger.exception("Could not show %s to its sockets.", self.topic)
            self.is_showing = False
            await asyncio.sleep(self.REST_SECONDS)
        del _feeds[self.topic][type(self)]
        if not _feeds[self.topic]:
            del _feeds[self.topic]

    async def show(self, news: list[Json]) -> None:
        if news:
            await self.send(list(self.sockets), list(map(json.dumps, news)))

    async def send(self, sockets: Iterable[LiveConsumer], texts: list[str]) -> None:
        for count, socket in enumerate(sockets, start=1):
            for text in texts:
                await socket.send(text)
            await give_way(count)


class View(Feed):
    """Shows how its subject stands now. That is read and encoded once for each language."""

    @property
    def subject(self) -> UUID:
        """Its topic ends with this, as `duel.ID` does."""
        return UUID(self.topic.rpartition(".")[2])

    def render(self) -> Json | None:
        """In a thread. None sends everyone away."""
        raise NotImplementedError

    async def show(self, news: list[Json]) -> None:
        for language in {socket.language for socket in self.sockets} or {settings.LANGUAGE_CODE}:
            with override(language):
                shown = await in_thread(self.render)()
            if shown is None:
                for socket in list(self.sockets):
                    await socket.close()
                return
            frame = json.dumps(shown)
            readers = (socket for socket in self.sockets if socket.language == language)
            behind = [socket for socket in readers if self.sockets[socket] != frame]
            self.sockets.update(dict.fromkeys(behind, frame))
            await self.send(behind, [frame])


class Listener(LiveConsumer):
    """Anyone may open one, and hears whatever is published to its `topic`."""

    topic: str

    async def connect(self) -> None:
        await self.accept()
        self.feed = Feed.join(self.topic, self)


def has_any() -> bool:
    """Whether anybody has a live page open, through this process."""
    return bool(_feeds)


async def give_way(sockets_told: int) -> None:
    """They are told a few at a time, so that players' moves get through."""
    if sockets_told % SENDS_A_TURN == 0:
        await asyncio.sleep(TURN_SECONDS)


@cache
def _listen_in(loop: asyncio.AbstractEventLoop) -> None:
    def deliver(topic: str, message: Json) -> None:
        if topic in _feeds:
            loop.call_soon_threadsafe(_take, topic, message)

    topics.listen(deliver)


def _take(topic: str, message: Json) -> None:
    for feed in _feeds.get(topic, {}).values():
        feed.news.append(message)
        feed.is_due.set()
