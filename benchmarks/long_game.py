"""A real counted game of 50,000 moves, which makes the 65536 tile, for benchmarks to replay.

    python -m benchmarks.long_game    searches for it afresh, and rewrites long_game.bin

Whoever knows the seed knows every tile, and then a beam search is enough. The file holds the seed,
and then the directions, four to a byte.
"""

from itertools import count
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

from duels.game.rules import spawns
from duels.game.rules.board import Board, Direction, play

FILE = Path(__file__).with_suffix(".bin")
MOVES = 50_000
STRIDE = 200  # Moves kept from each search, which looks twice as far.
NARROWEST, WIDEST = 64, 65_536
WAYS = list(Direction)
GRID = np.arange(16).reshape(4, 4)
LINES = np.array([GRID.T, GRID[:, ::-1], GRID.T[:, ::-1], GRID])  # Each from its wall, by `WAYS`.
SNAKE = 0.5 ** np.array([0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12])

Numbers = NDArray[np.int64]


def game() -> tuple[bytes, list[Direction]]:
    """Its seed and its moves."""
    content = FILE.read_bytes()
    seed, packed = content[: spawns.SEED_BYTES], content[spawns.SEED_BYTES :]
    return seed, [WAYS[byte >> shift & 3] for byte in packed for shift in (0, 2, 4, 6)]


@njit
def _move(cells: Numbers, way: int, tile: int, order: Numbers, after: Numbers) -> bool:
    """Writes the next board to `after`, if the slide moves anything."""
    after[:] = 0
    has_moved = False
    for line in range(4):
        place, unmerged = -1, 0
        for index in range(4):
            value = cells[LINES[way, line, index]]
            if not value:
                continue
            if value == unmerged:
                unmerged = 0
            else:
                place, unmerged = place + 1, value
            after[LINES[way, line, place]] += value
            has_moved |= place != index
    for cell in order:
        if has_moved and not after[cell]:
            after[cell] = tile
            break
    return has_moved


@njit
def _beam(start: Numbers, tiles: Numbers, orders: Numbers, width: int) -> Numbers:
    """The best line through all these tiles, or an empty one if every line is blocked."""
    boards = start.reshape(1, 16)
    steps = np.zeros((len(tiles), width), np.int64)  # Each board's parent, times 4, and its way.
    for turn in range(len(tiles)):
        children = np.zeros((4 * len(boards), 16), np.int64)
        values = np.zeros(len(children))
        for child in range(len(children)):
            if _move(boards[child // 4], child % 4, tiles[turn], orders[turn], children[child]):
                for cell in range(16):  # The fraction tells apart boards that would else tie.
                    values[child] += children[child, cell] * SNAKE[cell] * (1 + cell**0.5 / 99)
        kept, last = 0, 0.0
        for child in np.argsort(-values):
            if kept < width and values[child] not in (0.0, last):
                steps[turn, kept], last = child, values[child]
                kept += 1
        if not kept:
            return tiles[:0]
        boards = children[steps[turn, :kept]]
    line, best = np.zeros(len(tiles), np.int64), 0
    for turn in range(len(tiles) - 1, -1, -1):
        best, line[turn] = divmod(steps[turn, best], 4)
    return line


def search(seed: bytes, moves: int) -> list[int] | None:
    """Where it is stuck, it goes back a stride and widens."""
    draws = [spawns.after_move(seed, round_) for round_ in range(moves + STRIDE)]
    tiles, orders = map(np.array, zip(*draws, strict=True))
    boards: list[Board] = [spawns.starting_board(seed)]
    ways: list[int] = []
    width, stuck_at = NARROWEST, 0
    while (made := len(ways)) < moves:
        ahead = slice(made, made + 2 * STRIDE)
        line = _beam(np.array(boards[-1].cells), tiles[ahead], orders[ahead], width)
        for way in line[:STRIDE]:
            boards.append(play(boards[-1], WAYS[way], draws[len(ways)])[0])
            ways.append(int(way))
        if not len(line):
            width, stuck_at, back = 4 * width, max(stuck_at, made), max(0, made - STRIDE)
            del ways[back:], boards[back + 1 :]
            if width > WIDEST:
                print(f"Stuck after {stuck_at:,} moves.", flush=True)
                return None
        elif made > stuck_at:
            width = NARROWEST
    return ways


def main() -> None:
    for seed in map(spawns.chosen_seed, count()):
        if ways := search(seed, MOVES):
            packed = np.array(ways).reshape(-1, 4) @ (1, 4, 16, 64)
            FILE.write_bytes(seed + bytes(packed.tolist()))
            return


if __name__ == "__main__":
    main()
