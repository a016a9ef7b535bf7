"""Finds the places that are worth a spectator's look."""

from typing import TypedDict

import numpy as np

from blocks.world.geometry import WORLD, Box, Mask, Point
from blocks.world.grid import NOBODY, Changes
from blocks.world.limits import HEIGHT, STRIDE, WIDTH

PLOT = 4  # Blocks in the same or neighbouring plots of this side are one build.


class Place(TypedDict):
    at: Point
    size: int


def largest_build(cells: Mask) -> Box | None:
    """The group of neighbouring marked cells that has the most of them."""
    plots = WIDTH // PLOT
    counts = cells.sum(axis=1).reshape(plots, PLOT, plots, PLOT).sum(axis=(1, 3))
    unvisited = {(x, z) for x, z in np.argwhere(counts).tolist()}
    groups = []
    while unvisited:
        group = [unvisited.pop()]
        for x, z in group:  # The list grows as it is walked.
            found = unvisited & {(x + dx, z + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)}
            unvisited -= found
            group += found
        groups.append(group)
    if not groups:
        return None

    chosen = np.zeros((plots, plots), dtype=bool)
    chosen[tuple(np.transpose(max(groups, key=lambda g: sum(counts[plot] for plot in g))))] = True
    return WORLD.bounds_of(cells & chosen.repeat(PLOT, 0).repeat(PLOT, 1)[:, None, :])


def busiest_place(recent: list[Changes]) -> Place | None:
    """Where most of these changes were made. Building counts for more than digging."""
    if not recent:
        return None
    cells = np.concatenate(recent)
    if (built := cells["new_owner"] != NOBODY).any():
        cells = cells[built]
    x, z, y = np.unravel_index(cells["index"], (WIDTH, WIDTH, HEIGHT))
    points = np.column_stack([x, y, z])
    districts = x // STRIDE * WIDTH + z // STRIDE
    heart = points[districts == np.bincount(districts).argmax()].mean(axis=0)
    near = points[np.abs(points - heart).max(axis=1) <= STRIDE]
    centre = (near.min(axis=0) + near.max(axis=0)) // 2
    return {"at": Point(*centre.tolist()), "size": int(np.ptp(near, axis=0).max()) + 1}
