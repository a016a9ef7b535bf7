"""Plays real duels against a site, over real sockets, at a person's pace."""

import asyncio
import json
import random
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle, islice
from ssl import SSLContext
from statistics import median, quantiles
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from arcade.base.types import Json
from duels.game.rules.board import Direction, slide

MOVES_A_SECOND = 4
ANSWER_SECONDS = 10
RECONNECT_SECONDS = 0.5
CORNER_HABIT = (Direction.DOWN, Direction.LEFT, Direction.RIGHT, Direction.UP)
HEAD_START = (Direction.DOWN, Direction.LEFT, Direction.DOWN, Direction.RIGHT)
LONGEST_HEAD_START = 256


class Refused(Exception):
    """The site said no to a new duel, and would say so again."""


class Failed(Exception):
    """The site answered a request with an error that may pass."""


@dataclass
class Tally:
    """Moves that are sent between `opens_at` and `closes_at` are timed."""

    opens_at: float = float("inf")
    closes_at: float = float("inf")
    pace: float = MOVES_A_SECOND  # Each player's moves a second.
    seconds: list[float] = field(default_factory=list)
    endings: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    # By duel: the round and direction of each move that the site answered.
    acknowledged: dict[str, list[tuple[int, Direction]]] = field(default_factory=dict)

    def note(self, sent_at: float) -> None:
        if self.opens_at <= sent_at < self.closes_at:
            self.seconds.append(time.monotonic() - sent_at)

    def summary(self) -> Json:
        enough = len(self.seconds) > 1
        return {
            "moves": len(self.seconds),
            "moves_a_second": round(len(self.seconds) / (self.closes_at - self.opens_at), 1),
            "median_ms": round(1000 * median(self.seconds), 2) if enough else None,
            "p99_ms": round(1000 * quantiles(self.seconds, n=100)[-1], 2) if enough else None,
            "duels": len(self.acknowledged),
            "endings": self.endings,
            "errors": dict(self.errors),
        }


class Pacer:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.next_move_at = time.monotonic()

    @property
    def has_time(self) -> bool:
        return time.monotonic() < self.tally.closes_at

    async def await_turn(self) -> bool:
        # Uneven, as people are. In step, players would either always collide or never.
        pause = random.uniform(0.5, 1.5) / self.tally.pace
        # A late answer is made up for, but a backlog of more than one move is dropped.
        self.next_move_at = max(self.next_move_at, time.monotonic() - pause) + pause
        await asyncio.sleep(self.next_move_at - time.monotonic())
        return self.has_time


class LoadPlayer(Pacer):
    """A guest who keeps a corner, plays one duel after another, and outlasts any outage."""

    def __init__(self, url: str, terms: Json, tally: Tally, tls: SSLContext) -> None:
        super().__init__(tally)
        self.url, self.terms = url, terms
        self.http = httpx.AsyncClient(base_url=url, verify=tls, timeout=ANSWER_SECONDS)
        self.duel: Json = {}
        self.starts_another = True

    async def post(self, path: str, body: Json) -> httpx.Response:
        if "csrftoken" not in self.http.cookies:
            (await self.http.get("/")).raise_for_status()
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"], "Origin": self.url}
        return await self.http.post(path, json=body, headers=headers)

    async def start_duel(self) -> None:
        response = await self.post("/api/v1/duels", self.terms)
        if response.is_client_error:
            raise Refused(response.json()["message"])
        self.duel = response.raise_for_status().json()
        self.tally.acknowledged[self.duel["id"]] = []

    async def get_under_way(self) -> None:
        """Skip to some point of the duel, so that duels end all through a short trial."""
        keys = list(islice(cycle(HEAD_START), random.randint(1, LONGEST_HEAD_START)))
        path = f"/api/v1/duels/{self.duel['id']}/moves"
        reply = await self.post(path, {"round": 0, "directions": keys})
        self.duel = reply.raise_for_status().json()

    @property
    def is_playing(self) -> bool:
        return self.duel["status"] == "active" and self.duel["you"]["status"] == "playing"

    def open_socket(self) -> connect:
        return connect(
            f"ws{self.url.removeprefix('http')}/ws/duels/{self.duel['id']}",
            origin=self.url,  # type: ignore[arg-type]
            additional_headers={"Cookie": f"sessionid={self.http.cookies['sessionid']}"},
            compression=None,
        )

    async def play(self) -> None:
        while self.has_time and (self.is_playing or self.starts_another):
            try:
                if not self.is_playing:
                    await self.start_duel()
                async with self.open_socket() as socket:
                    await self.hear(socket)
                    while self.is_playing and await self.await_turn():
                        await self.move(socket)
            except (OSError, WebSocketException, httpx.HTTPError, Failed, Refused) as error:
                self.tally.errors[type(error).__name__] += 1
                await asyncio.sleep(RECONNECT_SECONDS)

    def habit(self) -> tuple[Direction, ...]:
        return CORNER_HABIT

    async def move(self, socket: ClientConnection) -> None:
        cells, round_ = tuple(self.duel["you"]["cells"]), self.duel["you"]["round"]
        direction = next(way for way in self.habit() if slide(cells, way).cells != cells)
        sent_at = time.monotonic()
        await socket.send(json.dumps({"type": "move", "round": round_, "direction": direction}))
        while self.duel["you"]["round"] == round_:
            await self.hear(socket)
        self.tally.note(sent_at)
        self.tally.endings += not self.is_playing and sent_at >= self.tally.opens_at
        self.tally.acknowledged[self.duel["id"]].append((round_, direction))

    async def hear(self, socket: ClientConnection) -> None:
        async with asyncio.timeout(ANSWER_SECONDS):
            message = json.loads(await socket.recv())
        if message["type"] == "error":
            raise Failed(message["message"])
        self.duel = message

    async def leave(self) -> None:
        if self.is_playing:
            await self.post(f"/api/v1/duels/{self.duel['id']}/resign", {})
        await self.http.aclose()


async def seat_players(url: str, count: int, terms: Json, tally: Tally) -> list[LoadPlayer]:
    tls = httpx.create_ssl_context()  # Slow to make, so all share one.
    players = [LoadPlayer(url, terms, tally, tls) for _ in range(count)]
    for player in players:
        await player.start_duel()
    return players


async def play_for(players: list[Any], tally: Tally, seconds: float, warm_up: float = 3) -> None:
    tally.opens_at = time.monotonic() + warm_up
    tally.closes_at = tally.opens_at + seconds
    await asyncio.gather(*(player.play() for player in players))


async def run(url: str, count: int, seconds: float, terms: Json, tally: Tally) -> None:
    players = await seat_players(url, count, terms, tally)
    for player in players:
        await player.get_under_way()
    await play_for(players, tally, seconds)
    for player in players:
        await player.leave()
