"""Each peak's learned weights, and their files.

A network looks at a board after a slide, through four patterns of five cells in each of the board's
eight symmetries. Each of the 32 sights has a weight for each of two heads, and a head's sum is a
logit. All is in whole numbers, so that every machine finds the same move.
"""

from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.int16]  # As they ship and play.
FineWeights = NDArray[np.int32]  # While they learn: `COARSE` bits finer.

SHIPPED = Path(__file__).with_name("networks")
SHAPE = (4 * 16**5, 2)

WORTH = 0  # The head that chooses moves: a summit is worth more the sooner it comes.
CHANCE = 1  # The head that gives the chance of a summit, if `WORTH` alone chooses from here on.

ONE = 2**20  # Certainty, and also a fine logit of 1.
COARSE = 12  # Bits that a weight needs only while it learns.
WIDEST = 12 * ONE >> COARSE
# A summit is worth a half if the small tiles beside it add up to a sixteenth of it, or to this.
HURRY = 500
# Below this rank of goal, `WORTH` gives only a share of what a summit would be worth right now. So
# little danger is there that a network would else dawdle to the move cap, in hope of a better one.
HIGHEST_RANK = 13

LOGISTIC = np.rint(ONE / (1 + np.exp(np.arange(WIDEST, -WIDEST - 1, -1) / (ONE >> COARSE))))
LOGISTIC = LOGISTIC.astype(np.int32)


@cache
def shipped(goal: int) -> Weights:
    return load(SHIPPED / f"{goal}.npz")


def load(path: Path) -> Weights:
    with np.load(path) as stored:
        return np.ascontiguousarray(stored["weights"].T)


def save(weights: Weights, file: IO[bytes]) -> None:
    np.savez_compressed(file, weights=np.ascontiguousarray(weights.T))


def rounded(weights: FineWeights) -> Weights:
    return ((weights + (1 << COARSE - 1)) >> COARSE).clip(-32768, 32767).astype(np.int16)
