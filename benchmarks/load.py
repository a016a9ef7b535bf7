"""A full night's load under `loadtest`, and a lone move beside its floor.

Run `python -m benchmarks.load`, and for the full set-up put `.ci/with-services` in front.
"""

import asyncio
import json
from statistics import median

from arcade.base.types import Json
from arcade.operations.load import MOVES_A_SECOND
from benchmarks.floor import client as floor
from benchmarks.site import let_settle, throwaway_site
from benchmarks.targets import Targets
from tests.site import Site

RUNS = 3
PLAYERS, PACE, SECONDS = 200, 2, 12
LONE_SECONDS = 6


def on_site(site: Site, players: int, seconds: int, pace: int = MOVES_A_SECOND) -> Json:
    done = site.run(
        "loadtest", "--players", players, "--seconds", seconds, "--pace", pace, "--json"
    )
    let_settle()
    print(f"       {players} players: {done.stdout.strip()}", flush=True)
    return json.loads(done.stdout)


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
        print(f"       The median move: {median(each['median_ms'] for each in trials)} ms")
        p99 = median(each["p99_ms"] for each in trials)
        targets.most(f"The p99 of {PLAYERS} players at {PACE} moves a second, in ms", p99, 150)
        targets.most("Errors", sum(sum(each["errors"].values()) for each in trials), 0)
    targets.exit()


if __name__ == "__main__":
    main()
