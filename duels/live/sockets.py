import asyncio
import random
import time
from contextlib import suppress
from typing import Any
from uuid import UUID

import orjson
from django.db import DatabaseError
from django.urls import path
from pydantic import ValidationError

from arcade.accounts.callers import caller_of, requests_of_sockets
from arcade.accounts.models import Player
from arcade.base.errors import NotFound, Refusal
from arcade.base.live import LiveConsumer, broadcast, in_thread
from arcade.base.types import Json
from duels.actions.settling import LONGEST_RUN_AHEAD, change_notice, group_of
from duels.errors import InvalidChoice, NotYourDuel
from duels.live import arrivals, commits
from duels.live.arrivals import Arrival
from duels.live.audience import Spectators
from duels.models import Duel, Seat
from duels.schemas import MOST_DIRECTIONS, Move
from duels.storage.journal import Trail
from duels.storage.reading import find_for, seat_known
from duels.viewing import presence
from duels.viewing.presence import Presence
from duels.viewing.secrecy import sight_of
from duels.viewing.snapshots import apart_from_time, snapshot

TRUSTED_SECONDS = 10
CHECK_AHEAD_SECONDS = 2


class DuelSocket(LiveConsumer):
    """A player's socket renders their own view. A spectator's is fed by `Spectators`."""

    duel_id: UUID
    player: Player | None = None
    seat: int | None = None
    has_friend = False
    has_second_tab = False
    present = Presence()
    seating: list[Seat] | None = None
    shown: Json | None = None
    checking: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self.duel_id = self.scope["url_route"]["kwargs"]["duel_id"]
        self.trail = Trail(read_ahead=LONGEST_RUN_AHEAD)
        # Before the duel is read, so that no change falls between the two.
        await self.channel_layer.group_add(group_of(self.duel_id), self.channel_name)
        try:
            first = await arrivals.admit(Arrival(self.scope, self.duel_id, self.identify))
        except Refusal:
            await self.close()
            return
        await self.accept()
        if first is None:
            await self.channel_layer.group_discard(group_of(self.duel_id), self.channel_name)
            Spectators.admit(self.duel_id, self)
            return
        await self.show(first)
        await self.greet_other_tabs()
        await self.tell_friend()

    def identify(self, duel: Duel, player: Player | None) -> Json | None:
        """A player's first snapshot, or None for a spectator."""
        self.player = player
        # Or a crowd that came together would be checked together, for ever after.
        self.identified_at = time.monotonic() - random.uniform(0, TRUSTED_SECONDS / 2)
        self.seat = sight_of(duel, self.player).seat
        self.has_friend = self.seat is not None and not duel.machine
        return None if self.seat is None else self.look_at(seat_known(player, duel))

    def is_due_a_check(self, within: float = 0) -> bool:
        """A socket must not outlast a ban, a sign-out or a revoked token by more than a moment."""
        return time.monotonic() - self.identified_at > TRUSTED_SECONDS - within

    def check_caller(self) -> None:
        [request] = requests_of_sockets([self.scope])
        if caller_of(request) != self.player:
            raise NotFound
        self.identified_at = time.monotonic()

    async def check_ahead(self) -> None:
        """So that no move waits for a check. If this one fails, `check_caller` will say why."""
        with suppress(DatabaseError):
            if await arrivals.is_still(self.scope, self.player):
                self.identified_at = time.monotonic()
        self.checking = None

    async def disconnect(self, code: int) -> None:
        Spectators.dismiss(self.duel_id, self)
        await self.channel_layer.group_discard(group_of(self.duel_id), self.channel_name)
        if self.has_friend and self.seat is not None:
            await in_thread(presence.mark_away)(self.duel_id, self.seat)
            await self.tell_friend()

    async def greet_other_tabs(self, is_reply: bool = False) -> None:
        greeting = {"type": "tab.greeted", "sender": self.channel_name, "is_reply": is_reply}
        broadcast(group_of(self.duel_id), greeting)

    async def tab_greeted(self, message: dict[str, Any]) -> None:
        if self.seat is None or message["sender"] == self.channel_name:
            return
        self.has_second_tab = True
        if message["is_reply"]:
            await self.resync()  # That tab may have moved unannounced until it heard of this one.
        else:
            await self.greet_other_tabs(is_reply=True)

    async def tell_friend(self) -> None:
        if self.has_friend:
            broadcast(group_of(self.duel_id), change_notice())

    async def on_move(self, content: Json) -> None:
        if self.seat is None:
            raise NotYourDuel
        try:
            move = Move.model_validate(content)
        except ValidationError:
            raise InvalidChoice(
                "A move needs a whole `round`, and a `direction` (up, right, down or left) or "
                f"1 to {MOST_DIRECTIONS} `directions`."
            ) from None
        if self.is_due_a_check():
            await in_thread(self.check_caller)()
        # Most duels have no other listener, and an announcement is a trip to Redis and back.
        is_alone = not (self.has_friend or self.has_second_tab or self.present.watching)
        order = move.order(self.duel_id, self.player, unwatched=is_alone, seating=self.seating)
        await self.show(await commits.submit(order, self.render))
        if self.is_due_a_check(within=CHECK_AHEAD_SECONDS) and not self.checking:
            self.checking = asyncio.create_task(self.check_ahead())

    def render(self, duel: Duel) -> Json:
        return snapshot(duel, self.player, self.present, self.trail)

    async def on_ping(self, content: Json) -> None:
        """A player's heartbeat is answered with a snapshot, which makes up for any lost one."""
        if self.seat is None:
            await super().on_ping(content)
        else:
            self.shown = None
            await self.resync()

    async def duel_changed(self, message: dict[str, Any]) -> None:
        if self.seat is not None and (not message["rounds"] or self.would_show(message["rounds"])):
            await self.resync()

    def would_show(self, rounds: list[int]) -> bool:
        """Saves a query for the player's own move, and for moves beyond their horizon."""
        if self.shown is None or self.seat is None:
            return True
        you, opponent = self.shown["you"], self.shown["opponent"]
        is_playing = you["status"] == "playing" and not you["left"]
        is_level = is_playing and opponent["round"] >= you["round"]
        has_moved = rounds[1 - self.seat] > opponent["round"]
        return rounds[self.seat] > you["round"] or (has_moved and not is_level)

    async def resync(self) -> None:
        try:
            latest = await in_thread(self.read)()
        except Refusal:
            await self.close()
            return
        if not self.shown or apart_from_time(latest) != apart_from_time(self.shown):
            await self.show(latest)

    def read(self) -> Json:
        if self.is_due_a_check():
            self.check_caller()
        return self.look_at(find_for(self.player, self.duel_id))

    def look_at(self, duel: Duel) -> Json:
        if (seat := duel.seat_of(self.player)) is None:  # A guest who has since signed in.
            raise NotFound
        if self.has_friend:
            presence.mark_present(duel.id, seat)
        self.present = presence.of(duel)
        self.seating = duel.seating if duel.match.seats[1].source else None
        return self.render(duel)

    async def show(self, latest: Json) -> None:
        self.shown = latest
        await self.send(orjson.dumps({"type": "snapshot", **latest}).decode())


routes = [path("ws/duels/<uuid:duel_id>", DuelSocket.as_asgi())]
