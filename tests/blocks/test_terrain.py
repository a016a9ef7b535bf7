from pathlib import Path

import numpy as np
import pytest

from blocks import storage
from blocks.world import terrain
from blocks.world.geometry import WORLD, Point, top_heights
from blocks.world.limits import REACH, SEA_LEVEL
from blocks.world.tables import AIR, BLOCKS, ID, RECIPES, SOURCES, WATER
from tests.blocks.playing import all_blocks


@pytest.mark.parametrize("seed", [*map(str, range(10)), "an island ☀"])
def test_every_island_keeps_the_promises(seed):
    blocks, spawn = terrain.generate(seed), terrain.SPAWN
    heights = top_heights(blocks != AIR)

    assert (blocks[:, 0] == ID["bedrock"]).all()
    assert heights.max() <= 58
    for edge in (blocks[0], blocks[-1], blocks[:, :, 0].T, blocks[:, :, -1].T):
        assert (edge[SEA_LEVEL] == WATER).all()
        assert not edge[SEA_LEVEL + 1 :].any()
    assert (blocks[spawn.moved(y=-1)], blocks[spawn]) == (ID["grass"], AIR)
    natural = {block.name for block in BLOCKS if block.found}
    assert natural <= {BLOCKS[number].name for number in np.unique(blocks)}

    from_surface = heights[:, None, :] + 1 - np.arange(64)[None, :, None] <= REACH
    for name, most in [("log", 12), ("coal_ore", 64), ("stone", 64), ("sand", 64), ("clay", 64)]:
        [nearest] = WORLD.nearest((blocks == ID[name]) & from_surface, spawn)
        assert np.linalg.norm(np.subtract(nearest, spawn)) <= most, name

    coal, iron, lapis = (
        np.nonzero(blocks == ID[f"{ore}_ore"])[1] for ore in ("coal", "iron", "lapis")
    )
    assert len(coal) > len(iron) > len(lapis)
    assert coal.mean() > iron.mean() > lapis.mean()


def test_the_seed_makes_the_island_once(db, settings, capsys):
    settings.BLOCKS_SEED = "first"
    storage.island()
    assert "Making the island" in capsys.readouterr().err

    settings.BLOCKS_SEED = "second"
    assert storage.island().seed == "first"
    assert (all_blocks() == terrain.generate("first")).all()
    assert (all_blocks() != terrain.generate("second")).any()


@pytest.mark.once
def test_a_first_start_leaves_numba_out_of_the_web_process(start_site):
    site = start_site(BLOCKS_SEED="first")
    assert "Making the island: 100%" in site.log()
    assert "llvmlite" not in Path(f"/proc/{site.processes['web'].pid}/maps").read_text()


def test_the_tables_hold_together():
    assert len({block.char for block in BLOCKS} - set("@P")) == len(BLOCKS)
    obtainable = set(SOURCES)
    for recipe in RECIPES.values():
        assert set(recipe.takes) <= obtainable
        obtainable.add(recipe.item)
    assert Point.from_index(Point(255, 63, 1).index) == (255, 63, 1)
