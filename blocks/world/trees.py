"""The shapes of trees, and how saplings grow and forests come back."""

from collections.abc import Iterable
from functools import cache
from random import Random

import numpy as np

from blocks.world.geometry import Blocks, Box, Mask, Point, beside, top_heights
from blocks.world.grid import NOBODY, Grid
from blocks.world.limits import HEIGHT, SPAWN_GUARD
from blocks.world.tables import AIR, DIRT, GRASS, LEAVES, LOG, SAPLING, SOLID

CROWN = 2  # How far leaves spread from the trunk.
SHORTEST_TRUNK = 3
BUILD_CLEARANCE = 5
THINNED = 0.75


@cache
def tree_shape(trunk: int, *, conifer: bool = False) -> Blocks:
    """A tree in a box of air, its trunk in the middle column."""
    # Each level's squared radius, from the top down.
    levels = [0, 1, 2, 1, 5, 2, 5][:trunk] if conifer else [1, 2, 5, 5][: trunk - 1]
    shape = np.zeros((2 * CROWN + 1, trunk + 2, 2 * CROWN + 1), np.uint8)
    x, z = np.ogrid[-CROWN : CROWN + 1, -CROWN : CROWN + 1]
    for down, spread in enumerate(levels):
        shape[:, -1 - down][x**2 + z**2 <= spread] = LEAVES
    shape[CROWN, :trunk, CROWN] = LOG
    return shape


def tree_box(root: Point, shape: Blocks) -> Box:
    return Box(root.moved(-CROWN, 0, -CROWN), root.moved(CROWN, shape.shape[1] - 1, CROWN))


def grow_tree(grid: Grid, root: Point, spawn: Point, bodies: Iterable[Point], rng: Random) -> bool:
    """Turn a sapling into a tree that is nobody's, if it has soil and room."""
    if grid.block_at(root) != SAPLING or grid.block_at(root.moved(y=-1)) not in (GRASS, DIRT):
        return False
    area = Box.columns(root.x, root.z, CROWN + 1)
    blocks, owners = grid.blocks(area), grid.owners(area)
    sapling = area.mask_of(Box(root, root))
    free = ((blocks == AIR) | sapling) & ~area.mask_of(Box.columns(spawn.x, spawn.z, SPAWN_GUARD))
    for feet in bodies:
        free &= ~area.mask_of(Box(feet, feet.moved(y=1)))

    overhead = free[root.x - area.low.x, root.y : HEIGHT - 2, root.z - area.low.z]
    trunk = min(rng.randint(4, 6), int(np.cumprod(overhead).sum()))
    if trunk < SHORTEST_TRUNK:
        return False

    shape = tree_shape(trunk)
    whole = tree_box(root, shape)
    inside = whole.clipped(area)
    tree = np.zeros_like(blocks)
    tree[inside.within(area)] = shape[inside.within(whole)]
    by_a_build = beside((owners != NOBODY) & ~sapling)
    grown = (tree == LOG) | ((tree == LEAVES) & free & ~by_a_build)
    blocks[grown], owners[grown] = tree[grown], NOBODY
    grid.write(area, blocks, owners)
    return True


def count_wood(blocks: Blocks, natural: Mask | bool = True) -> int:
    """Natural logs, a wild sapling counting for the trunk that it will become."""
    return int(((blocks == LOG) & natural).sum() + 5 * ((blocks == SAPLING) & natural).sum())


def reseed(grid: Grid, plot: Box, first_wood: int, spawn: Point, rng: Random) -> None:
    """Drop a wild sapling on open grass, away from builds, if the plot has lost its trees."""
    blocks = grid.blocks(plot)
    if count_wood(blocks, grid.owners(plot) == NOBODY) >= first_wood * THINNED:
        return
    heights = top_heights(SOLID[blocks] & (blocks != LEAVES))
    for _ in range(8):
        x, z = rng.randrange(plot.shape[0]), rng.randrange(plot.shape[2])
        root = plot.low.moved(x, heights[x, z] + 1, z)
        if _suits_a_wild_tree(grid, root, spawn):
            grid.put(root, SAPLING)
            return


def _suits_a_wild_tree(grid: Grid, root: Point, spawn: Point) -> bool:
    return (
        root.y + SHORTEST_TRUNK + 2 < HEIGHT
        and grid.block_at(root.moved(y=-1)) == GRASS
        and not grid.blocks(Box(root, root.moved(y=SHORTEST_TRUNK - 1))).any()
        and not Box.columns(spawn.x, spawn.z, SPAWN_GUARD + CROWN).holds(root)
        and not grid.owners(Box.columns(root.x, root.z, BUILD_CLEARANCE)).any()
        and not np.isin(grid.blocks(Box.around(root, CROWN)), (LOG, SAPLING)).any()
    )
