"""Islands for tests, which cost far less than a new one."""

import secrets
from functools import cache

import numpy as np

from blocks import storage
from blocks.world import terrain
from blocks.world.geometry import WORLD
from blocks.world.tables import ID

generate_once = cache(terrain.generate)


def plain():
    """Grass at y 28, where real islands have their spawn, over dirt and stone."""
    blocks = np.zeros(WORLD.shape, np.uint8)
    for top, block in [(28, "grass"), (27, "dirt"), (25, "stone"), (0, "bedrock")]:
        blocks[:, : top + 1] = ID[block]
    return blocks


def make_island(blocks):
    return storage.store_island(secrets.token_hex(8), blocks)


def make_usual_island():
    return make_island(generate_once("tests"))
