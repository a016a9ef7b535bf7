"""A game night's heat for 200 guests, from their start together to the podium.

Run `python -m benchmarks.night`, and for the full set-up put `.ci/with-services` in front.
"""

import asyncio
import json
import random
import time
from statistics import median

import httpx
from websockets.asyncio.client import connect

from arcade.base.types import Json
from arcade.operations import load
from benchmarks.site import let_settle, throwaway_site
from duels.game.rules.board import Direction

PLAYERS, PACE = 200, 2
RUNS = 3
SPREAD_SECONDS = 0.6  # As the night's page spreads its players.


class Entrant(load.LoadPlayer):
    """On one seed, players with one habit would all be the same player."""

    def habit(self) -> tuple[Direction, ...]:
        down, left, right, up = load.CORNER_HABIT
        return (down, left, right, up) if random.random() < 0.8 else (left, down, right, up)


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


async def hold_night(url: str) -> Json:
    tally, tls = load.Tally(opens_at=time.monotonic(), pace=PACE), httpx.create_ssl_context()
    players = [Entrant(url, {}, tally, tls) for _ in range(PLAYERS)]
    for player in players:
        player.starts_another = False
        (await player.http.get("/")).raise_for_status()
    await game_night(players)
    tally.closes_at = time.monotonic()
    for player in players:
        await player.http.aclose()
    print(f"       {tally.summary()}", flush=True)
    assert not tally.errors
    return tally.summary()


def main() -> None:
    nights = []
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        for _ in range(RUNS):
            nights.append(asyncio.run(hold_night(site.url)))
            let_settle()
    for figure in ("median_ms", "p99_ms"):
        print(f"A move's {figure}: {median(night[figure] for night in nights)}")


if __name__ == "__main__":
    main()
