"""A full night's load, as `loadtest` makes it, and a lone move beside its floor.

Run `python -m benchmarks.load`, and for the full set-up put `.ci/with-services` in front.
"""

import asyncio
import time
from statistics import median

import psutil

from arcade.base.types import Json
from arcade.operations import load
from benchmarks.floor import client as floor
from benchmarks.site import let_settle, processor_seconds, throwaway_site
from benchmarks.targets import Targets
from tests.site import Site

RUNS = 3
PLAYERS, PACE, SECONDS = 200, 2, 12
LONE_SECONDS = 6
TERMS = {"opponent": "engine", "level": "normal"}


async def web_seconds_while_timed(site: Site, tally: load.Tally) -> float:
    web = [psutil.Process(site.processes["web"].pid)]
    while time.monotonic() < tally.opens_at:
        await asyncio.sleep(0.01)
    before = processor_seconds(web)
    await asyncio.sleep(tally.closes_at - time.monotonic())
    return processor_seconds(web) - before


def on_site(site: Site, players: int, seconds: int, pace: int = load.MOVES_A_SECOND) -> Json:
    async def trial() -> Json:
        tally = load.Tally(pace=pace)
        _, spent = await asyncio.gather(
            load.run(site.url, players, seconds, TERMS, tally), web_seconds_while_timed(site, tally)
        )
        return tally.summary() | {"web_ms": round(1000 * spent / len(tally.seconds), 2)}

    figures = asyncio.run(trial())
    let_settle()
    print(f"       {players} players: {figures}", flush=True)
    return figures


def main() -> None:
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        on_site(site, 10, 2)
        with floor.floor_beside(site) as url:
            lone = [
                (
                    on_site(site, 1, LONE_SECONDS)["median_ms"],
                    asyncio.run(floor.run(url, 1, LONE_SECONDS)).summary()["median_ms"],
                )
                for _ in range(RUNS)
            ]
        site_ms, floor_ms = map(median, zip(*lone, strict=True))
        targets.ratio("A lone player's move, and the floor's", site_ms, floor_ms, 2)

        trials = [on_site(site, PLAYERS, SECONDS, PACE) for _ in range(RUNS)]
        usual, p99, cost = (
            median(each[name] for each in trials) for name in ("median_ms", "p99_ms", "web_ms")
        )
        print(f"       The median move: {usual} ms")
        targets.most(f"The p99 of {PLAYERS} players at {PACE} moves a second, in ms", p99, 150)
        targets.check(f"The web process's time for each move: {cost} ms (at most 1)", cost <= 1)
        targets.most("Errors", sum(sum(each["errors"].values()) for each in trials), 0)
    targets.exit()


if __name__ == "__main__":
    main()
