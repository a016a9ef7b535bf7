"""200 new guests, who have the home page open, all tap Play within one second.

Run `python -m benchmarks.crowd`, and for the full set-up put `.ci/with-services` in front.
"""

import asyncio
import time
from statistics import median

import httpx

from arcade.operations import load
from benchmarks.site import throwaway_site

PLAYERS = 200
RUNS = 3


async def tap(player: load.LoadPlayer, delay: float, loads_page: bool) -> float:
    """Seconds from the tap until a first move has been answered over the socket."""
    await asyncio.sleep(delay)
    tapped_at = time.monotonic()
    await player.start_duel()
    if loads_page:
        (await player.http.get(f"/duels/{player.duel['id']}")).raise_for_status()
    async with player.open_socket() as socket:
        await player.hear(socket)
        await player.move(socket)
        return time.monotonic() - tapped_at


async def slowest_start(url: str, loads_page: bool) -> float:
    tally, tls = load.Tally(), httpx.create_ssl_context()
    players = [load.LoadPlayer(url, {}, tally, tls) for _ in range(PLAYERS)]
    for player in players:
        (await player.http.get("/")).raise_for_status()
    taps = (tap(each, n / PLAYERS, loads_page) for n, each in enumerate(players))
    waits = await asyncio.gather(*taps)
    for player in players:
        await player.http.aclose()
    await asyncio.sleep(2)  # For the engine to make its opening moves.
    return max(waits)


def main() -> None:
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        site.run("loadtest", "--players", 2, "--seconds", 1)  # Until the workers are up.
        for way, loads_page in (("by the API", False), ("by way of the duel's page", True)):
            slowest = [asyncio.run(slowest_start(site.url, loads_page)) for _ in range(RUNS)]
            print(f"       The slowest of each run: {[round(each, 2) for each in slowest]} s")
            print(f"The slowest of {PLAYERS} starts {way}: {median(slowest):.2f} s")


if __name__ == "__main__":
    main()
