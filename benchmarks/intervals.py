"""Do `bench`'s 95% intervals hold? Run `python -m benchmarks.intervals`.

Each policy plays many seeds, and their mean is taken for its true one. Runs of 20 games are then
drawn from those. It exits 1 if a target is missed.
"""

import sys
from dataclasses import replace
from random import Random
from statistics import fmean

from duels.game.rules import formats
from duels.game.rules.board import Board, Direction
from duels.game.rules.formats import Format
from duels.game.study import bench, report

GAMES, SEEDS, RUNS = 20, 1000, 10_000
CLASSIC, RACE = formats.chosen(), formats.chosen("summit")
CASES = [
    *((CLASSIC, name) for name in ("random", "greedy", "easy", "normal", "hard")),
    *((RACE, name) for name in ("easy", "normal", "hard")),
]
FLIPPED = dict(zip(Direction, reversed(Direction), strict=True))


def twin_of(policy: bench.Policy) -> bench.Policy:
    """It sees the board flipped over its diagonal, so it is as strong, but plays other games."""

    def choose(board: Board) -> Direction:
        cells = tuple(board.cells[4 * column + row] for row in range(4) for column in range(4))
        move = policy(replace(board, cells=cells))
        assert move
        return FLIPPED[move]

    return choose


def simulated(name: str, format_: Format, seeds: int, runs: int) -> tuple[float, float]:
    """How often the interval held the true mean, and how often the twins were called different."""
    policy, dice = bench.policies(format_.rules)[name], Random(0)
    pairs = [
        [bench.run(each, bench.seed_number(number), format_) for each in (policy, twin_of(policy))]
        for number in range(seeds)
    ]
    truth, held, parted = fmean(game.board.score for pair in pairs for game in pair), 0, 0
    for _ in range(runs):
        # Either twin may take either name, so that the two names are exactly equal.
        ours, theirs = zip(*(dice.sample(p, 2) for p in dice.choices(pairs, k=GAMES)), strict=True)
        found = report.of({report.ANCHOR: [*ours], "twin": [*theirs]}, format_, GAMES)
        low, high = found["policies"]["twin"]["ci95"]
        held += low <= truth <= high
        parted += bool(found["differences"][0]["better"])
    return held / runs, parted / runs


def main() -> bool:
    print("| Format | Policy | The interval holds the mean | Twins are called different |")
    print("|---|---|---|---|")
    is_met = True
    for format_, name in CASES:
        held, parted = simulated(name, format_, SEEDS, RUNS)
        print(f"| {format_.name} | `{name}` | {held:.1%} | {parted:.1%} |")
        # A race's score hangs on one yes or no, so its interval must err on the safe side.
        is_met &= 0.93 <= held <= (1 if format_.goal else 0.97) and 0.03 <= parted <= 0.07
    return is_met


if __name__ == "__main__":
    sys.exit(not main())
