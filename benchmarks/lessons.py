"""Is each lesson's answer right? Run `python -m benchmarks.lessons`. It exits 1 if one is not."""

import sys

from benchmarks import play_outs
from benchmarks.play_outs import Outcome
from duels.game.rules.board import Board
from duels.game.study.judges import SMALLEST_COST
from duels.game.study.lessons import LESSONS, Position

RUNS = 4000
NOISE = 0.01
A_MOVE_SOONER = 0.9


def outcomes(position: Position, goal: int, runs: int = RUNS) -> list[list[Outcome]]:
    """Of its answers, and of its other moves."""
    return [
        [play_outs.after(Board(position.cells), move, goal, runs) for move in moves]
        for moves in (position.answers, position.wrong_moves)
    ]


def holds(right: list[Outcome], wrong: list[Outcome]) -> bool:
    return all(beats(answer, other) for answer in right for other in wrong)


def beats(answer: Outcome, other: Outcome) -> bool:
    """By what the coach would call a mistake, or else as safely and sooner."""
    safer = answer.summits - other.summits
    return safer >= SMALLEST_COST or (safer > -NOISE and other.moves - answer.moves > A_MOVE_SOONER)


def main() -> bool:
    print("| Lesson | Answer: summits, moves | The other moves | Holds |\n|---|---|---|---|")
    verdicts = []
    for lesson in LESSONS.values():
        for position in lesson.positions:
            found = outcomes(position, lesson.before)
            verdicts.append(holds(*found))
            said = (
                "; ".join(f"{one.summits:.0%}, {one.moves:.1f}" for one in each) for each in found
            )
            print(f"| {lesson.title} | {' | '.join(said)} | {verdicts[-1]} |")
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
