"""A game record: a size, the starting tiles, and each move with the tile that followed it.

Its moves are text, three characters each: the direction's first letter, the new tile's cell in
base 36, and its value. A legal record shows that the rules were kept, and not that it is honest.
"""

import string
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from duels.game.rules.board import (
    SPAWN_CHANCES,
    Board,
    Cells,
    Direction,
    NothingMoved,
    Slide,
    Spawn,
    place,
    slide_line,
)

MOVE_LENGTH = 3
CELL_DIGITS = string.digits + string.ascii_lowercase
LETTERS = {direction[0]: direction for direction in Direction}
MOVES_PATTERN = "^([urdl][0-9a-z][24])*$"


class Size(NamedTuple):
    rows: int
    columns: int

    def __str__(self) -> str:
        return f"{self.rows}×{self.columns}"

    def slide(self, cells: Cells, direction: Direction) -> Slide:
        moved, gain = list(cells), 0
        for line in _lines(self, direction):
            moved[line], scored = slide_line(cells[line])
            gain += scored
        return Slide(tuple(moved), gain)

    def is_blocked(self, cells: Cells) -> bool:
        return all(self.slide(cells, direction).cells == cells for direction in Direction)


USUAL = Size(4, 4)
SIZES = (Size(2, 4), Size(3, 3), Size(3, 4), USUAL, Size(5, 5), Size(6, 6))


class GameRecord(NamedTuple):
    size: Size
    start: Cells
    moves: str


class Illegal(Exception):
    pass


@cache
def _lines(size: Size, direction: Direction) -> list[slice]:
    """Each starts at the wall that its tiles slide to."""
    count, columns = size.rows * size.columns, size.columns
    firsts, tops = range(0, count, columns), range(columns)
    return {
        Direction.LEFT: [slice(at, at + columns) for at in firsts],
        Direction.RIGHT: [slice(at + columns - 1, at - 1 if at else None, -1) for at in firsts],
        Direction.UP: [slice(at, None, columns) for at in tops],
        Direction.DOWN: [slice(count - columns + at, None, -columns) for at in tops],
    }[direction]


def written(direction: Direction, spawn: Spawn) -> str:
    return f"{direction[0]}{CELL_DIGITS[spawn.cell]}{spawn.value}"


def moves_in(text: str) -> Iterator[tuple[Direction, Spawn]]:
    for way, cell, value in zip(text[0::3], text[1::3], text[2::3], strict=True):
        yield LETTERS[way], Spawn(int(cell, 36), int(value))


def opening(size: Size, start: Cells) -> Board:
    tiles = [tile for tile in start if tile]
    if len(start) != size.rows * size.columns:
        raise Illegal(f"A {size} board has {size.rows * size.columns} cells.")
    if len(tiles) != 2 or not set(tiles) <= SPAWN_CHANCES.keys():
        raise Illegal("A game starts with two tiles, each a 2 or a 4.")
    return Board(start)


def replay(size: Size, board: Board, text: str) -> Board:
    """Where these moves lead from that board."""
    for direction, spawn in moves_in(text):
        try:
            board = place(board, direction, spawn, size.slide)
        except (NothingMoved, ValueError) as error:
            raise Illegal(f"Move {board.round + 1:,}: {error}") from None
    return board
