"""The layout of the ordinary game's network, and its file.

It looks at a board after a slide, in each of the board's eight symmetries. Four patterns of six
cells see every tile from 512 up as one kind, so what they learn on the way to 4096 still holds on
the way to 32768. Four patterns of four cells see each tile as it is, and so know the large ones'
order. One more weight goes by the sum of the tiles. Together they give a logit of the board's
*worth*, which is near 1 if the game will last for a thousand moves and more, and 0 if it ends now.

All is in whole numbers, so that every machine finds the same move.
"""

from functools import cache
from pathlib import Path

import numpy as np

from duels.game.minds.weights import SHIPPED, Weights

FILE = SHIPPED / "grandmaster.npy"

KINDS = 10  # Of cell, to a pattern of six: empty, each tile up to 256, and any larger.
SIX, FOUR = KINDS**6, 16**4  # Weights to a pattern.
FIRST_FOUR = 4 * SIX
FIRST_SUM = FIRST_FOUR + 4 * FOUR
SUM_STEP, MOST_SUM = 16, 65536
SIZE = FIRST_SUM + MOST_SUM // SUM_STEP

LOGIT_BITS = 12  # After the point, in a weight as it ships.


@cache
def shipped() -> Weights:
    return load(FILE)


def load(path: Path) -> Weights:
    """Mapped and not read, so all of a machine's processes share one copy."""
    return np.asarray(np.load(path, mmap_mode="r"))


def save(weights: Weights, path: Path) -> None:
    with path.open("xb") as file:
        np.save(file, weights)
