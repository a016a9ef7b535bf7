"""The site under `loadtest`, beside its floor.

Run `.ci/with-services python -m benchmarks.load`.
"""

import asyncio
import json
from collections.abc import Callable

from arcade.operations import load
from benchmarks.filler import clone, settle_database
from benchmarks.floor import client as floor
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel
from duels.review.models import Review
from tests.site import wait_for

LIGHT_PLAYERS = 20
SECONDS = 20
P99_MS = 100
OLD_DUELS = 100_000
EVENTS_EACH = 50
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
    return not unverified.exists() and not Review.objects.exclude(coach_due_at=None).exists()


def add_old_duels() -> None:
    duel = Duel.objects.filter(verified=True).latest("seq")
    numbers = f"generate_series(1, {OLD_DUELS}) n"
    clone(duel, numbers, id="md5(n::text)::uuid")
    clone(
        duel.events.get(seat=0, round=0),
        f"{numbers}, generate_series(1, {EVENTS_EACH}) e",
        duel_id="md5(n::text)::uuid",
        seq="e",
        round="e / 2",
        seat="mod(e, 2)",
    )
    settle_database()


def main() -> None:
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site, floor.floor_beside(site) as floor_url:

        def on_floor(players: int) -> load.Json:
            return asyncio.run(floor.run(floor_url, players, SECONDS)).summary()

        def on_site(players: int) -> load.Json:
            done = site.run("loadtest", "--players", players, "--seconds", SECONDS, "--json")
            # The next trial must not pay for this one's verification and coaching.
            wait_for(is_idle, 600)
            return json.loads(done.stdout)

        on_site(2)
        floor_ms, empty_ms = (trial(LIGHT_PLAYERS)["median_ms"] for trial in (on_floor, on_site))
        targets.ratio("The median move, and the floor's", empty_ms, floor_ms, 2)

        floor_rate = capacity("floor", on_floor, 100)
        site_rate = capacity("site", on_site, round(floor_rate * 0.4 / load.MOVES_A_SECOND))
        share = site_rate / floor_rate
        rates = f"{site_rate:.0f}, and the floor's {floor_rate:.0f}: {share:.0%} (at least 50%)"
        targets.check(f"Moves a second with p99 under {P99_MS} ms: {rates}", share >= 0.5)

        add_old_duels()
        full_ms = on_site(LIGHT_PLAYERS)["median_ms"]
        targets.ratio(
            f"The median move among {OLD_DUELS:,} duels, and none", full_ms, empty_ms, 1.2
        )
    targets.exit()


if __name__ == "__main__":
    main()
