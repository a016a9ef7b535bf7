from functools import cache

import numpy as np
import pytest

from blocks import storage
from blocks.world import terrain
from blocks.world.geometry import WORLD
from blocks.world.tables import ID
from tests.blocks.playing import Agent

generate_once = cache(terrain.generate)


def plain():
    """Grass at y 28, where real islands have their spawn, over dirt and stone."""
    blocks = np.zeros(WORLD.shape, np.uint8)
    for top, block in [(28, "grass"), (27, "dirt"), (25, "stone"), (0, "bedrock")]:
        blocks[:, : top + 1] = ID[block]
    return blocks


@pytest.fixture
def meadow(db, monkeypatch):
    """Ask for this before `site`, which would make a real island."""
    monkeypatch.setattr(terrain, "generate", lambda *arguments: plain())
    return storage.make_island()


@pytest.fixture
def island(db, monkeypatch):
    monkeypatch.setattr(terrain, "generate", lambda *arguments: generate_once("tests"))
    return storage.make_island()


@pytest.fixture
def ada(meadow):
    return Agent("ada", at=(100, 29, 100))


@pytest.fixture
def bob(meadow):
    return Agent("Bob", at=(104, 29, 100))
