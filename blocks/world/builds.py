"""Finds the places that are worth a look."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from blocks.world.footprints import Footprint, levels_of
from blocks.world.geometry import Box, Point
from blocks.world.grid import NOBODY, Changes, bounds_of, points_of
from blocks.world.limits import LAND_MARGIN, STRIDE, WIDTH

# Blocks in the same or neighbouring plots of this side are one build. Strangers' are farther apart.
PLOT = 2
COLUMN = np.dtype([("x", int), ("z", int), ("owner", int), ("levels", np.uint64)])


class Place(TypedDict):
    at: Point
    size: int


class Build(NamedTuple):
    box: Box
    landmark: tuple[int, int]  # The x and z of its middlemost column, by which a link names it.
    blocks: Counter[int]  # By owner.


def _groups(x: NDArray[np.intp], z: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each of these columns, the number of the build that it is in."""
    plots, of_column = np.unique(x // PLOT * WIDTH + z // PLOT, return_inverse=True)
    steps = [dx * WIDTH + dz for dx in (-1, 0, 1) for dz in (-1, 0, 1)]
    numbers = dict.fromkeys(plots.tolist(), -1)
    for first in numbers:
        group = [first]
        for plot in group:  # The list grows as it is walked.
            if numbers.get(plot) == -1:
                numbers[plot] = first
                group += [plot + step for step in steps]
    return np.array(list(numbers.values()), np.intp)[of_column]


class Builds:
    """All of the builds in some footprints, each with everyone who has blocks in it."""

    def __init__(self, footprints: Iterable[tuple[Box, int, Footprint]]) -> None:
        parts = [np.empty(0, COLUMN)]
        for plot, owner, footprint in footprints:
            x, z = np.nonzero(footprint)
            parts.append(part := np.empty(len(x), COLUMN))
            part["x"], part["z"] = x + plot.low.x, z + plot.low.z
            part["owner"], part["levels"] = owner, footprint[x, z]
        self._columns = np.concatenate(parts)
        self._groups = _groups(self._columns["x"], self._columns["z"])

    def near(self, x: int, z: int) -> Build | None:
        """So a link outlives the blocks of its own column."""
        steps = np.maximum(abs(self._columns["x"] - x), abs(self._columns["z"] - z))
        is_near = len(steps) and steps.min() <= LAND_MARGIN
        return self._build(self._groups[steps.argmin()]) if is_near else None

    def largest_of(self, owner: int) -> Build | None:
        """The one that has the most of their blocks."""
        theirs = self._columns["owner"] == owner
        sizes = np.bincount(self._groups[theirs], np.bitwise_count(self._columns["levels"][theirs]))
        return self._build(int(sizes.argmax())) if len(sizes) else None

    def _build(self, group: int) -> Build:
        columns = self._columns[self._groups == group]
        x, z, (bottom, top) = columns["x"], columns["z"], levels_of(columns["levels"])
        box = Box(Point(int(x.min()), bottom, int(z.min())), Point(int(x.max()), top, int(z.max())))
        middle = np.hypot(x - box.centre.x, z - box.centre.z).argmin()
        owners, of_column = np.unique(columns["owner"], return_inverse=True)
        counts = np.bincount(of_column, np.bitwise_count(columns["levels"])).astype(int)
        blocks = Counter(dict(zip(owners.tolist(), counts.tolist(), strict=True)))
        return Build(box, (int(x[middle]), int(z[middle])), blocks)


def _building_first(cells: Changes) -> Changes:
    """Digging is worth a look only where nothing was built."""
    built = cells["new_owner"] != NOBODY
    return cells[built] if built.any() else cells


def subject_of(changes: Changes) -> Box:
    """What a picture of these changes should show: if they lie far apart, the largest group."""
    cells = _building_first(changes)
    if max(bounds_of(cells).shape[::2]) > STRIDE:
        x, _, z = points_of(cells).T
        groups = _groups(x, z)
        cells = cells[groups == np.bincount(groups).argmax()]
    return bounds_of(cells)


def busiest_place(recent: list[Changes]) -> Place | None:
    """Where most of these changes were made."""
    if not recent:
        return None
    points = points_of(_building_first(np.concatenate(recent)))
    x, _, z = points.T
    districts = x // STRIDE * WIDTH + z // STRIDE
    heart = points[districts == np.bincount(districts).argmax()].mean(axis=0)
    near = points[np.abs(points - heart).max(axis=1) <= STRIDE]
    centre = (near.min(axis=0) + near.max(axis=0)) // 2
    return {"at": Point(*centre.tolist()), "size": int(np.ptp(near, axis=0).max()) + 1}
