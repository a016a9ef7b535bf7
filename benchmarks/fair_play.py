"""How near honest play comes to the bounds that hold a result, and how many copies they catch.

Programs stand in for people. Run `python -m benchmarks.fair_play`.
"""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import cycle, pairwise, permutations, takewhile
from operator import eq
from random import Random
from typing import NamedTuple

from benchmarks import casual
from benchmarks.targets import Targets
from duels.game.minds import engine
from duels.game.record import fair_play
from duels.game.rules import spawns
from duels.game.rules.board import Board, Direction, legal_moves, play, slide
from duels.game.rules.formats import PEAKS

DAYS = 12  # For each peak.
OF_EACH_KIND = 50
LINES = 20_000
DOWN, LEFT, RIGHT, UP = Direction.DOWN, Direction.LEFT, Direction.RIGHT, Direction.UP
PATTERNS = [(LEFT, DOWN), (DOWN, LEFT, DOWN, RIGHT), (LEFT, DOWN, RIGHT, UP), (LEFT, LEFT, DOWN)]
ORDERS = [(*ways, UP) for ways in permutations((LEFT, DOWN, RIGHT))]

Chooser = Callable[[Board], Direction]


class Move(NamedTuple):
    direction: Direction
    before: Board
    at: datetime = datetime(2027, 1, 1, tzinfo=UTC)


def masher(dice: Random, goal: int) -> Chooser:
    """Goes round a few keys without looking, and never slips."""
    keys = cycle(dice.choice(PATTERNS))

    def choose(board: Board) -> Direction:
        legal = legal_moves(board.cells)
        tries = (next(keys) for _ in range(12))
        return next((way for way in tries if way in legal), legal[-1])

    return choose


def cornerer(dice: Random, goal: int) -> Chooser:
    """Takes the first way of a favourite order that moves, and never slips."""
    order = dice.choice(ORDERS)
    return lambda board: min(legal_moves(board.cells), key=order.index)


def merger(dice: Random, goal: int) -> Chooser:
    """Takes the largest merge, else as the cornerer, and never slips."""
    order = dice.choice(ORDERS)
    return lambda board: min(
        legal_moves(board.cells),
        key=lambda way: (way == UP, -slide(board.cells, way).gain, order.index(way)),
    )


def casual_player(dice: Random, goal: int) -> Chooser:
    return lambda board: casual.choose(board, dice=dice)


def follower_of(fidelity: float) -> Callable[[Random, int], Chooser]:
    """All of these think alike: they agree with one expert this often, and else play casually."""

    def kind(dice: Random, goal: int) -> Chooser:
        return lambda board: (
            engine.choose(board, "harder", PEAKS[goal].rules)
            if dice.random() < fidelity
            else casual.choose(board, dice=dice)
        )

    return kind


KINDS = [masher, cornerer, merger, casual_player, follower_of(0.5), follower_of(0.8)]


def run(choose: Chooser, goal: int, seed: bytes) -> list[Move]:
    board, moves = PEAKS[goal].starting_board(seed), []
    while PEAKS[goal].status_of(board) == "playing":
        moves.append(Move(choose(board), board))
        board, _ = play(board, moves[-1].direction, spawns.after_move(seed, board.round))
    return moves


def in_common(one: list[Direction], other: list[Direction]) -> int:
    return len(list(takewhile(bool, map(eq, one, other))))


def day(goal_and_number: tuple[int, int]) -> tuple[list[int], Counter[str]]:
    """The free choices that each run shares with its nearest, and which could be copied unseen."""
    goal, number = goal_and_number
    seed, dice = spawns.chosen_seed(number), Random(f"{goal_and_number}")
    runs = [run(kind(dice, goal), goal, seed) for kind in KINDS for _ in range(OF_EACH_KIND)]
    lines = sorted((([move.direction for move in each], each) for each in runs), key=lambda e: e[0])
    shared = [
        max(fair_play.free_choices(moves[: in_common(one, other)]), default=0)
        for (one, moves), (other, _) in pairwise(lines)
    ]
    good = runs[-OF_EACH_KIND:]
    caught = sum(fair_play.signs_of(each).opening is not None for each in good)
    return shared, Counter(caught=caught, copies=len(good))


def arrivals(dice: Random) -> list[float]:
    """When the site gets each of 256 moves, pressed at up to 30 a second, on a line that stalls.
    As the page does, keys wait for the last message's answer, and leave together."""
    pace, usual = dice.uniform(8, 30), dice.choice([0.005, 0.05, 0.15, 0.4])
    times: list[float] = []
    pressed = answered = 0.0
    while len(times) < 256:
        sent, waiting = max(pressed, answered), 0
        while pressed <= sent:
            waiting, pressed = waiting + 1, pressed + dice.uniform(0.3, 1.7) / pace
        there, back = (dice.expovariate(1 / usual) + 3 * (dice.random() < 0.03) for _ in "ab")
        times += [sent + there] * min(waiting, fair_play.MOVES_A_MESSAGE)
        answered = sent + there + back
    return [at - times[0] for at in times]


def main() -> None:
    targets = Targets()
    with ProcessPoolExecutor() as pool:
        for goal in PEAKS:
            days = list(pool.map(day, [(goal, number) for number in range(DAYS)]))
            shared = [count for counts, _ in days for count in counts]
            copies = sum((tally for _, tally in days), Counter[str]())
            targets.check(
                f"{goal}: of {len(days) * len(KINDS) * OF_EACH_KIND:,} honest runs, two shared "
                f"{max(shared)} free choices at most (held from {fair_play.FREE_CHOICES}). A good "
                f"run's copy is held {copies['caught'] / copies['copies']:.0%} of the time",
                max(shared) < fair_play.FREE_CHOICES,
            )
    dice = Random(1)
    nearest = max(fair_play.haste(arrivals(dice)) for _ in range(LINES))
    targets.check(
        f"Of {LINES:,} quick runs, the nearest had {-nearest:.1f} moves to spare", nearest <= 0
    )
    targets.exit()


if __name__ == "__main__":
    main()
