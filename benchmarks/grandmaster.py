"""How strong is the ordinary game's engine? Run `python -m benchmarks.grandmaster [GAMES]`.

It plays the seeds of `tile-arcade bench --format endless`, and exits 1 if a target is missed.
"""

import sys
from dataclasses import replace

from tqdm import tqdm

from duels.game.minds import search as classic
from duels.game.minds.grandmaster import search
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction
from duels.game.study import bench, report

GAMES = int(sys.argv[1]) if sys.argv[1:] else 100
ENDLESS = formats.FORMATS[formats.ENDLESS]
HEURISTIC, QUICK = "The classic heuristic, two spawns deep", "The network, one spawn deep"
LEAST_SCORE, MOST_MS = 400_000, 5
LEAST_TIMES_HEURISTIC, MOST_QUICK_MS = 4, 0.1


def by_heuristic(board: Board) -> Direction:
    values = classic.evaluate_moves(board.cells, 2)
    return max(values, key=values.__getitem__)


POLICIES: dict[str, bench.Policy] = {
    HEURISTIC: by_heuristic,
    QUICK: lambda board: search.choose(board.cells, 1),
    "The network, two spawns deep": lambda board: search.choose(board.cells, 2),
    bench.GRANDMASTER: bench.grandmaster_move,
}


def main() -> bool:
    print("| Player | Mean score | 95% interval | 8192 | 16384 | 32768 | 65536 | ms a move |")
    print("|---|---|---|---|---|---|---|---|")
    found = {}
    for name, policy in POLICIES.items():
        policy(ENDLESS.starting_board(bench.seed_number(0)))  # So that compiling is not timed.
        seeds = map(bench.seed_number, tqdm(range(GAMES), name, leave=False, disable=None))
        games = [replace(bench.run(policy, seed, ENDLESS), directions=()) for seed in seeds]
        found[name] = own = report.of({name: games}, ENDLESS, GAMES)["policies"][name]
        rates = " | ".join(f"{own[f'reached_{tile}']:.0%}" for tile in report.BIG_TILES[1:])
        span = "{:,.0f}–{:,.0f}".format(*own["ci95"])
        print(
            f"| {name} | {own['mean_score']:,.0f} | {span} | {rates} | {own['ms_per_move']:.3f} |"
        )
    best, quick = found[bench.GRANDMASTER], found[QUICK]
    times = quick["mean_score"] / found[HEURISTIC]["mean_score"]
    print(f"\nOne spawn deep, the network scores {times:.1f} times as much as the heuristic.")
    is_strong = best["mean_score"] >= LEAST_SCORE and best["ms_per_move"] <= MOST_MS
    return is_strong and times >= LEAST_TIMES_HEURISTIC and quick["ms_per_move"] <= MOST_QUICK_MS


if __name__ == "__main__":
    sys.exit(not main())
