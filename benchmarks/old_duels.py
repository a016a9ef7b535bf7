"""A move in an empty database, and among 100,000 duels.

Run `.ci/with-services python -m benchmarks.old_duels`.
"""

from statistics import median

from benchmarks.filler import clone, settle_database
from benchmarks.load import on_site
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel
from tests.site import Site

OLD_DUELS = 100_000
EVENTS_EACH = 50
TRIALS, PLAYERS, SECONDS = 3, 10, 8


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


def median_move(site: Site) -> float:
    return median(on_site(site, PLAYERS, SECONDS)["median_ms"] for _ in range(TRIALS))


def main() -> None:
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        empty_ms = median_move(site)
        add_old_duels()
        targets.ratio(
            f"A move among {OLD_DUELS:,} duels, and none", median_move(site), empty_ms, 1.2
        )
    targets.exit()


if __name__ == "__main__":
    main()
