"""Hides a player who has beaten 450 others, while ten guests move in duels of their own.

Run `python -m benchmarks.refunds`, or the same after `.ci/with-services`.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Event

from django.utils import timezone

from benchmarks.site import throwaway_site
from benchmarks.targets import Targets

# isort: split
from arcade.accounts import sanctions
from arcade.accounts.models import Player
from duels.models import Uptime
from leaderboards.models import RatedDuel, Rating
from leaderboards.ratings import ledger
from tests.duels.players import is_playing, person
from tests.duels.remote import Remote
from tests.site import Site, wait_for

VICTIMS, LINES_EACH, PLAYERS = 450, 40, 10


def add_victim(cheat: Player) -> None:
    """They lost to the cheat first, so a refund changes their whole ledger."""
    line = {"player": person(), "rated_at": timezone.now(), "value_before": 0, "value_after": 0}
    line |= {"rival_value": 1500, "rival_deviation": 60}
    draws = [RatedDuel(outcome="draw", **line) for _ in range(LINES_EACH - 1)]
    RatedDuel.objects.bulk_create([RatedDuel(rival=cheat, outcome="loss", **line), *draws])
    ledger.rebuild(line["player"])


def slowest_move(site: Site, is_done: Event) -> float:
    guest, slowest = Remote(site), 0.0
    while not is_done.is_set():
        guest.start(level="easy")
        with guest.connect() as socket:
            while is_playing(guest.duel) and not is_done.wait(0.5):
                sent_at = time.perf_counter()
                guest.move(socket)
                slowest = max(slowest, time.perf_counter() - sent_at)
    return slowest


def trial(site: Site, cheat: Player) -> tuple[float, float, float]:
    is_done, pending = Event(), Rating.objects.filter(pending_rebuild__isnull=False)
    with ThreadPoolExecutor(PLAYERS) as threads:
        players = [threads.submit(slowest_move, site, is_done) for _ in range(PLAYERS)]
        time.sleep(3)
        began = time.perf_counter()
        sanctions.hide(cheat, "A benchmark")
        hidden = time.perf_counter()
        wait_for(lambda: not pending.exists(), 300)
        refunded = time.perf_counter()
        is_done.set()
    sanctions.unhide(cheat)
    wait_for(lambda: not pending.exists(), 300)
    return hidden - began, refunded - began, max(player.result() for player in players)


def main() -> None:
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        cheat = person("Cheat")
        for _ in range(VICTIMS):
            add_victim(cheat)
        trials = [trial(site, cheat) for _ in range(3)]
        hiding, refunding, slowest = map(median, zip(*trials, strict=True))
        targets.most("Hiding, in ms", 1000 * hiding, 200)
        print(f"Every rating was rebuilt after {refunding:.0f} s.")
        targets.most("The slowest move meanwhile, in ms", 1000 * slowest, 1000)
        targets.most("Outages", Uptime.objects.count() - 1, 0)
    targets.exit()


if __name__ == "__main__":
    main()
