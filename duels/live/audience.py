"""A duel's spectators in one process. All see the same thing, so it is read and encoded once."""

import asyncio
import json
import logging
from contextlib import suppress
from typing import ClassVar
from uuid import UUID

from channels.layers import get_channel_layer

from arcade.base.errors import NotFound
from arcade.base.live import LiveConsumer, broadcast, in_thread
from arcade.base.relay import PROCESS
from duels.actions.settling import change_notice, group_of
from duels.models import Duel
from duels.viewing import presence
from duels.viewing.snapshots import snapshot

logger = logging.getLogger(__name__)

FRAME_SECONDS = 0.15
RESYNC_SECONDS = 5
SENDS_A_TURN = 10


class Audience:
    by_duel: ClassVar[dict[UUID, "Audience"]] = {}

    def __init__(self, duel_id: UUID) -> None:
        self.duel_id = duel_id
        self.spectators: dict[LiveConsumer, str] = {}  # With the frame that each has last had.
        self.changed = asyncio.Event()
        self.counted = 0
        self.task = asyncio.create_task(self.run())

    @classmethod
    def admit(cls, duel_id: UUID, spectator: LiveConsumer) -> None:
        if duel_id not in cls.by_duel:
            cls.by_duel[duel_id] = cls(duel_id)
        cls.by_duel[duel_id].spectators[spectator] = ""
        cls.by_duel[duel_id].changed.set()

    @classmethod
    def dismiss(cls, duel_id: UUID, spectator: LiveConsumer) -> None:
        if audience := cls.by_duel.get(duel_id):
            audience.spectators.pop(spectator, None)
            audience.changed.set()

    async def run(self) -> None:
        listening = asyncio.create_task(self.listen())
        while self.spectators or self.counted:
            self.changed.clear()
            try:
                await self.show_frame()
            except Exception:
                logger.exception("Could not show duel %s to its spectators.", self.duel_id)
            await asyncio.sleep(FRAME_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.changed.wait(), RESYNC_SECONDS)
        del self.by_duel[self.duel_id]
        listening.cancel()

    async def listen(self) -> None:
        layer, group = get_channel_layer(), group_of(self.duel_id)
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
            broadcast(group_of(self.duel_id), change_notice())
        for place, (spectator, last_frame) in enumerate(list(self.spectators.items())):
            if spectator not in self.spectators or frame == last_frame:
                continue
            if frame is None:  # No longer public.
                await spectator.close()
                continue
            self.spectators[spectator] = frame
            await spectator.send(frame)
            if place % SENDS_A_TURN == 0:
                await asyncio.sleep(0.001)  # Lets a player's move through between spectators.

    def render(self, count: int) -> str | None:
        presence.count_spectators(self.duel_id, PROCESS, count)
        try:
            duel = Duel.objects.with_players().find(self.duel_id)
            return json.dumps({"type": "snapshot", **snapshot(duel, None)})
        except NotFound:
            return None
