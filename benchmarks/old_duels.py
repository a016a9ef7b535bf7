"""A move in an empty database, and among 100,000 duels.

Run `.ci/with-services python -m benchmarks.old_duels`.
"""

from statistics import median

from benchmarks.filler import clone, settle_database
from benchmarks.load import on_site
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel, PackedPart
from tests.site import Site, wait_for

OLD_DUELS = 100_000
TRIALS, PLAYERS, SECONDS = 3, 10, 8


def add_old_duels() -> None:
    duel = wait_for(Duel.objects.filter(packed=True).order_by("-seq").first)
    numbers = f"generate_series(1, {OLD_DUELS}) n"
    clone(duel, numbers, id="md5(n::text)::uuid")
    for part in PackedPart.objects.filter(duel=duel):
        clone(part, numbers, duel_id="md5(n::text)::uuid")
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
