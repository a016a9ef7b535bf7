"""How each block looks in a picture: a cube of one colour, or a model made of small boxes."""

from itertools import product
from typing import NamedTuple

import numpy as np
from PIL.ImageColor import getrgb

from blocks.world.camera import Floats
from blocks.world.tables import BLOCKS

OPACITY = {"air": 0.0, "water": 0.7, "glass": 0.3}
IRON, WOOD, BOARD, WRITING, STALK = "#33343c", "#775434", "#ecd09a", "#3a2712", "#3f8a35"


class Part(NamedTuple):
    """A box in the cell, by its middle's x and z. A sign is drawn facing along z."""

    colour: str
    width: float
    bottom: float
    top: float
    depth: float = 0  # As wide as it is deep, unless given.
    x: float = 0.5
    z: float = 0.5
    glows: bool = False


MODELS = {
    "torch": [Part(WOOD, 0.14, 0, 0.55), Part("#ffb02e", 0.26, 0.55, 0.85, glows=True)],
    "flower": [Part(STALK, 0.08, 0, 0.35), Part("#f0567c", 0.32, 0.35, 0.55)],
    "sapling": [Part(WOOD, 0.1, 0, 0.3), Part("#5aa63f", 0.42, 0.3, 0.7)],
    "lantern": [
        Part(IRON, 0.76, 0, 0.1),
        Part("#ffdf5e", 0.62, 0.1, 0.72, glows=True),
        *(Part(IRON, 0.09, 0.1, 0.72, x=x, z=z) for x, z in product((0.19, 0.81), repeat=2)),
        Part(IRON, 0.7, 0.72, 0.8),
        Part("#ffdf5e", 0.46, 0.8, 0.86, glows=True),
        Part(IRON, 0.22, 0.86, 1),
    ],
    "sign": [
        Part(WOOD, 0.12, 0, 0.4),
        Part(WOOD, 0.98, 0.36, 0.98, 0.1),
        Part(BOARD, 0.86, 0.42, 0.92, 0.12, glows=True),
        Part(WRITING, 0.66, 0.73, 0.8, 0.14),
        Part(WRITING, 0.46, 0.55, 0.62, 0.14),
    ],
}


def looks() -> Floats:
    """For each block: red, green, blue, opacity, and how many parts its model has."""
    return np.array(
        [
            [*getrgb(block.colour), OPACITY.get(block.name, 1), len(MODELS.get(block.name, ()))]
            for block in BLOCKS
        ],
        float,
    )


def models(face_along_x: bool) -> Floats:
    """For each block's parts: two corners, red, green, blue, and 1 if no shade falls on it."""
    table = np.zeros((len(BLOCKS), max(map(len, MODELS.values())), 10))
    for number, block in enumerate(BLOCKS):
        for row, part in zip(table[number], MODELS.get(block.name, ()), strict=False):
            sides = part.width / 2, (part.depth or part.width) / 2
            dx, dz = sides[::-1] if face_along_x else sides
            low, high = (
                (part.x - dx, part.bottom, part.z - dz),
                (part.x + dx, part.top, part.z + dz),
            )
            row[:] = *low, *high, *getrgb(part.colour), part.glows
    return table
