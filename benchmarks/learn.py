"""Does the guide get a beginner to each goal, and does the better player win a race there?

Run `python -m benchmarks.learn`. It exits 1 if a target is missed.
"""

import sys
from functools import partial
from random import Random
from statistics import fmean, median

from tqdm import tqdm

from benchmarks import beginners, casual
from benchmarks.formats import careful_but_for
from duels.game.minds import engine
from duels.game.rules import stars
from duels.game.rules.board import Board, Direction
from duels.game.rules.formats import PEAKS, Format
from duels.game.study import bench, reasons

SEEDS = [bench.seed_number(number) for number in range(400)]
SLIPS = 0.15
GUIDED = {"casual": beginners.Guided, "raw": beginners.Raw, "learner": beginners.Learner}
# A lesson's rule, or a merge or a danger that shows on the board.
PLAIN_REASONS = {*reasons.RULES_OF_THUMB, "gains_merge", "gains_pair"}
TARGETS = {1024: (0.85, 5), 2048: (0.6, 8)}  # The learner's fewest arrivals, and most stops.
FEWEST_PULLS_STOPPED, FEWEST_PLAIN = 0.95, 0.9
PAIRS = [
    ("casual", "gentle"),
    ("guided casual", "gentle"),
    ("careful", "careful, slipping"),
    ("quick", "quick, slipping"),
    ("quick", "careful"),
    ("careful", "casual"),
]

Runs = dict[str, list[bench.Run]]
Pupils = dict[str, list[beginners.Guided]]


def quick_but_for(slips: float, peak: Format, board: Board) -> Direction:
    """The peak's `expert`, which hurries, taking its second choice that often."""
    values = engine.evaluate(board, "expert", peak.rules)
    best, *others = sorted(values, key=values.__getitem__, reverse=True)
    return others[0] if others and Random(repr(board)).random() < slips else best


def play(peak: Format) -> tuple[Runs, Pupils]:
    players = {
        "casual": casual.choose,
        "raw": beginners.Raw(peak.goal).choose,
        "gentle": bench.policies(peak.rules)[engine.GENTLE],
        "careful": partial(careful_but_for, 0),
        "careful, slipping": partial(careful_but_for, SLIPS),
        "quick": partial(quick_but_for, 0, peak),
        "quick, slipping": partial(quick_but_for, SLIPS, peak),
    }
    runs = {name: [bench.run(one, seed, peak) for seed in SEEDS] for name, one in players.items()}
    pupils = {name: [kind(peak.goal) for _ in SEEDS] for name, kind in GUIDED.items()}
    for name, each in pupils.items():
        runs[f"guided {name}"] = [bench.run(*one, peak) for one in zip(each, SEEDS, strict=True)]
    return runs, pupils


def figures(peak: Format, runs: Runs, pupils: Pupils) -> dict[str, float]:
    """Each is a share, but for the medians."""

    def earning(player: str, wanted: int) -> float:
        return fmean(stars.earned(peak, run.board) >= wanted for run in runs[player])

    found = {f"Arrives alone: {name}": earning(name, 1) for name in ("casual", "raw")}
    for name, each in pupils.items():
        codes = [code for one in each for code in one.reasons]
        found[f"Arrives guided: {name}"] = earning(f"guided {name}", 1)
        found[f"Median stops: {name}"] = median(len(one.reasons) for one in each)
        found[f"Plain reasons: {name}"] = fmean(code in PLAIN_REASONS for code in codes)
    pulls = [one.first_pull_was_stopped for one in pupils["raw"]]
    return found | {
        "First needless pull stopped": fmean(pull for pull in pulls if pull is not None),
        **{f"Within par: {name}": earning(name, 3) for name in ("casual", "careful", "quick")},
        **{f"{a} beats {b}".capitalize(): bench.win_rate(runs[a], runs[b], peak) for a, b in PAIRS},
    }


def main() -> bool:
    found = {
        goal: figures(peak, *play(peak))
        for goal, peak in tqdm(PEAKS.items(), leave=False, disable=None)
    }
    print(f"| | {' | '.join(map(str, PEAKS))} |\n{'|---' * (len(PEAKS) + 1)}|")
    for name in found[min(PEAKS)]:
        shape = "g" if name.startswith("Median") else ".1%"
        print(f"| {name} | {' | '.join(format(each[name], shape) for each in found.values())} |")
    return all(meets_targets(found[goal], *targets) for goal, targets in TARGETS.items())


def meets_targets(found: dict[str, float], fewest_arrivals: float, most_stops: int) -> bool:
    return (
        found["First needless pull stopped"] >= FEWEST_PULLS_STOPPED
        and found["Arrives guided: learner"] >= fewest_arrivals
        and found["Median stops: learner"] <= most_stops
        and all(found[f"Plain reasons: {name}"] >= FEWEST_PLAIN for name in ("raw", "learner"))
    )


if __name__ == "__main__":
    sys.exit(not main())
