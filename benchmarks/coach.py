"""Is the coach right about the ordinary game? Run `python -m benchmarks.coach [PART]`, where a part
is `chances`, `blunders` or `accuracy`. It exits 1 if a target is missed.

The truth is what the network makes when it plays a position out, which never reads the forecast.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, count, islice, pairwise
from random import Random
from statistics import fmean, quantiles

import numpy as np

from benchmarks import casual, play_outs
from duels.game.minds.features import CORNERS, largest_in_corner
from duels.game.minds.grandmaster import search
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction, legal_moves, slide
from duels.game.study import bench, coach, judges

ENDLESS, JUDGE = formats.FORMATS[formats.ENDLESS], judges.Ordinary()
PLAYERS = bench.policies(ENDLESS.rules) | {"casual player": casual.choose}
WEAK = ("random", "greedy", "casual player", "easy", "normal", "hard")
STRONG_GAMES, WEAK_MOVES, TAKE_OVERS, LONGEST_TAKE_OVER = 20, 400_000, 150, 200

GOALS = (512, 1024, 2048, 4096, 8192, 16384)
POSITIONS, FEWEST_TO_JUDGE, PLAY_OUTS = 300, 100, 20  # To a goal, a tenth and a group.
LARGEST_ERROR = 0.05

PLANTED, LEAST_FLAGGED = 20, 19
BLUNDER, FIRST_LOOK, SECOND_LOOK = 0.1, 40, 400  # Of the chance; play-outs of each move.

REVIEWED = {"master": 6, "grandmaster": 3}  # Games. Every other policy has 40.


def boards_of(policy: bench.Policy, number: int, start: Board | None = None) -> Iterator[Board]:
    format_ = ENDLESS
    if start:  # It gets two tiles as any start does, so two are taken off.
        smallest = sorted(range(16), key=lambda cell: start.cells[cell] or 2**20)[:2]
        cells = tuple(0 if cell in smallest else tile for cell, tile in enumerate(start.cells))
        format_ = replace(ENDLESS, start=cells)
    return (turn.before for turn in bench.turns(policy, bench.seed_number(number), format_))


@cache
def strong_boards() -> list[Board]:
    games = [boards_of(lambda board: search.choose(board.cells, 1), n) for n in range(STRONG_GAMES)]
    games += [boards_of(PLAYERS["master"], number) for number in range(2)]
    return [board for game in games for board in game]


@cache
def weak_boards() -> list[Board]:
    """Weak players never make a large tile alone, so they also take over strong ones' games."""
    boards, dice = [], Random(0)
    for player in WEAK:
        games = (boards_of(PLAYERS[player], number) for number in count())
        boards += islice(chain.from_iterable(games), WEAK_MOVES)
        for goal in GOALS[2:]:
            starts = [board for board in strong_boards() if JUDGE.goal(board) == goal]
            for number, start in enumerate(dice.sample(starts, TAKE_OVERS)):
                boards += islice(boards_of(PLAYERS[player], number, start), LONGEST_TAKE_OVER)
    return boards


def chances() -> bool:
    """Of every legal move, by the quick scan behind a curve, and by a mistake's full search."""
    said, dice = defaultdict(list), Random(0)
    for group, boards in (("weak", weak_boards()), ("strong", strong_boards())):
        for (at, way), chance in np.ndenumerate(JUDGE.scan(boards).chances):
            if chance >= 0:
                cell = JUDGE.goal(boards[at]), min(int(10 * chance), 9), group
                said[cell].append((chance, boards[at], judges.DIRECTIONS[way]))

    print("| Goal | Worst tenth | Of weak players' | By the full search | Tenths | Positions |")
    print("|---|---|---|---|---|---|")
    is_true = True
    for goal in GOALS:
        tenths, weak, deep = defaultdict(list), defaultdict(list), defaultdict(list)
        for tenth, group in ((tenth, group) for tenth in range(10) for group in ("weak", "strong")):
            known = said[goal, tenth, group]
            for chance, board, move in dice.sample(known, min(len(known), POSITIONS)):
                found = play_outs.to_next_tile(board, move, PLAY_OUTS, dice.getrandbits(32))
                searched = JUDGE.chances(board)[move]
                tenths[tenth].append(chance - found)
                deep[min(int(10 * searched), 9)].append(searched - found)
                if group == "weak":
                    weak[tenth].append(chance - found)
        worst = [
            max((fmean(gaps) for gaps in each.values() if len(gaps) >= FEWEST_TO_JUDGE), key=abs)
            for each in (tenths, weak, deep)
        ]
        figures = " | ".join(f"{100 * gap:+.1f}" for gap in worst)
        sizes = [len(gaps) for gaps in tenths.values()]
        judged = sum(size >= FEWEST_TO_JUDGE for size in sizes)
        print(f"| {goal} | {figures} | {judged} | {sum(sizes):,} |", flush=True)
        is_true &= max(map(abs, worst)) <= LARGEST_ERROR
    return is_true


def corner_pulls(tile: int) -> Iterator[tuple[Board, Direction]]:
    """Moves that take the largest tile out of its corner, where `grandmaster` leaves it there."""
    boards = [board for board in strong_boards() if max(board.cells) == tile]
    Random(tile).shuffle(boards)
    for board in boards:
        then = slide(board.cells, bench.grandmaster_move(board))
        if any(board.cells[at] == then.cells[at] == tile for at in CORNERS):
            for move in legal_moves(board.cells):
                if not largest_in_corner(slide(board.cells, move).cells):
                    yield board, move
                    break


def costly_moves(tile: int) -> Iterator[tuple[Board, Direction]]:
    """Moves of any kind that play-outs show to cost much, with no help from the coach."""
    boards = [board for board in weak_boards() if max(board.cells) == tile]
    boards += [board for board in strong_boards() if max(board.cells) == tile][::10]
    dice = Random(tile)
    dice.shuffle(boards)
    for board in boards:
        if len(moves := legal_moves(board.cells)) > 1 and board.cells.count(0) < 3:
            one, other = dice.sample(moves, 2)
            if all(
                play_outs.to_next_tile(board, other, runs, runs)
                - play_outs.to_next_tile(board, one, runs, runs + 1)
                >= BLUNDER
                for runs in (FIRST_LOOK, SECOND_LOOK)
            ):
                yield board, one


def blunders() -> bool:
    print("| Largest tile | Pulls from the corner flagged | Costly moves flagged |\n|---|---|---|")
    counts = []
    for tile in (256, *GOALS):
        for planted in (corner_pulls(tile), costly_moves(tile)):
            counts.append(sum(is_flagged(*each) for each in islice(planted, PLANTED)))
        print(f"| {tile} | {counts[-2]} | {counts[-1]} |", flush=True)
    return min(counts) >= LEAST_FLAGGED


def is_flagged(board: Board, move: Direction) -> bool:
    after = replace(board, cells=slide(board.cells, move).cells)
    return bool(coach.consider([board, after], [move], ENDLESS).review["mistakes"])


def accuracy() -> bool:
    print("| Policy | Games | Mean score | Accuracy: mean (middle 80%) | Mistakes a game |")
    print("|---|---|---|---|---|")
    found = []
    for name, policy in bench.policies(ENDLESS.rules).items():
        scores, reviews = [], []
        for number in range(REVIEWED.get(name, 40)):
            game = list(bench.turns(policy, bench.seed_number(number), ENDLESS))
            scores.append(game[-1].after.score)
            reviews.append(coach.consider(*bench.positions(game), ENDLESS).review)
        marks = [review["accuracy"] for review in reviews if review["accuracy"] is not None]
        low, *_, high = quantiles(marks, n=10, method="inclusive")
        told = fmean(len(review["mistakes"]) for review in reviews)
        found.append((fmean(scores), fmean(marks)))
        figures = f"{fmean(scores):,.0f} | {fmean(marks):.1f} ({low:.0f}–{high:.0f}) | {told:.1f}"
        print(f"| {name} | {len(scores)} | {figures} |", flush=True)
    return all(worse < better for (_, worse), (_, better) in pairwise(sorted(found)))


if __name__ == "__main__":
    parts = [
        each for each in (chances, blunders, accuracy) if sys.argv[1:] in ([], [each.__name__])
    ]
    outcomes = [part() for part in parts]
    sys.exit(not (outcomes and all(outcomes)))
