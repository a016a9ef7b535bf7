"""Learn's lessons: a rule of thumb each, and a few positions in which it finds the move.

`benchmarks.lessons` checks every answer by play-outs.
"""

from dataclasses import dataclass

from arcade.base.english import english
from arcade.base.types import Json
from duels.game.rules.board import Cells, Direction, legal_moves
from duels.game.study import guide, method, reasons


@dataclass(frozen=True)
class Position:
    answer: Direction
    cells: Cells

    @property
    def wrong_moves(self) -> list[Direction]:
        return [move for move in legal_moves(self.cells) if move != self.answer]

    def as_json(self) -> Json:
        """In the form of the guide's advice, which here stops every move but the answer."""
        stops = {move: reasons.by_rule(self.cells, move, self.answer) for move in self.wrong_moves}
        return {"cells": self.cells, **guide.as_json(self.answer, stops)}


@dataclass(frozen=True)
class Lesson:
    name: str  # In its address, and in the database.
    title: str
    rule: str
    before: int  # The goal that it leads to, and that its positions aim for.
    positions: tuple[Position, ...]


def _positions(drawn: str, *answers: str) -> tuple[Position, ...]:
    """Boards drawn side by side, with a bar between them."""
    rows = [line.replace(".", "0").split("|") for line in drawn.strip().splitlines()]
    boards = (tuple(map(int, " ".join(board).split())) for board in zip(*rows, strict=True))
    return tuple(Position(*each) for each in zip(map(Direction, answers), boards, strict=True))


CORNER = """
   .    .    .    4 |    .    .    .    . |    .    .    .    .
   4    2    8    2 |    8    2    .    . |    4    2    8    2
  64   32   16   32 |   16   32    8    2 |   64   16    8    2
1024  512  256  128 | 1024  512  256  128 | 1024  512  256  128
"""
ROW = """
   .    .    .    . |    .    .    .    . |    .    .    .    .
  16    4    .    . |   32   64    2   64 |   64    .    4   64
  16    .    2  128 |    .    2    .    4 |   16    2   32    .
1024  512  256    . | 1024  512  256    . | 1024  512  256    .
"""
ORDER = """
   .    .    .    . |    .    .    .    . |    .    .    .    .
   .    8    .  128 |   32   32    8    . |    8    .   64   32
   .    2   64    . |   16   64  128    . |    2   16    .  128
2048 1024  512  256 | 2048 1024  512  256 | 2048 1024  512  256
"""
LINE = """
   .    .    .    . |    .    2    .    . |    .    .    .    . |    .    .    .    .
   .    .    2    . |    .    .    .    2 |    .    2    .    4 |    2    4    .    .
   4    8  128  128 |    .    4    8  256 |    .    4    8    2 |    4    8    2    .
2048 1024  512  256 | 2048 1024  512  256 | 2048 1024  512  512 | 2048 1024 1024    .
"""
RECOVER = """
   2    4    8    4 |    .    .    .    . |    2    4    8    4
   4   32  512   64 |    .    .    2    4 | 4096   16  512    8
4096 2048 1024   16 |    .    8  256  512 |    . 2048 1024   32
   .    .    .    2 |    . 4096 2048 1024 |    .    .    .    2
"""

LESSONS = {
    lesson.name: lesson
    for lesson in (
        Lesson(
            "corner",
            english("Hold the corner"),
            method.CORNER,
            2048,
            _positions(CORNER, "left", "right", "down"),
        ),
        Lesson(
            "row",
            english("Keep the edge full"),
            method.EDGE,
            2048,
            _positions(ROW, "down", "down", "down"),
        ),
        Lesson(
            "order",
            english("Build in order"),
            method.ORDER,
            4096,
            _positions(ORDER, "down", "right", "down"),
        ),
        Lesson(
            "line",
            english("Finish the merges"),
            method.MERGE,
            4096,
            _positions(LINE, "right", "down", "left", "left"),
        ),
        Lesson(
            "recover",
            english("Recover the corner"),
            method.RECOVER,
            8192,
            _positions(RECOVER, "down", "left", "down"),
        ),
    )
}
