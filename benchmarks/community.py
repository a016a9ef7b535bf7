"""Players of known strength come at random hours, and Play anyone through the real API.

Run `python -m benchmarks.community`. The site's clock is simulated, its seeds are fixed, and all
else is real.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from statistics import correlation, fmean, median
from unittest import mock

import numpy as np
from django.conf import settings
from django.utils import timezone

from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.game.minds import engine
from duels.game.rules import spawns
from duels.game.rules.board import play
from duels.game.rules.formats import SUMMIT
from duels.models import Duel, Uptime
from leaderboards.models import RatedDuel
from leaderboards.ratings.pairing.actions import ON_OFFER_FOR
from tests.duels.players import Browser, person

DUELS = 30
RUNS = 3
VISITS_A_DAY = 3
# These levels differ only in their blur, so any blur between theirs has a known rating.
BLURRED = {name: each for name, each in engine.SUMMIT_LEVELS.items() if not each.depth}
SHARPEST = min(BLURRED, key=lambda name: BLURRED[name].blur)
RATINGS, BLURS = ([getattr(each, key) for each in BLURRED.values()] for key in ("rating", "blur"))


class Clock:
    now = timezone.now()

    @classmethod
    def read(cls) -> datetime:
        return cls.now


@contextmanager
def simulated_time() -> Iterator[None]:
    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(timezone, "now", Clock.read))
        for name in ("started_at", "played_at"):
            field = Duel._meta.get_field(name)
            patches.enter_context(mock.patch.object(field, "_get_default", timezone.now))
        yield


def climb(player: Browser, strength: float, chance: random.Random) -> None:
    duel, blur = Duel.objects.get(pk=player.duel["id"]), np.interp(strength, RATINGS, BLURS)
    seed, board, directions = duel.seed, duel.format.starting_board(duel.seed), []
    while duel.format.status_of(board) == "playing":
        values = engine.evaluate(board, SHARPEST, SUMMIT)
        blurred = {move: value + blur * chance.random() for move, value in values.items()}
        directions.append(max(blurred, key=blurred.__getitem__))
        board, _ = play(board, directions[-1], spawns.after_move(seed, board.round))
    assert player.post("moves", round=0, directions=directions).status_code == 200


def simulate(count: int, chance: random.Random) -> tuple[int, float, float, float]:
    """Gives the waits, the share against a person, the correlation, and the mean error."""
    began = Clock.now
    strengths = {
        Browser(person(f"Player {number}")): chance.uniform(min(RATINGS), max(RATINGS))
        for number in range(count)
    }
    visits = []
    for player in strengths:
        days = np.cumsum([chance.expovariate(VISITS_A_DAY) for _ in range(DUELS)])
        visits += [(began + timedelta(days=day), player) for day in days]
    against_people = waits = 0
    for moment, player in sorted(visits, key=lambda visit: visit[0]):
        Clock.now = moment
        with mock.patch("duels.seeds.new_seed", return_value=chance.randbytes(spawns.SEED_BYTES)):
            rival = player.start("anyone")["opponent"]["source"]
        climb(player, strengths[player], chance)
        against_people += rival == "recording"
        waits += not (rival and player.finish()["verified"])  # With the clock standing still.

    ledgers = [RatedDuel.objects.filter(player=each.player).order_by("pk") for each in strengths]
    ratings = [ledger[DUELS - 1].value_after for ledger in ledgers]
    error = fmean(abs(a - b) for a, b in zip(ratings, strengths.values(), strict=True))
    Clock.now += ON_OFFER_FOR  # So that the next community meets none of this one's runs.
    return waits, against_people / len(visits), correlation(ratings, [*strengths.values()]), error


def measure(count: int, targets: Targets) -> None:
    print(f"{count} players, after {DUELS} duels each:")
    runs = [simulate(count, random.Random(f"{count} {run}")) for run in range(RUNS)]
    waits, shares, correlations, errors = zip(*runs, strict=True)
    share, found, error = median(shares), median(correlations), median(errors)
    targets.most("Duels that waited for a rival or a result", sum(waits), 0)
    targets.check(f"Duels against a person: {share:.0%} (at least half)", share >= 0.5)
    spread = f"{min(correlations):.2f} to {max(correlations):.2f}"
    targets.check(f"Correlation with strength: {found:.2f} ({spread}; at least 0.9)", found >= 0.9)
    spread = f"{min(errors):.0f} to {max(errors):.0f}"
    targets.check(f"Mean error: {error:.0f} ({spread}; under 100)", error < 100)


def main() -> None:
    targets = Targets()
    with throwaway_site() as site, simulated_time():
        site.stop()
        Uptime.objects.all().delete()  # Or every duel from here on would fall in an outage.
        settings.ARCADE_RATE_LIMITS, settings.ALLOWED_HOSTS = False, ["testserver"]
        for count in (5, 50):
            measure(count, targets)
    targets.exit()


if __name__ == "__main__":
    main()
