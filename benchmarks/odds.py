"""Are Summit's odds true? Run `python -m benchmarks.odds`; it exits 1 if a target is missed."""

import sys
import time
from collections import defaultdict
from random import Random
from statistics import fmean, median, quantiles

import numpy as np
from numba import njit
from tqdm import tqdm

from duels.game.minds import network
from duels.game.minds.search import pack, slide_packed, spawn
from duels.game.rules import formats
from duels.game.rules.board import slide
from duels.game.study import bench, coach, odds

SUMMIT = formats.FORMATS[formats.SUMMIT]
PLAYERS = bench.policies(SUMMIT.rules) | bench.VISITORS
# The classic levels know nothing of the network, so they reach positions as a stranger would.
GROUPS = {
    "Weak": ("random", "greedy", "classic-easy", "classic-normal", "easy", "normal"),
    "Strong": ("classic-hard", "classic-master", "hard", "expert", "master"),
}
GAMES = 200
REVIEWED = 50
POSITIONS_A_TENTH = 400
PLAY_OUTS = 200
LARGEST_ERROR = 0.05


@njit
def share_of_summits(weights: network.Weights, start: int, moves: int, seed: int) -> float:
    """Plays on as `expert`, which never looks at the head that is being checked."""
    np.random.seed(seed)
    summits = 0
    for _ in range(PLAY_OUTS):
        afterstate = start
        for _ in range(moves):
            if network.is_summit(afterstate):
                break
            board, best = spawn(afterstate), -1
            for direction in range(4):
                slid = slide_packed(board, direction)
                worth = network.look(weights, slid)[network.WORTH] if slid != board else -1
                if worth > best:
                    best, afterstate = worth, slid
            if best < 0:
                break
        summits += network.is_summit(afterstate)
    return summits / PLAY_OUTS


def calibrate(games: dict[str, list[list[bench.Turn]]]) -> bool:
    """The curve shows the chance after the assumed level's move, and a lesson its others."""
    said = defaultdict(list)
    for group, players in GROUPS.items():
        for turn in (turn for player in players for game in games[player] for turn in game):
            chances = odds.chances(turn.before)
            assumed = PLAYERS[odds.ASSUMES](turn.before)
            for move, chance in chances.items():
                column = group if move == assumed else "Other moves"
                said[column, min(int(10 * chance), 9)].append((chance, turn.before, move))

    columns, errors, misses = [*GROUPS, "Other moves"], [], []
    print(f"| Tenth | {' | '.join(f'{name}: said, found (positions)' for name in columns)} |")
    print("|---|---|---|---|")
    for tenth in range(10):
        cells = []
        for column in columns:
            known = said[column, tenth]
            sample = Random(0).sample(known, min(len(known), POSITIONS_A_TENTH))
            found = [
                share_of_summits(
                    network.shipped(),
                    pack(slide(board.cells, move).cells),
                    SUMMIT.move_cap - board.round - 1,
                    seed,
                )
                for seed, (_, board, move) in enumerate(sample)
            ]
            chances = [chance for chance, _, _ in sample]
            errors.append(abs(fmean(chances) - fmean(found)))
            misses += [abs(chance - share) for chance, share in zip(chances, found, strict=True)]
            cells.append(f"{100 * fmean(chances):.1f}, {100 * fmean(found):.1f} ({len(sample)})")
        print(f"| {10 * tenth}–{10 * tenth + 10}% | {' | '.join(cells)} |", flush=True)
    print(f"\nThe worst tenth is {100 * max(errors):.1f} points out.", end=" ")
    print(f"One position is {100 * fmean(misses):.1f} out on average.\n")
    return max(errors) <= LARGEST_ERROR


def review_each(games: dict[str, list[list[bench.Turn]]]) -> None:
    print(
        "| Player | Accuracy: mean (middle 80%) | Mistakes a game | With a reason "
        "| Close calls a game | Agreement with master |\n|---|---|---|---|---|---|"
    )
    seconds = []
    for player, played in games.items():
        reviews = []
        for game in played[:REVIEWED]:
            started = time.process_time()
            reviews.append(coach.review([(turn.before, turn.direction) for turn in game], SUMMIT))
            odds.curve([turn.after for turn in game], SUMMIT)
            if SUMMIT.is_at_goal(game[-1].after):
                seconds.append(time.process_time() - started)
        marks = [review["accuracy"] for review in reviews]
        low, *_, high = quantiles(marks, n=10)
        reasons = [bool(one["reason"]) for review in reviews for one in review["mistakes"]]
        calls, agreed = (sum(one[key] for one in reviews) for key in ("close_calls", "agreed"))
        print(
            f"| {player} | {fmean(marks):.1f} ({low:.0f}–{high:.0f}) "
            f"| {len(reasons) / REVIEWED:.1f} | {f'{fmean(reasons):.0%}' if reasons else ''} "
            f"| {calls / REVIEWED:.0f} | {agreed / calls:.0%} |"
        )
    print(f"\nReviewing a whole climb takes {median(seconds):.2f} CPU seconds.")


def main() -> bool:
    games = {
        player: [
            list(bench.turns(PLAYERS[player], bench.seed_number(number), SUMMIT))
            for number in range(GAMES)
        ]
        for player in tqdm([*GROUPS["Weak"], *GROUPS["Strong"]], leave=False, disable=None)
    }
    is_true = calibrate(games)
    review_each(games)
    return is_true


if __name__ == "__main__":
    sys.exit(not main())
