"""`paired-spawn-v1`: every new tile follows from a secret seed and the round.

A draw names a value and an order of cells rather than one cell, so two boards that have
diverged can share it, and on each the tile is still uniform over the empty cells.
"""

import hashlib
import hmac
import struct
from collections.abc import Iterator
from itertools import count

from duels.game.rules.board import EMPTY, Board, Cells, Draw, with_tile

VERSION = "paired-spawn-v1"
SEED_BYTES = 32


def chosen_seed(number: int) -> bytes:
    """For an experiment. Whoever chose it can know every tile."""
    return hashlib.sha256(f"chosen:{number}".encode()).digest()


def starting_board(seed: bytes, cells: Cells = EMPTY) -> Board:
    for index in range(2):
        cells = with_tile(cells, _draw(seed, f"init:{index}").land_on(cells))
    return Board(cells)


def after_move(seed: bytes, round_: int) -> Draw:
    """The tile that follows the move of this round, counted from 0."""
    return _draw(seed, f"move:{round_}")


def _draw(seed: bytes, moment: str) -> Draw:
    # Both loops throw away the top of the range, which would favour the low remainders.
    byte = next(block[0] for block in _blocks(seed, f"{moment}:value") if block[0] < 250)
    words = (
        word
        for block in _blocks(seed, f"{moment}:positions")
        for word in struct.unpack(">16H", block)
    )
    order = list(range(16))
    for size in range(16, 1, -1):
        while (word := next(words)) >= 65536 // size * size:
            pass
        last, other = size - 1, word % size
        order[last], order[other] = order[other], order[last]
    return Draw(4 if byte % 10 == 9 else 2, tuple(order))


def _blocks(seed: bytes, label: str) -> Iterator[bytes]:
    for counter in count():
        # Not `hmac.digest`, which gives up the GIL, and may then wait far longer than it worked.
        yield hmac.new(seed, f"spawn:v1:{label}:{counter}".encode(), "sha256").digest()
