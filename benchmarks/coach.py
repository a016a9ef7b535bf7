"""Is the coach right? Run `python -m benchmarks.coach`; it exits 1 if a target is missed."""

import sys
import time
from itertools import pairwise
from statistics import fmean

from tqdm import tqdm

from duels.game.rules import formats
from duels.game.rules.board import Board, Direction, legal_moves
from duels.game.study import bench, coach

GAMES = {"random": 20, "easy": 20, "normal": 20, "hard": 10, "master": 5}
SAMPLE_EVERY = 25
MOST_FLAGGED = 0.02


def play(policy: str) -> list[list[tuple[Board, Direction]]]:
    seeds = map(bench.seed_number, range(GAMES[policy]))
    games = (
        bench.turns(bench.POLICIES[policy], seed, formats.FORMATS[formats.CLASSIC])
        for seed in seeds
    )
    return [[(turn.before, turn.direction) for turn in game] for game in games]


def main() -> bool:
    accuracy, flagged = {}, {}
    played = {policy: play(policy) for policy in GAMES}
    print("| Policy | Games | Accuracy: mean (range) | Moves flagged | Seconds a review |")
    print("|---|---|---|---|---|")
    for policy, games in played.items():
        started = time.process_time()
        reviews = [coach.review(game) for game in tqdm(games, policy, leave=False, disable=None)]
        seconds = (time.process_time() - started) / len(games)
        marks = [review["accuracy"] for review in reviews]
        accuracy[policy] = fmean(marks)
        flagged[policy] = sum(len(review["mistakes"]) for review in reviews) / sum(map(len, games))
        print(
            f"| {policy} | {len(games)} | {accuracy[policy]:.1f} ({min(marks)}–{max(marks)}) "
            f"| {flagged[policy]:.2%} | {seconds:.1f} |"
        )

    # The shortlist is master's own search, so it cannot doubt master. The play-outs can.
    moves = [move for game in played["master"] for move in game]
    sample = [move for move in moves if len(legal_moves(move[0].cells)) > 1][::SAMPLE_EVERY]
    doubted = fmean(bool(coach.judge(*move)) for move in tqdm(sample, leave=False, disable=None))
    print(f"\nWith no shortlist, play-outs flag {doubted:.2%} of {len(sample)} of master's moves.")
    in_order = all(worse < better for worse, better in pairwise(accuracy.values()))
    return in_order and max(flagged["master"], doubted) < MOST_FLAGGED


if __name__ == "__main__":
    sys.exit(not main())
