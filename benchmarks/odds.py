"""Are a peak's odds true? Run `python -m benchmarks.odds [GOAL]`. It exits 1 if they are not."""

import sys
import time
from collections import defaultdict
from random import Random
from statistics import fmean, median, quantiles

from tqdm import tqdm

from benchmarks import casual, play_outs
from duels.game.rules import formats
from duels.game.study import bench, coach, judges, reasons

GOAL = int(sys.argv[1]) if sys.argv[1:] else formats.HIGHEST
SUMMIT = formats.PEAKS[GOAL]
JUDGE = judges.Summit(SUMMIT)
PLAYERS = bench.policies(SUMMIT.rules) | bench.VISITORS | {"casual player": casual.choose}
# The classic levels know nothing of the network, so they reach positions as a stranger would.
GROUPS = {
    "Weak": (
        "random",
        "greedy",
        "casual player",
        "classic-easy",
        "classic-normal",
        "easy",
        "normal",
    ),
    "Strong": ("classic-hard", "classic-master", "hard", "expert", "master"),
}
GAMES = 200
REVIEWED = 50
POSITIONS_A_TENTH = 400
FEWEST_TO_JUDGE = 100  # Strong players all but never stand badly on a low peak.
PLAY_OUTS = 100
LARGEST_ERROR = 0.05


def calibrate(games: dict[str, list[list[bench.Turn]]]) -> bool:
    """The curve shows the chance after the assumed level's move, and a lesson its others."""
    said = defaultdict(list)
    for group, players in GROUPS.items():
        for turn in (turn for player in players for game in games[player] for turn in game):
            chances = JUDGE.chances(turn.before)
            assumed = PLAYERS[JUDGE.assumes](turn.before)
            for move, chance in chances.items():
                column = group if move == assumed else "Other moves"
                said[column, min(int(10 * chance), 9)].append((chance, turn.before, move))

    columns, errors, groups_errors, misses = [*GROUPS, "Other moves"], [], [], []
    print(f"| Tenth | {' | '.join(f'{name}: said, found (positions)' for name in columns)} |")
    print("|---|---|---|---|")
    for tenth in range(10):
        cells, in_tenth = [], []
        for column in columns:
            known = said[column, tenth]
            sample = Random(0).sample(known, min(len(known), POSITIONS_A_TENTH))
            if not sample:
                cells.append("none")
                continue
            found = [
                play_outs.after(board, move, GOAL, PLAY_OUTS, seed).summits
                for seed, (_, board, move) in enumerate(sample)
            ]
            chances = [chance for chance, _, _ in sample]
            gaps = [chance - share for chance, share in zip(chances, found, strict=True)]
            in_tenth += gaps
            if len(gaps) >= FEWEST_TO_JUDGE:
                groups_errors.append(abs(fmean(gaps)))
            cells.append(f"{100 * fmean(chances):.1f}, {100 * fmean(found):.1f} ({len(sample)})")
        errors.append(abs(fmean(in_tenth)))
        misses += map(abs, in_tenth)
        print(f"| {10 * tenth}–{10 * tenth + 10}% | {' | '.join(cells)} |", flush=True)
    print(f"\nThe worst tenth is {100 * max(errors):.1f} points out.", end=" ")
    print(f"The worst group within one is {100 * max(groups_errors):.1f} out.", end=" ")
    print(f"One position is {100 * fmean(misses):.1f} out on average.\n")
    return max(errors) <= LARGEST_ERROR


def review_each(games: dict[str, list[list[bench.Turn]]]) -> None:
    print(
        "| Player | Accuracy: mean (middle 80%) | Mistakes a game | By a rule of thumb "
        "| Close calls a game | Agreement with master |\n|---|---|---|---|---|---|"
    )
    seconds = []
    for player, played in games.items():
        reviews = []
        for game in played[:REVIEWED]:
            started = time.process_time()
            reviews.append(coach.consider(*bench.positions(game), SUMMIT).review)
            if SUMMIT.is_at_goal(game[-1].after):
                seconds.append(time.process_time() - started)
        marks = [review["accuracy"] for review in reviews]
        low, *_, high = quantiles(marks, n=10)
        by_rule = [
            one["reason"]["code"] in reasons.RULES_OF_THUMB
            for review in reviews
            for one in review["mistakes"]
        ]
        calls, agreed = (sum(one[key] for one in reviews) for key in ("close_calls", "agreed"))
        print(
            f"| {player} | {fmean(marks):.1f} ({low:.0f}–{high:.0f}) "
            f"| {len(by_rule) / REVIEWED:.1f} | {f'{fmean(by_rule):.0%}' if by_rule else ''} "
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
