"""Does Learn get a casual player up each peak, and does the better player win there?

Run `python -m benchmarks.learn`. It exits 1 if a target is missed.
"""

import sys
from functools import partial
from random import Random
from statistics import fmean, median

from tqdm import tqdm

from benchmarks import casual
from benchmarks.formats import careful_but_for
from duels.game.minds import engine
from duels.game.rules import stars
from duels.game.rules.board import Board, Direction
from duels.game.rules.formats import PEAKS, Format
from duels.game.study import bench

SEEDS = [bench.seed_number(number) for number in range(400)]
SLIPS = 0.15
TARGET_GOAL, FEWEST_SUMMITS, MOST_STOPS = 2048, 0.7, 4
PAIRS = [
    ("casual", "gentle"),
    ("guided", "gentle"),
    ("careful", "careful, slipping"),
    ("quick", "quick, slipping"),
    ("quick", "careful"),
    ("careful", "casual"),
]

Runs = dict[str, list[bench.Run]]


def quick_but_for(slips: float, peak: Format, board: Board) -> Direction:
    """The peak's `expert`, which hurries, taking its second choice that often."""
    values = engine.evaluate(board, "expert", peak.rules)
    best, *others = sorted(values, key=values.__getitem__, reverse=True)
    return others[0] if others and Random(repr(board)).random() < slips else best


def play(peak: Format) -> tuple[Runs, list[casual.Guided]]:
    players = {
        "casual": casual.choose,
        "gentle": bench.policies(peak.rules)[engine.GENTLE],
        "careful": partial(careful_but_for, 0),
        "careful, slipping": partial(careful_but_for, SLIPS),
        "quick": partial(quick_but_for, 0, peak),
        "quick, slipping": partial(quick_but_for, SLIPS, peak),
    }
    runs = {name: [bench.run(one, seed, peak) for seed in SEEDS] for name, one in players.items()}
    guided = [casual.Guided(peak.goal) for _ in SEEDS]
    runs["guided"] = [bench.run(one, seed, peak) for one, seed in zip(guided, SEEDS, strict=True)]
    return runs, guided


def figures(peak: Format, runs: Runs, guided: list[casual.Guided]) -> dict[str, float]:
    """Each is a share, but for the median."""

    def earning(player: str, wanted: int) -> float:
        return fmean(stars.earned(peak, run.board) >= wanted for run in runs[player])

    reasons = [reason for one in guided for reason in one.reasons]
    return {
        "Casual arrives": earning("casual", 1),
        "With the guide": earning("guided", 1),
        "Median stops": median(len(one.reasons) for one in guided),
        "Stops with a rule of thumb": fmean(
            code not in ("no_good_place", "bad_places") for code in reasons
        ),
        **{f"Within par: {name}": earning(name, 3) for name in ("casual", "careful", "quick")},
        **{f"{a} beats {b}".capitalize(): bench.win_rate(runs[a], runs[b], peak) for a, b in PAIRS},
    }


def main() -> bool:
    found = {
        goal: figures(peak, *play(peak))
        for goal, peak in tqdm(PEAKS.items(), leave=False, disable=None)
    }
    print(f"| | {' | '.join(map(str, PEAKS))} |\n{'|---' * (len(PEAKS) + 1)}|")
    for name in found[TARGET_GOAL]:
        shape = "g" if name == "Median stops" else ".0%"
        print(f"| {name} | {' | '.join(format(each[name], shape) for each in found.values())} |")
    target = found[TARGET_GOAL]
    return target["With the guide"] >= FEWEST_SUMMITS and target["Median stops"] <= MOST_STOPS


if __name__ == "__main__":
    sys.exit(not main())
