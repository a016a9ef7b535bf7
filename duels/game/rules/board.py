"""The rules of 2048: sliding, merging and placing a new tile."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

Cells = tuple[int, ...]
"""Tile values, row by row, with 0 for an empty cell. Only `records` has other sizes than 4×4."""

EMPTY: Cells = (0,) * 16
SPAWN_CHANCES = {2: 0.9, 4: 0.1}


class Direction(StrEnum):
    """Declared in the order that breaks every tie."""

    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"


class Spawn(NamedTuple):
    """A new tile, where it landed."""

    cell: int
    value: int


class Draw(NamedTuple):
    """A new tile before it meets a board: it lands in the first empty cell of `order`."""

    value: int
    order: tuple[int, ...]

    def land_on(self, cells: Cells) -> Spawn:
        return Spawn(next(cell for cell in self.order if not cells[cell]), self.value)


class Slide(NamedTuple):
    cells: Cells
    gain: int


Slider = Callable[[Cells, Direction], Slide]


@dataclass(frozen=True, slots=True)
class Board:
    cells: Cells
    score: int = 0
    round: int = 0


class NothingMoved(Exception):
    def __init__(self, direction: Direction) -> None:
        super().__init__(f"Sliding {direction} moves nothing.")
        self.direction = direction


# For each direction, the cells line by line, each line starting at the wall that tiles slide to.
_LINES = {
    Direction.UP: (0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
    Direction.RIGHT: (3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12),
    Direction.DOWN: (12, 8, 4, 0, 13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3),
    Direction.LEFT: tuple(range(16)),
}
_TO_LINES = {direction: itemgetter(*order) for direction, order in _LINES.items()}
_TO_ROWS = {
    direction: itemgetter(*map(order.index, range(16))) for direction, order in _LINES.items()
}


def _settle(line: Cells) -> Iterator[tuple[int, bool]]:
    """A slid line's tiles, each with whether a merge made it. A tile merges at most once."""
    waiting = [tile for tile in line if tile]
    while waiting:
        tile = waiting.pop(0)
        if waiting and waiting[0] == tile:
            yield tile + waiting.pop(0), True
        else:
            yield tile, False


@lru_cache(maxsize=18**4)  # Every line of tiles up to 2^17.
def slide_line(line: Cells) -> Slide:
    """Slide a line of cells toward the first one."""
    settled = list(_settle(line))
    tiles = (*(tile for tile, _ in settled), *[0] * (len(line) - len(settled)))
    return Slide(tiles, sum(tile for tile, is_merged in settled if is_merged))


def merges(cells: Cells, direction: Direction) -> dict[int, int]:
    """The tiles that a slide makes by merging, by the cell where each ends up."""
    lines = _TO_LINES[direction](cells)
    return {
        _LINES[direction][place]: tile
        for first in range(0, 16, 4)
        for place, (tile, is_merged) in enumerate(_settle(lines[first : first + 4]), first)
        if is_merged
    }


def slide(cells: Cells, direction: Direction) -> Slide:
    # Unrolled, because replaying a journal spends most of its own time here.
    lines = _TO_LINES[direction](cells)
    first, gain1 = slide_line(lines[:4])
    second, gain2 = slide_line(lines[4:8])
    third, gain3 = slide_line(lines[8:12])
    fourth, gain4 = slide_line(lines[12:])
    moved = _TO_ROWS[direction](first + second + third + fourth)
    return Slide(moved, gain1 + gain2 + gain3 + gain4)


def legal_moves(cells: Cells) -> list[Direction]:
    return [direction for direction in Direction if slide(cells, direction).cells != cells]


def is_blocked(cells: Cells) -> bool:
    # A full board moves only by merging, and a merge one way is a merge the opposite way too.
    return 0 not in cells and not (
        slide(cells, Direction.LEFT).gain or slide(cells, Direction.UP).gain
    )


def with_tile(cells: Cells, spawn: Spawn) -> Cells:
    return (*cells[: spawn.cell], spawn.value, *cells[spawn.cell + 1 :])


def play(board: Board, direction: Direction, draw: Draw) -> tuple[Board, Spawn]:
    """Make a move, and say where the drawn tile landed."""
    slid = _move(board, direction, slide)
    spawn = draw.land_on(slid.cells)
    return _next_board(board, slid, spawn), spawn


def place(board: Board, direction: Direction, spawn: Spawn, slider: Slider = slide) -> Board:
    """Replay a move whose spawn is on record, refusing a spawn that could not have happened."""
    slid = _move(board, direction, slider)
    if spawn.value not in SPAWN_CHANCES:
        raise ValueError(f"A new tile is a 2 or a 4, not {spawn.value}.")
    if not 0 <= spawn.cell < len(slid.cells) or slid.cells[spawn.cell]:
        raise ValueError(f"Cell {spawn.cell} is not an empty cell.")
    return _next_board(board, slid, spawn)


def _move(board: Board, direction: Direction, slider: Slider) -> Slide:
    slid = slider(board.cells, direction)
    if slid.cells == board.cells:
        raise NothingMoved(direction)
    return slid


def _next_board(board: Board, slid: Slide, spawn: Spawn) -> Board:
    return Board(with_tile(slid.cells, spawn), board.score + slid.gain, board.round + 1)
