import asyncio
import random
import time

from django.urls import path
from django.utils.translation import override
from pydantic import ValidationError

from arcade.accounts.callers import caller_of_socket
from arcade.accounts.models import Player
from arcade.base.errors import InvalidChoice, NotFound, Refusal
from arcade.base.pages import Overloaded
from arcade.base.sockets.consumers import LiveConsumer, in_thread
from arcade.base.sockets.feeds import Feed
from arcade.base.sockets.topics import publish
from arcade.base.types import Json
from duels.actions.settling import LONGEST_RUN_AHEAD, change_notice, topic_of
from duels.errors import NotYourDuel
from duels.live import commits
from duels.live.spectators import Field, Spectators
from duels.models import Duel, DuelKind
from duels.schemas import MOST_DIRECTIONS, Move
from duels.storage.journal import Trail
from duels.viewing import presence
from duels.viewing.presence import Presence
from duels.viewing.secrecy import sight_of
from duels.viewing.snapshots import apart_from_time, snapshot

TRUSTED_SECONDS = 10


class Players(Feed):
    """Each sees another part of the duel, so each renders their own."""

    async def show(self, news: list[Json]) -> None:
        for socket in list(self.sockets) if news else ():
            await socket.catch_up(news)


class DuelSocket(LiveConsumer):
    player: Player | None = None
    seat: int | None = None
    has_friend = follows_field = False
    present = Presence()
    shown: Json | None = None

    async def connect(self) -> None:
        self.duel_id = self.scope["url_route"]["kwargs"]["duel_id"]
        self.trail = Trail(read_ahead=LONGEST_RUN_AHEAD)
        self.showing = asyncio.Lock()  # So that no snapshot is sent after a later one.
        try:
            await self.in_turn(self.identify)
        except Refusal:
            await self.close()
            return
        await self.accept()
        if self.seat is None:
            Spectators.join(topic_of(self.duel_id), self)
            return
        Players.join(topic_of(self.duel_id), self)
        async with self.showing:
            await self.resync()
        self.tell_friend()

    def identify(self) -> None:
        self.player = caller_of_socket(self.scope)
        # Or a crowd that came together would be checked together, for ever after.
        self.identified_at = time.monotonic() - random.uniform(0, TRUSTED_SECONDS)
        duel = Duel.objects.find(self.duel_id)
        self.seat = sight_of(duel, self.player).seat
        self.has_friend = self.seat is not None and duel.kind == DuelKind.INVITED
        self.heat_id = duel.heat_id

    async def check_caller(self) -> None:
        """A socket must not outlast a ban, a sign-out or a revoked token by more than a moment."""
        if time.monotonic() - self.identified_at > TRUSTED_SECONDS:
            if await self.in_turn(caller_of_socket, self.scope) != self.player:
                raise NotFound
            self.identified_at = time.monotonic()

    async def disconnect(self, code: int) -> None:
        if self.has_friend and self.seat is not None:
            async with self.showing:
                seat, self.seat = self.seat, None  # So that no late notice marks them present.
                await in_thread(presence.mark_away)(self.duel_id, seat)
            self.tell_friend()

    def tell_friend(self) -> None:
        if self.has_friend:
            publish(topic_of(self.duel_id), change_notice())

    async def on_move(self, content: Json) -> None:
        if self.seat is None:
            raise NotYourDuel
        try:
            order = Move.model_validate(content).order(self.duel_id, self.player)
        except ValidationError:
            raise InvalidChoice(
                "A move needs a whole `round`, and a `direction` (up, right, down or left) or "
                f"1 to {MOST_DIRECTIONS} `directions`."
            ) from None
        await self.check_caller()
        async with self.showing:
            await self.show(await commits.submit(order, self.render))

    def render(self, duel: Duel) -> Json:
        with override(self.language):  # A feed or a shared commit may be calling.
            return snapshot(duel, self.player, self.present, self.trail)

    async def on_field(self, content: Json) -> None:
        """From now on, a heat's player also hears how the others are doing."""
        if self.seat is None or self.heat_id is None:
            raise InvalidChoice("Only a heat's own players can follow its field.")
        if not self.follows_field:
            self.follows_field = True
            Field.join(f"heat.{self.heat_id}", self)

    async def on_ping(self, content: Json) -> None:
        """A player's heartbeat is answered with a snapshot, which makes up for any lost one."""
        if self.seat is None:
            await super().on_ping(content)
            return
        async with self.showing:
            self.shown = None
            await self.resync()

    async def catch_up(self, notices: list[Json]) -> None:
        async with self.showing:
            if self.seat is not None and any(self.would_show(each["rounds"]) for each in notices):
                await self.resync()

    def would_show(self, rounds: list[int] | None) -> bool:
        """Saves a query for the player's own move, and for moves beyond their horizon."""
        if rounds is None or self.shown is None or self.seat is None:
            return True
        you, opponent = self.shown["you"], self.shown["opponent"]
        if opponent is None:
            return rounds[0] > you["round"]
        is_playing = you["status"] == "playing" and not you["left"]
        is_level = is_playing and opponent["round"] >= you["round"]
        has_moved = rounds[1 - self.seat] > opponent["round"]
        return rounds[self.seat] > you["round"] or (has_moved and not is_level)

    async def resync(self) -> None:
        try:
            await self.check_caller()
            latest = await self.in_turn(self.read)
        except Overloaded:  # The next heartbeat makes up for it.
            return
        except Refusal:
            await self.close()
            return
        if not self.shown or apart_from_time(latest) != apart_from_time(self.shown):
            await self.show(latest)

    def read(self) -> Json:
        duel = Duel.objects.with_players().find(self.duel_id)
        if (seat := duel.seat_of(self.player)) is None:  # A guest who has since signed in.
            raise NotFound
        if self.has_friend:
            presence.mark_present(duel.id, seat)
        self.present = presence.of(duel)
        return self.render(duel)

    async def show(self, latest: Json) -> None:
        self.shown = latest
        await self.send_json({"type": "snapshot", **latest})


routes = [path("ws/duels/<uuid:duel_id>", DuelSocket.as_asgi())]
