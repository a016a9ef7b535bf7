"""Play anyone with 100 rated players and 10 open runs, and with 100,000 and 10,000.

Run `.ci/with-services python -m benchmarks.pairing`.
"""

import time
from statistics import median

from django.conf import settings
from django.db import transaction

from benchmarks.filler import clone, settle_database
from benchmarks.leaderboards import FIRST_ID
from benchmarks.ratings import grow
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel, Seat
from leaderboards.ratings.pairing.models import OpenRun
from tests.duels.players import Browser, person
from tests.leaderboards.rated import establish

TAPS = 40
RUNS = 3


def add_runs(run: OpenRun, first: int, last: int) -> None:
    """One each for some of the players that `grow` made, at ratings from 1,000 to 3,000."""
    numbers = f"generate_series({FIRST_ID + first}, {FIRST_ID + last - 1}) n"
    key, rating = "md5(n::text)::uuid", "1000 + mod(n::bigint * 7919, 2000)"
    clone(Duel.objects.get(pk=run.pk), numbers, id=key)
    clone(Seat.objects.get(duel=run.pk), numbers, id="n", duel_id=key, player_id="n")
    clone(run, numbers, duel_id=key, player_id="n", rating=rating)
    settle_database()


def tap(player: Browser, pairing: str) -> float:
    with transaction.atomic():  # Undone, so that every tap meets the same site.
        began = time.perf_counter()
        assert player.start("anyone")["pairing"] == pairing
        taken = time.perf_counter() - began
        transaction.set_rollback(True)
    return 1000 * taken


def main() -> None:
    targets, figures, size, runs = Targets(), [], 1, 1
    with throwaway_site() as site:
        site.stop()
        settings.ARCADE_RATE_LIMITS, settings.ALLOWED_HOSTS = False, ["testserver"]
        first = Browser(establish(person(), 1000))
        first.start("anyone")
        first.post("resign")
        run = OpenRun.objects.get()
        taps = {"earlier": Browser(person()), "open": Browser(establish(person(), 500))}
        for players in (100, 100_000):
            grow(first.player.rating, size, players)
            add_runs(run, runs, players // 10)
            size, runs = players, players // 10
            figures.append(
                [
                    median(median(tap(player, pairing) for _ in range(TAPS)) for _ in range(RUNS))
                    for pairing, player in taps.items()
                ]
            )
    for name, small, large in zip(["Taking a run", "Opening one"], *figures, strict=True):
        targets.ratio(f"{name}, at 100,000 players and at 100", large, small, 2)
    targets.exit()


if __name__ == "__main__":
    main()
