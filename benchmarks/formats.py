"""How often does the better player win in each format? Run `python -m benchmarks.formats`."""

from dataclasses import replace
from functools import partial
from random import Random
from statistics import fmean

from tqdm import tqdm

from duels.game.minds import search
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction
from duels.game.study import bench

CLASSIC = formats.FORMATS[formats.CLASSIC]
FORMATS = {  # Each with its number of seeds.
    "Sprint": (replace(CLASSIC, move_cap=formats.SPRINT_LENGTH), 1000),
    "Classic": (CLASSIC, 300),
    "Summit": (formats.FORMATS[formats.SUMMIT], 1000),
}


def careful_but_for(slips: float, board: Board) -> Direction:
    """The classic search at depth 1, which takes its second choice that often."""
    values = search.evaluate_moves(board.cells, 1)
    best, *others = sorted(values, key=values.__getitem__, reverse=True)
    return others[0] if others and Random(repr(board)).random() < slips else best


PLAYERS = {
    "careful": partial(careful_but_for, 0),
    "5% slips": partial(careful_but_for, 0.05),
    "15% slips": partial(careful_but_for, 0.15),
    **{name: bench.VISITORS[name] for name in ("classic-easy", "classic-normal", "classic-hard")},
}
PAIRS = [
    ("careful", "15% slips"),
    ("careful", "5% slips"),
    ("classic-normal", "classic-easy"),
    ("classic-hard", "classic-normal"),
]


def main() -> None:
    print(f"| Format | {' | '.join(f'{a} against {b}' for a, b in PAIRS)} | Careful's moves |")
    print("|---" * (len(PAIRS) + 2) + "|")
    for name, (format_, seeds) in FORMATS.items():
        runs = {
            player: [bench.run(policy, bench.seed_number(n), format_) for n in range(seeds)]
            for player, policy in tqdm(PLAYERS.items(), name, leave=False, disable=None)
        }
        rates = (f"{bench.win_rate(runs[a], runs[b], format_):.0%}" for a, b in PAIRS)
        moves = fmean(run.board.round for run in runs["careful"])
        print(f"| {name} ({seeds:,} seeds) | {' | '.join(rates)} | {moves:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
