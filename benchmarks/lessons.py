"""Is each lesson's answer right? Run `python -m benchmarks.lessons`. It exits 1 if one is not."""

import sys

from benchmarks import play_outs
from benchmarks.play_outs import Outcome
from duels.game.rules.board import Board, Direction, legal_moves
from duels.game.study import reasons
from duels.game.study.judges import SMALLEST_COST
from duels.game.study.lessons import LESSONS, Position

RUNS = 4000
NOISE = 0.01
A_MOVE_SOONER = 0.9


def outcomes(position: Position, goal: int, runs: int = RUNS) -> dict[Direction, Outcome]:
    board = Board(position.cells)
    return {move: play_outs.after(board, move, goal, runs) for move in legal_moves(board.cells)}


def holds(position: Position, found: dict[Direction, Outcome]) -> bool:
    """A move that breaks the method need only be no better. Any other must be clearly worse."""
    answer = position.answer
    return all(
        is_as_safe(found[answer], found[move])
        if reasons.by_method(position.cells, move, answer)
        else beats(found[answer], found[move])
        for move in position.wrong_moves
    )


def is_as_safe(answer: Outcome, other: Outcome) -> bool:
    return answer.summits - other.summits > -NOISE


def beats(answer: Outcome, other: Outcome) -> bool:
    """By what the coach would call a mistake, or else as safely and sooner."""
    is_sooner = is_as_safe(answer, other) and other.moves - answer.moves > A_MOVE_SOONER
    return answer.summits - other.summits >= SMALLEST_COST or is_sooner


def main() -> bool:
    print("| Lesson | Answer: summits, moves | The other moves | Holds |\n|---|---|---|---|")
    verdicts = []
    for lesson in LESSONS.values():
        for position in lesson.positions:
            found = outcomes(position, lesson.before)
            verdicts.append(holds(position, found))
            said = (
                "; ".join(f"{found[move].summits:.0%}, {found[move].moves:.1f}" for move in moves)
                for moves in ([position.answer], position.wrong_moves)
            )
            print(f"| {lesson.title} | {' | '.join(said)} | {verdicts[-1]} |")
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
