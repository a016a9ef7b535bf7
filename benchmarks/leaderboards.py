"""A board page at 10,000 and at 1,000,000 results, each by another player, all on one board.

Run `.ci/with-services python -m benchmarks.leaderboards`.
"""

import time
from statistics import median

from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.filler import clone, settle_database
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from leaderboards.models import Result, Standing
from leaderboards.scores.standings import RESULT_ID_BITS
from tests.duels.players import Browser, person
from tests.leaderboards.results import add_result

FIRST_ID = 1000
VISITS = 60


def grow(result: Result, first: int, last: int) -> None:
    numbers = f"generate_series({FIRST_ID + first}, {FIRST_ID + last - 1}) n"
    duel_id = "md5(n::text)::uuid"
    # Every score that a duel can reach, evenly: the most tallies that a board can have.
    score = "(4 * (1 + mod(n::bigint * 7919, 11750)))"
    clone(result.player, numbers, id="n", username="'p' || n", discord_id="n::text")
    clone(result.duel, numbers, id=duel_id)
    clone(result, numbers, id="n", duel_id=duel_id, player_id="n", score=score)
    standing = Standing.objects.get(result=result, board__period="all")
    place = f"(-{score} << {RESULT_ID_BITS}) + n"
    clone(standing, numbers, id="n", player_id="n", result_id="n", score=score, place=place)
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE leaderboards_tally")
        cursor.execute(
            "INSERT INTO leaderboards_tally (board_id, score, players) "
            "SELECT board_id, score, count(*) FROM leaderboards_standing GROUP BY 1, 2"
        )
    settle_database()


def visit(last_place: Browser, path: str, players: int) -> tuple[float, int]:
    times = []
    for _ in range(VISITS):
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            page = last_place.client.get(path, headers={"Host": "127.0.0.1"})
            times.append(1000 * (time.perf_counter() - started))
        assert f'data-rank="{players}"' in page.text
    return median(times), len(queries)


def main() -> None:
    targets, figures, size = Targets(), [], 1
    settings.TYPESAFE_API_KEY = "never used"
    with throwaway_site() as site:
        for role in list(site.processes):
            site.kill(role)
        ada = Browser(person())
        result = add_result(ada.player, 0)
        result.duel.refresh_from_db()
        for results in (10_000, 1_000_000):
            grow(result, size, results)
            size = Result.objects.count()
            deep = Standing.objects.order_by("place")[size * 9 // 10].place
            paths = ["/leaderboards", f"/leaderboards?start={deep}"]
            figures.append([visit(ada, path, size) for path in paths])
    for name, small, large in zip(["The first page", "A page 90% down"], *figures, strict=True):
        targets.ratio(f"{name}, at 1,000,000 results and at 10,000", large[0], small[0], 3)
        targets.check(f"Its queries: {large[1]} and {small[1]}", large[1] == small[1])
    targets.exit()


if __name__ == "__main__":
    main()
