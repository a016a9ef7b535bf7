"""A game night of 200 guests, who all join at once, and all make their last move in one second.

Each does as a page does: follows the night, takes its board in the countdown, follows the field,
and asks for its lesson. Someone else uses the analysis board all the while.

Run `python -m benchmarks.night`, and for the full set-up put `.ci/with-services` in front. For a
small server, give `--players 50`, and `--under` a command that runs the site on one core with its
memory capped.
"""

import argparse
import asyncio
import json
import random
import shlex
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil
from django.db import connection
from websockets.asyncio.client import ClientConnection, connect

from arcade.operations import load
from benchmarks import fair_play
from benchmarks.site import let_settle, throwaway_site
from benchmarks.targets import Targets
from duels.game.record.fair_play import MOVES_A_MESSAGE
from duels.game.rules import verse
from duels.models import Duel
from tests.site import Site

RUNS = 3
BOARD_DUE_SECONDS = 2.5  # As in view.js.
CALM_SECONDS = 3  # As in field.js.
FIRST_POLL_SECONDS, SLOWING, LONGEST_POLL_SECONDS = 0.3, 1.6, 5  # As in opinion.js.
TRIES, PAUSE_SECONDS = 4, (0.5, 2)  # As in api.js.
MESSAGE_SECONDS = 0.5  # Any quicker, and a run would be held.
WINDOW_SECONDS = 5


@dataclass
class Figures:
    joining: float = 0
    last_board: float = -float("inf")  # After the countdown's end.
    standings: float = 0
    lessons: float = 0
    frames: list[tuple[float, int]] = field(default_factory=list)  # One viewer's, with their sizes.
    megabytes: float = 0

    @property
    def bytes_a_second(self) -> float:
        """In the fullest few seconds."""
        windows = (
            [n for at, n in self.frames if 0 <= at - t < WINDOW_SECONDS] for t, _ in self.frames
        )
        return max(map(sum, windows)) / WINDOW_SECONDS


def whole_climb(duel_id: str) -> list[str]:
    seed, chooser = Duel.objects.get(pk=duel_id).seed, fair_play.follower_of(0.7)
    connection.close()  # This thread's.
    return [move.direction for move in fair_play.run(chooser(random.Random(), 8192), 8192, seed)]


class Night:
    def __init__(self, players: list[load.LoadPlayer], path: str) -> None:
        self.players, self.path, self.figures = players, path, Figures()
        self.all_in = asyncio.Barrier(len(players))
        self.all_but_done = asyncio.Barrier(len(players) + 1)
        self.thinking = asyncio.Semaphore(2)

    def follow(self, player: load.LoadPlayer) -> connect:
        cookie = {"Cookie": f"sessionid={player.http.cookies['sessionid']}"}
        return connect(
            f"ws{player.url.removeprefix('http')}/ws{self.path}", additional_headers=cookie
        )

    async def join(self, number: int, player: load.LoadPlayer) -> None:
        for _ in range(TRIES):
            reply = await player.post(f"/api/v1{self.path}/join", {"name": f"Guest {number}"})
            if reply.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                break
            await asyncio.sleep(random.uniform(*PAUSE_SECONDS))
        reply.raise_for_status()

    async def watch_to_the_end(self) -> None:
        async with self.follow(self.players[-1]) as socket:
            while json.loads(frame := await socket.recv())["phase"] != "over":
                self.figures.frames.append((time.monotonic(), len(frame)))

    async def play(self, player: load.LoadPlayer) -> None:
        async with self.follow(player) as room:
            while not (scene := json.loads(await room.recv()))["heat"]:
                pass
            starts_at = datetime.fromisoformat(scene["starts_at"]).timestamp()
            due = starts_at - random.uniform(BOARD_DUE_SECONDS, scene["lead_ms"] / 1000)
            with suppress(TimeoutError):
                async with asyncio.timeout(due - time.time()):
                    while await room.recv():
                        pass
            player.duel = (
                (await player.post(f"/api/v1{self.path}/play", {})).raise_for_status().json()
            )
        (await player.http.get(f"/duels/{player.duel['id']}")).raise_for_status()
        async with player.open_socket() as socket:
            await socket.recv()
            self.figures.last_board = max(self.figures.last_board, time.time() - starts_at)
            await socket.send(json.dumps({"type": "field"}))
            await self.all_in.wait()
            await asyncio.sleep(starts_at - time.time())
            await self.climb(player, socket)
        await self.ask_for_lesson(player)

    async def climb(self, player: load.LoadPlayer, socket: ClientConnection) -> None:
        async def move(round_: int, ways: list[str]) -> None:
            await socket.send(json.dumps({"type": "move", "round": round_, "directions": ways}))

        async with self.thinking:
            *most, last = await asyncio.to_thread(whole_climb, player.duel["id"])
        for first in range(0, len(most), MOVES_A_MESSAGE):
            await move(first, most[first : first + MOVES_A_MESSAGE])
            while json.loads(await socket.recv()).get("you", {}).get("round", 0) <= first:
                pass
            await asyncio.sleep(MESSAGE_SECONDS)
        await self.all_but_done.wait()
        await asyncio.sleep(random.random())
        await move(len(most), [last])
        is_verified = is_busy = was_busy = False
        while is_busy or not is_verified:
            heard = json.loads(await socket.recv())
            is_verified |= bool(heard.get("verified"))
            is_busy = heard.get("is_busy", is_busy)
            was_busy |= is_busy
        await asyncio.sleep(was_busy * CALM_SECONDS * random.uniform(1, 2))

    async def ask_for_lesson(self, player: load.LoadPlayer) -> None:
        api, wait = f"/api/v1/duels/{player.duel['id']}", FIRST_POLL_SECONDS
        await player.post("/api/v1/results/seen", {"duels": [player.duel["id"]]})
        await player.http.get(f"{api}/achievements")
        while not (await player.http.get(f"{api}/coach")).json().get("ready"):  # Or a 503.
            await asyncio.sleep(wait)
            wait = min(SLOWING * wait, LONGEST_POLL_SECONDS)

    async def hold(self) -> None:
        figures, maker, began = self.figures, self.players[0], time.monotonic()
        await asyncio.gather(*map(self.join, range(len(self.players)), self.players))
        figures.joining = time.monotonic() - began
        async with asyncio.TaskGroup() as pages:
            watching = pages.create_task(self.watch_to_the_end())
            for player in self.players:
                pages.create_task(self.play(player))
            await asyncio.sleep(3)
            (await maker.post(f"/api/v1{self.path}/start", {})).raise_for_status()
            await self.all_but_done.wait()
            last_move_at = time.monotonic() + 1
            await watching
            figures.standings = time.monotonic() - last_move_at
        figures.lessons = time.monotonic() - last_move_at
        podium = (await maker.http.get(f"/api/v1{self.path}?all=true")).json()["players"]
        assert sum(player["points"] > 0 for player in podium) == len(self.players)


async def weigh(site: Site, figures: Figures) -> None:
    """All of its processes, with the pages that they share counted once."""
    while True:
        await asyncio.sleep(5)
        with suppress(psutil.NoSuchProcess):
            held = sum(each.memory_full_info().pss for each in site.every_process()) / 2**20
            figures.megabytes = max(figures.megabytes, held)


async def analyse(site: Site) -> None:
    """A visitor asks about a new position each second."""
    async with httpx.AsyncClient(base_url=site.url, timeout=60) as http:
        while True:
            cells = (0, *random.choices([0, 2, 4, 8, 16, 32, 64, 128, 256], k=14), 512)
            asked = {"board": verse.write_code(cells)}
            (await http.get("/api/v1/analysis", params=asked)).raise_for_status()
            await asyncio.sleep(1)


async def trial(site: Site, count: int) -> Figures:
    tally, tls = load.Tally(opens_at=time.monotonic(), pace=1), httpx.create_ssl_context()
    players = [load.LoadPlayer(site.url, {}, tally, tls) for _ in range(count)]
    made = await players[0].post("/api/v1/nights", {"heats": 1, "goal": 8192})
    night = Night(players, f"/nights/{made.raise_for_status().json()['id']}")
    for player in players:
        (await player.http.get(night.path)).raise_for_status()
    async with asyncio.TaskGroup() as tasks:
        meanwhile = list(map(tasks.create_task, (weigh(site, night.figures), analyse(site))))
        await night.hold()
        for task in meanwhile:
            task.cancel()
    for player in players:
        await player.http.aclose()
    return night.figures


def main() -> None:
    parser, targets, runs = argparse.ArgumentParser(), Targets(), []
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--under", type=shlex.split, default=[])
    options = parser.parse_args()
    with (
        TemporaryDirectory() as nothing_compiled,  # As on a new server.
        throwaway_site(
            options.under, ARCADE_RATE_LIMITS="off", NUMBA_CACHE_DIR=nothing_compiled
        ) as site,
    ):
        site.run("loadtest", "--players", 2, "--seconds", 1)  # So that the engine is at work too.
        for _ in range(RUNS):
            runs.append(asyncio.run(trial(site, options.players)))
            let_settle()
    for name, words, most in (
        ("joining", "Seconds for all to join", 5),
        ("last_board", "Seconds from the countdown's end to the last board", 3),
        ("bytes_a_second", "Bytes a second to a viewer", 5000),
        ("standings", "Seconds from the last move to the standings", 10),
        ("lessons", "Seconds to the last lesson", None),
        ("megabytes", "The most MB that the site held", None),
    ):
        each = [round(getattr(run, name), 1) for run in runs]
        line = f"{words}: {median(each)}, of {each}" + (f" (at most {most})" if most else "")
        targets.check(line, not most or median(each) <= most)
    targets.exit()


if __name__ == "__main__":
    main()
