"""Players of known strength come at random hours, and Play anyone through the real API.

Run `python -m benchmarks.community`. The site's clock is simulated, and all else is real.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from statistics import correlation, fmean, median, quantiles
from unittest import mock

import numpy as np
from django.conf import settings
from django.utils import timezone

from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels import tasks
from duels.game.minds import engine
from duels.game.rules import spawns
from duels.game.rules.board import play
from duels.game.rules.formats import SUMMIT
from duels.models import Duel, Uptime
from leaderboards.models import RatedDuel
from leaderboards.ratings.pairing import actions
from leaderboards.ratings.pairing.models import OpenRun
from leaderboards.ratings.pairing.tasks import hand_old_runs_to_the_engine
from tests.duels.players import Browser, person, run_machine

DUELS = 30
VISITS_A_DAY = 3
# These levels differ only in their blur, so any blur between theirs has a known rating.
BLURRED = {name: each for name, each in engine.LADDERS[SUMMIT].items() if not each.depth}
SHARPEST = min(BLURRED, key=lambda name: BLURRED[name].blur)
RATINGS, BLURS = ([getattr(each, key) for each in BLURRED.values()] for key in ("rating", "blur"))


class Clock:
    now = timezone.now()

    @classmethod
    def read(cls) -> datetime:
        return cls.now


@contextmanager
def simulated_time() -> Iterator[None]:
    fields = [(Duel, "started_at"), (Duel, "played_at"), (OpenRun, "opened_at")]
    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(timezone, "now", Clock.read))
        for model, name in fields:
            field = model._meta.get_field(name)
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


def do_background_work(until: datetime) -> None:
    while (run := OpenRun.objects.order_by("opened_at").first()) and (
        run.opened_at + actions.OPEN_FOR <= until
    ):
        Clock.now = run.opened_at + actions.OPEN_FOR
        hand_old_runs_to_the_engine()
    for duel_id in Duel.objects.exclude(machine_due_at=None).values_list("pk", flat=True):
        run_machine(duel_id)
    for ended in Duel.objects.filter(verified=None, ended_at__isnull=False):
        tasks.verify_duel(str(ended.pk))
    Clock.now = until


def simulate(count: int) -> float:
    """Gives the correlation of ratings with strength."""
    chance, began = random.Random(count), Clock.now
    strengths = {
        Browser(person(f"Player {number}")): chance.uniform(min(RATINGS), max(RATINGS))
        for number in range(count)
    }
    visits = []
    for player in strengths:
        days = np.cumsum([chance.expovariate(VISITS_A_DAY) for _ in range(DUELS)])
        visits += [(began + timedelta(days=day), player) for day in days]
    for moment, player in sorted(visits, key=lambda visit: visit[0]):
        do_background_work(moment)
        player.start("anyone")
        climb(player, strengths[player], chance)
    do_background_work(Clock.now + actions.OPEN_FOR)

    ledgers = [RatedDuel.objects.filter(player=each.player).order_by("pk") for each in strengths]
    ratings = [ledger[DUELS - 1].value_after for ledger in ledgers]
    duels = list(Duel.objects.filter(started_at__gte=began))
    waits = [(duel.played_at - duel.started_at).seconds / 60 for duel in duels if not duel.machine]
    error = fmean(abs(a - b) for a, b in zip(ratings, strengths.values(), strict=True))
    print(
        f"       {count} players, {len(duels)} duels: a person took {len(waits) / len(duels):.0%} "
        f"of runs, after a median of {median(waits):.0f} minutes (90% within "
        f"{quantiles(waits, n=10, method='inclusive')[-1]:.0f}), and the engine the rest. Ratings "
        f"are off by {error:.0f} on average."
    )
    return correlation(ratings, list(strengths.values()))


def main() -> None:
    targets = Targets()
    with throwaway_site() as site, simulated_time():
        site.stop()
        Uptime.objects.all().delete()  # Or every duel from here on would fall in an outage.
        settings.ARCADE_RATE_LIMITS, settings.ALLOWED_HOSTS = False, ["testserver"]
        print(f"       Correlation: {simulate(5):.3f}")
        found = simulate(50)
    targets.check(f"Ratings correlate with strength at {found:.3f} (at least 0.9)", found >= 0.9)
    targets.exit()


if __name__ == "__main__":
    main()
