"""The site under `loadtest`, beside its floor.

Run `python -m benchmarks.load`, and for the full set-up put `.ci/with-services` in front.
"""

import json
from collections.abc import Callable
from functools import partial
from statistics import median

import uvloop
from django.utils import timezone

from arcade.base.types import Json
from arcade.operations import load
from benchmarks.floor import client as floor
from benchmarks.site import let_settle, throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel
from duels.review.models import Study
from tests.site import Site

RUNS = 3
SECONDS = 12
LONE_SECONDS = 6
P99_MS = 100
STEP = 1.1
Trial = Callable[[int], Json]


def capacity(name: str, trial: Trial, players: int) -> float:
    """The best rate with the p99 within its limit: add players while it holds, or shed them."""

    def rate(players: int) -> float:
        figures = trial(players)
        print(f"       {name}, {players} players: {figures}", flush=True)
        holds = figures["p99_ms"] < P99_MS and not figures["errors"]
        return figures["moves_a_second"] if holds else 0

    if best := rate(players):
        while better := rate(players := round(players * STEP)):
            best = max(best, better)
    while not best:
        best = rate(players := int(players / STEP))
    return best


def median_capacities(*trials: tuple[str, Trial, int]) -> list[float]:
    """The trials take turns, so that a noisy few minutes fall on them all."""
    rates: dict[str, list[float]] = {name: [] for name, _, _ in trials}
    for _ in range(RUNS):
        for name, trial, first_guess in trials:
            players = round(rates[name][-1] / load.MOVES_A_SECOND) if rates[name] else first_guess
            rates[name].append(capacity(name, trial, players))
    print(f"       {rates}")
    return list(map(median, rates.values()))


def on_site(site: Site, players: int, seconds: int = SECONDS) -> Json:
    began = timezone.now()
    done = site.run("loadtest", "--players", players, "--seconds", seconds, "--json")
    # The players resign as they leave, so these are the duels that were played to their end.
    finished = Duel.objects.filter(status="finished", ended_at__gt=began)
    background = {
        "verified": finished.filter(verified=True).count(),
        "coached": Study.objects.filter(duel__in=finished, coach_due_at=None).count(),
    }
    let_settle()
    return json.loads(done.stdout) | background


def main() -> None:
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site, floor.floor_beside(site) as floor_url:

        def on_floor(players: int, seconds: int = SECONDS) -> Json:
            return uvloop.run(floor.run(floor_url, players, seconds)).summary()

        on_site(site, 10, 2)
        site_ms, floor_ms = (
            median(trial(1, LONE_SECONDS)["median_ms"] for _ in range(RUNS))
            for trial in (partial(on_site, site), on_floor)
        )
        if not site.is_full:
            print(f"       A lone move, and the floor's: {site_ms} ms and {floor_ms} ms")
            [rate] = median_capacities(("site", partial(on_site, site), 200))
            print(f"       Moves a second: {rate}")
            return
        targets.ratio("A lone player's move, and the floor's", site_ms, floor_ms, 2)
        floor_rate, site_rate = median_capacities(
            ("floor", on_floor, 150), ("site", partial(on_site, site), 200)
        )
        times = site_rate / floor_rate
        rates = f"{site_rate:.0f}, and the floor's {floor_rate:.0f}: {times:.2f} (at least 1.3)"
        targets.check(f"Moves a second with p99 under {P99_MS} ms: {rates}", times >= 1.3)
    targets.exit()


if __name__ == "__main__":
    main()
