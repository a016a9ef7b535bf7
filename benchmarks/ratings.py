"""The ratings board's page with 100 rated players and with 100,000, all established and active.

Run `.ci/with-services python -m benchmarks.ratings`.
"""

from statistics import median

from benchmarks.filler import clone, settle_database
from benchmarks.leaderboards import FIRST_ID, visit
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from leaderboards.models import Pool, Rating
from leaderboards.ratings import ledger
from leaderboards.scores.standings import RESULT_ID_BITS
from tests.duels.players import Browser, person
from tests.leaderboards.rated import establish


def grow(rating: Rating, first: int, last: int) -> None:
    numbers = f"generate_series({FIRST_ID + first}, {FIRST_ID + last - 1}) n"
    value = f"({rating.points + 1} + mod(n::bigint * 7919, 2000))"  # Evenly: the longest tally.
    clone(rating.player, numbers, id="n", username="'p' || n", discord_id="n::text")
    clone(rating, numbers, player_id="n", value=value, place=f"(-{value} << {RESULT_ID_BITS}) + n")
    ledger.rebuild_tally(rating.pool)
    settle_database()


def main() -> None:
    targets, figures, size = Targets(), [], 1
    with throwaway_site() as site:
        for role in list(site.processes):
            site.kill(role)
        ada = Browser(establish(person(), 1000))
        for players in (100, 100_000):
            grow(ada.player.rating, size, players)
            size = players
            deep = Rating.objects.on_board(Pool.Name.PEOPLE).order_by("place")[size * 7 // 10].place
            paths = ["/leaderboards/ratings", f"/leaderboards/ratings?start={deep}"]
            figures.append([median_of_three(ada, path, size) for path in paths])
    for name, small, large in zip(["The first page", "A page 70% down"], *figures, strict=True):
        targets.ratio(f"{name}, at 100,000 players and at 100", large[0], small[0], 2)
        targets.check(f"Its queries: {large[1]} and {small[1]}", large[1] == small[1])
    targets.exit()


def median_of_three(last_place: Browser, path: str, players: int) -> tuple[float, int]:
    runs = [visit(last_place, path, players) for _ in range(3)]
    return median(ms for ms, _ in runs), runs[0][1]


if __name__ == "__main__":
    main()
