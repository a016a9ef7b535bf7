"""The site under `loadtest`, beside its floor.

Run `.ci/with-services python -m benchmarks.load`.
"""

import asyncio
import json
from collections.abc import Callable
from functools import partial

from arcade.operations import load
from benchmarks.floor import client as floor
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel
from duels.review.models import Study
from tests.site import Site, wait_for

LIGHT_PLAYERS = 20
SECONDS = 20
P99_MS = 100
Trial = Callable[[int], load.Json]


def capacity(name: str, trial: Trial, players: int) -> float:
    """Add players until the p99 passes its limit twice running. Gives the best rate within it."""
    best, misses = 0.0, 0
    while misses < 2:
        figures = trial(players)
        print(f"       {name}, {players} players: {figures}", flush=True)
        if figures["p99_ms"] < P99_MS and not figures["errors"]:
            best, misses = max(best, figures["moves_a_second"]), 0
        else:
            misses += 1
        players = round(players * 1.12)
    return best


def is_idle() -> bool:
    unverified = Duel.objects.filter(verified=None)
    return not unverified.exists() and not Study.objects.exclude(coach_due_at=None).exists()


def on_site(site: Site, players: int, seconds: int = SECONDS) -> load.Json:
    done = site.run("loadtest", "--players", players, "--seconds", seconds, "--json")
    wait_for(is_idle, 600)  # The next trial must not pay for this one's verification and coaching.
    return json.loads(done.stdout)


def main() -> None:
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site, floor.floor_beside(site) as floor_url:

        def on_floor(players: int) -> load.Json:
            return asyncio.run(floor.run(floor_url, players, SECONDS)).summary()

        on_site(site, 2)
        floor_ms = on_floor(LIGHT_PLAYERS)["median_ms"]
        site_ms = on_site(site, LIGHT_PLAYERS)["median_ms"]
        targets.ratio("The median move, and the floor's", site_ms, floor_ms, 2)

        floor_rate = capacity("floor", on_floor, 100)
        fewest = round(floor_rate * 0.4 / load.MOVES_A_SECOND)
        site_rate = capacity("site", partial(on_site, site), fewest)
        share = site_rate / floor_rate
        rates = f"{site_rate:.0f}, and the floor's {floor_rate:.0f}: {share:.0%} (at least 50%)"
        targets.check(f"Moves a second with p99 under {P99_MS} ms: {rates}", share >= 0.5)
    targets.exit()


if __name__ == "__main__":
    main()
