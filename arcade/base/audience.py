"""Those in one process who watch the same thing. It is read and encoded once for them all."""

import asyncio
import logging
from contextlib import suppress
from typing import ClassVar
from uuid import UUID

from channels.layers import get_channel_layer

from arcade.base.live import LiveConsumer, in_thread

logger = logging.getLogger(__name__)

SENDS_A_TURN = 10


class Audience:
    """It looks again when its group is told anything, and otherwise now and then."""

    FRAME_SECONDS: ClassVar[float]
    RESYNC_SECONDS: ClassVar[float]
    by_group: ClassVar[dict[str, "Audience"]] = {}

    def __init__(self, subject: UUID) -> None:
        self.subject, self.group = subject, self.group_of(subject)
        self.spectators: dict[LiveConsumer, str] = {}  # With the frame that each has last had.
        self.changed = asyncio.Event()
        self.counted = 0
        self.task = asyncio.create_task(self.run())

    @staticmethod
    def group_of(subject: UUID, /) -> str:
        raise NotImplementedError

    def render(self, count: int) -> str | None:
        """In a thread. None sends everyone away."""
        raise NotImplementedError

    def recounted(self) -> None:
        pass

    @classmethod
    def admit(cls, subject: UUID, spectator: LiveConsumer) -> None:
        if (group := cls.group_of(subject)) not in cls.by_group:
            cls.by_group[group] = cls(subject)
        cls.by_group[group].spectators[spectator] = ""
        cls.by_group[group].changed.set()

    @classmethod
    def dismiss(cls, subject: UUID, spectator: LiveConsumer) -> None:
        if audience := cls.by_group.get(cls.group_of(subject)):
            audience.spectators.pop(spectator, None)
            audience.changed.set()

    async def run(self) -> None:
        listening = asyncio.create_task(self.listen())
        while self.spectators or self.counted:
            self.changed.clear()
            try:
                await self.show_frame()
            except Exception:
                logger.exception("Could not show %s to its spectators.", self.group)
            await asyncio.sleep(self.FRAME_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.changed.wait(), self.RESYNC_SECONDS)
        del self.by_group[self.group]
        listening.cancel()

    async def listen(self) -> None:
        layer, group = get_channel_layer(), self.group
        channel = await layer.new_channel()
        await layer.group_add(group, channel)
        try:
            self.changed.set()  # In case something happened before the subscription began.
            while True:
                await layer.receive(channel)
                self.changed.set()
        finally:
            await layer.group_discard(group, channel)

    async def show_frame(self) -> None:
        count = len(self.spectators)
        frame = await in_thread(self.render)(count)
        if count != self.counted:
            self.counted = count
            self.recounted()
        for place, (spectator, last_frame) in enumerate(list(self.spectators.items())):
            if spectator not in self.spectators or frame == last_frame:
                continue
            if frame is None:
                await spectator.close()
                continue
            self.spectators[spectator] = frame
            await spectator.send(frame)
            if place % SENDS_A_TURN == 0:
                await asyncio.sleep(0.001)  # Lets a player's move through between spectators.
