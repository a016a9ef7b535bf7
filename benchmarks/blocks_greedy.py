"""What one greedy agent costs a duellist. Run `python -m benchmarks.blocks_greedy`.

The agent sends ten `find stone 50` again and again on eight connections, heeding no refusal.
Each figure is the median of three runs. It exits 1 if the target is missed.
"""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from threading import Event

import httpx

from benchmarks.site import throwaway_site

# isort: split
from arcade.accounts.agents.pacing import BURST_SECONDS
from benchmarks.duels import PAUSE_SECONDS, started, timed_move
from benchmarks.targets import Targets
from blocks.demo.client import Client, DemoStopped
from tests.site import Site

CONNECTIONS = 8
MOVES = 60
RUNS = 3
MOST_TIMES = 2


def median_move(site: Site) -> float:
    player, times = started(site, "engine", "easy"), []
    with player.connect() as socket:
        for _ in range(MOVES):
            times.append(timed_move(player, socket))
            time.sleep(random.uniform(0, 2 * PAUSE_SECONDS))
    player.post("resign")
    return median(times)


def search_until(stop: Event, site: Site) -> int:
    """Returns how many requests were answered."""
    with httpx.Client(base_url=site.url, timeout=120) as http:
        client, answered = Client(http), 0
        client.sign_in("greedy", "a-long-password")
        while not stop.is_set():
            try:
                client.run(*["find stone 50"] * 10)
                answered += 1
            except DemoStopped:
                client.get("chat")  # For a new puzzle.
        return answered


@contextmanager
def greedy_agent(site: Site) -> Iterator[None]:
    stop, begun = Event(), time.monotonic()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        searches = [pool.submit(search_until, stop, site) for _ in range(CONNECTIONS)]
        try:
            time.sleep(3 + BURST_SECONDS)  # Signing in hashes a password eight times.
            yield
        finally:
            stop.set()
    answered = sum(search.result() for search in searches)
    print(f"The agent had {answered / (time.monotonic() - begun):.1f} answers a second.")


if __name__ == "__main__":
    targets, quiet, busy = Targets(), [], []
    with throwaway_site() as site:
        for _ in range(RUNS):
            quiet.append(median_move(site))
            with greedy_agent(site):
                busy.append(median_move(site))
    what = "A duellist's median move, with the agent and without"
    targets.ratio(what, median(busy), median(quiet), MOST_TIMES)
    targets.exit()
