"""The pages that a crowd keeps open, with 200 live duels. Run `python -m benchmarks.home`."""

import time
from statistics import median

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.site import throwaway_site
from duels.actions.starting import start_duel
from duels.game.record.manifest import Opponent
from tests.duels.players import person
from tests.leaderboards.results import add_result

PLAYERS = 200
RUNS = 3
VISITS = 40
PAGES = {
    "An open home page's refresh": ("/", {"X-Live-Parts": "only"}),
    "The home page": ("/", {}),
    "Watch": ("/watch", {}),
}


def visits_after_a_result(path: str, headers: dict[str, str]) -> tuple[float, float]:
    """The mean milliseconds and queries, with the first visit's work among them."""
    add_result(person(), 2048)
    client = Client(headers={"Host": "127.0.0.1", **headers})
    with CaptureQueriesContext(connection) as queries:
        started = time.perf_counter()
        assert all(client.get(path).status_code == 200 for _ in range(VISITS))
        return 1000 * (time.perf_counter() - started) / VISITS, len(queries) / VISITS


def main() -> None:
    settings.TYPESAFE_API_KEY = "never used"
    with throwaway_site() as site:
        site.stop()
        for number in range(PLAYERS):
            add_result(player := person(f"Player {number}"), 4 * number)
            start_duel(player, Opponent.JEV)  # Ranked, and so listed.
        for name, page in PAGES.items():
            runs = [visits_after_a_result(*page) for _ in range(RUNS)]
            ms, queries = map(median, zip(*runs, strict=True))
            print(f"{name}: {ms:.1f} ms, {queries:.1f} queries")


if __name__ == "__main__":
    main()
