"""A game night's heat for 200 guests, who all make their last move in the same second.

Each plays as the engine's `harder` level, but for a few random first moves, follows the field, and
asks for their lesson, as a page does. Run `python -m benchmarks.night`, and for the full set-up put
`.ci/with-services` in front.
"""

import asyncio
import json
import random
import time
from statistics import median

import httpx
from websockets.asyncio.client import connect

from arcade.operations import load
from benchmarks.site import let_settle, throwaway_site
from benchmarks.targets import Targets
from duels.game.minds import engine
from duels.game.rules import spawns
from duels.game.rules.board import Direction, legal_moves, play
from duels.models import Duel

PLAYERS = 200
RUNS = 3
CALM_SECONDS = 3  # As in field.js.
FIRST_POLL_SECONDS, SLOWING, LONGEST_POLL_SECONDS = 0.3, 1.6, 5  # As in opinion.js.
RANDOM_MOVES = 4  # On one seed, players with one habit would all be the same player.


def whole_climb(duel_id: str) -> list[Direction]:
    duel = Duel.objects.get(pk=duel_id)
    board, directions = duel.format.starting_board(duel.seed), []
    while duel.format.status_of(board) == "playing":
        way = engine.choose(board, "harder", duel.rules)
        if board.round < RANDOM_MOVES:
            way = random.choice([way, *(each for each in legal_moves(board.cells) if each != "up")])
        board, _ = play(board, way, spawns.after_move(duel.seed, board.round))
        directions.append(way)
    return directions


async def hold_night(players: list[load.LoadPlayer]) -> float:
    """Gives the seconds from their last moves to the standings."""
    maker = players[0]
    night = (
        (await maker.post("/api/v1/nights", {"heats": 1, "goal": 8192})).raise_for_status().json()
    )
    path = f"/nights/{night['id']}"
    all_but_done = asyncio.Barrier(len(players) + 1)
    entering = asyncio.Semaphore(8)

    async def watch_until(phase: str) -> str:
        async with connect(f"ws{maker.url.removeprefix('http')}/ws{path}") as socket:
            while f'"phase": "{phase}"' not in (scene := str(await socket.recv())):
                pass
        return scene

    async def enter(player: load.LoadPlayer) -> None:
        async with entering:
            player.duel = (await player.post(f"/api/v1{path}/play", {})).raise_for_status().json()

    async def climb(player: load.LoadPlayer) -> None:
        api = f"/api/v1/duels/{player.duel['id']}"
        async with entering:
            *most, last = await asyncio.to_thread(whole_climb, player.duel["id"])
            (await player.post(f"{api}/moves", {"round": 0, "directions": most})).raise_for_status()
        async with player.open_socket() as socket:
            await socket.send(json.dumps({"type": "field"}))
            await all_but_done.wait()
            await asyncio.sleep(random.random())
            await socket.send(json.dumps({"type": "move", "round": len(most), "direction": last}))
            is_verified = is_busy = was_busy = False
            while is_busy or not is_verified:
                heard = json.loads(await socket.recv())
                is_verified |= bool(heard.get("verified"))
                is_busy = heard.get("is_busy", is_busy)
                was_busy |= is_busy
            await asyncio.sleep(was_busy * CALM_SECONDS * random.uniform(1, 2))
            await player.post("/api/v1/results/seen", {"duels": [player.duel["id"]]})
            await player.http.get(f"{api}/achievements")
            wait = FIRST_POLL_SECONDS
            while not (await player.http.get(f"{api}/coach")).json()["ready"]:
                await asyncio.sleep(wait)
                wait = min(SLOWING * wait, LONGEST_POLL_SECONDS)

    for number, player in enumerate(players):
        (await player.post(f"/api/v1{path}/join", {"name": f"Guest {number}"})).raise_for_status()
    (await maker.post(f"/api/v1{path}/start", {})).raise_for_status()
    await watch_until("heat")
    await asyncio.gather(*map(enter, players))
    async with asyncio.TaskGroup() as pages:
        for player in players:
            pages.create_task(climb(player))
        await all_but_done.wait()
        last_move_at = time.monotonic() + 1
        podium = json.loads(await watch_until("over"))
        taken = time.monotonic() - last_move_at
    print(f"       The last lesson came after {time.monotonic() - last_move_at:.0f} s.")
    assert sum(player["points"] > 0 for player in podium["players"]) == PLAYERS
    return taken


async def trial(url: str) -> float:
    tally, tls = load.Tally(opens_at=time.monotonic(), pace=1), httpx.create_ssl_context()
    players = [load.LoadPlayer(url, {}, tally, tls) for _ in range(PLAYERS)]
    seconds = await hold_night(players)
    for player in players:
        await player.http.aclose()
    print(f"       {seconds:.1f} s", flush=True)
    return seconds


def main() -> None:
    targets, waits = Targets(), []
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        for _ in range(RUNS):
            waits.append(asyncio.run(trial(site.url)))
            let_settle()
    wait = median(waits)
    targets.check(f"Standings after the last move: {wait:.1f} s (at most 10)", wait <= 10)
    targets.exit()


if __name__ == "__main__":
    main()
