"""A game night's heat for 150 guests, beside 150 unrelated Summits.

Run `python -m benchmarks.night`, and for the full set-up put `.ci/with-services` in front.
"""

import asyncio
import json
import random
import time
from collections.abc import Callable, Coroutine
from statistics import median
from typing import Any

import httpx
from websockets.asyncio.client import connect

from arcade.operations import load
from benchmarks.site import let_settle, throwaway_site
from benchmarks.targets import Targets
from duels.game.rules.board import Direction

PLAYERS = 150
RUNS = 3
SPREAD_SECONDS = 0.6  # As the night's page spreads its players.

Evening = Callable[[list[load.LoadPlayer]], Coroutine[Any, Any, None]]


class Entrant(load.LoadPlayer):
    """On one seed, players with one habit would all be the same player."""

    def habit(self) -> tuple[Direction, ...]:
        down, left, right, up = load.CORNER_HABIT
        return (down, left, right, up) if random.random() < 0.8 else (left, down, right, up)


async def unrelated_duels(players: list[load.LoadPlayer]) -> None:
    async def play(player: load.LoadPlayer) -> None:
        await asyncio.sleep(random.uniform(0, SPREAD_SECONDS))
        await player.start_duel()
        await player.play()

    await asyncio.gather(*map(play, players))


async def game_night(players: list[load.LoadPlayer]) -> None:
    night = (await players[0].post("/api/v1/nights", {"heats": 1})).raise_for_status().json()
    path = f"/nights/{night['id']}"

    async def watch_until(player: load.LoadPlayer, phase: str) -> str:
        async with connect(f"ws{player.url.removeprefix('http')}/ws{path}") as socket:
            # Not parsed, since the clients share the server's cores.
            while f'"phase": "{phase}"' not in (scene := str(await socket.recv())):
                pass
        return scene

    async def attend(player: load.LoadPlayer) -> str:
        await watch_until(player, "heat")
        await asyncio.sleep(random.uniform(0, SPREAD_SECONDS))
        player.duel = (await player.post(f"/api/v1{path}/play", {})).raise_for_status().json()
        player.tally.acknowledged[player.duel["id"]] = []
        await player.play()
        (await player.http.get(path)).raise_for_status()
        return await watch_until(player, "over")

    for number, player in enumerate(players):
        (await player.post(f"/api/v1{path}/join", {"name": f"Guest {number}"})).raise_for_status()
    (await players[0].post(f"/api/v1{path}/start", {})).raise_for_status()
    podium = json.loads((await asyncio.gather(*map(attend, players)))[0])
    assert sum(player["points"] > 0 for player in podium["players"]) == PLAYERS


async def p99_of(evening: Evening, url: str) -> float:
    tally, tls = load.Tally(opens_at=time.monotonic()), httpx.create_ssl_context()
    terms = {"format": "summit", "level": "hard"}
    players = [Entrant(url, terms, tally, tls) for _ in range(PLAYERS)]
    for player in players:
        player.starts_another = False
        (await player.http.get("/")).raise_for_status()
    await evening(players)
    tally.closes_at = time.monotonic()
    for player in players:
        await player.http.aclose()
    print(f"       {evening.__name__}: {tally.summary()}", flush=True)
    assert not tally.errors
    return tally.summary()["p99_ms"]


def main() -> None:
    targets = Targets()
    p99s: dict[Evening, list[float]] = {game_night: [], unrelated_duels: []}
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        for _ in range(RUNS):
            for evening, figures in p99s.items():
                figures.append(asyncio.run(p99_of(evening, site.url)))
                let_settle()
    at_night, apart = map(median, p99s.values())
    targets.ratio("A move's p99 at a night, and in unrelated duels", at_night, apart, 2)
    targets.exit()


if __name__ == "__main__":
    main()
