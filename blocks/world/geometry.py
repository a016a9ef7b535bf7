"""Points and boxes. Arrays of cells are always indexed [x, y, z]."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blocks.world.limits import HEIGHT, WIDTH

Blocks = NDArray[np.uint8]
Owners = NDArray[np.int32]
Mask = NDArray[np.bool_]


class Point(NamedTuple):
    x: int
    y: int
    z: int

    def __str__(self) -> str:
        return f"({self.x}, {self.y}, {self.z})"

    @property
    def typed(self) -> str:
        """As a command takes it."""
        return f"{self.x} {self.y} {self.z}"

    @property
    def index(self) -> int:  # type: ignore[override]
        """Its number in the change log and in snapshots, which run column by column."""
        return (self.x * WIDTH + self.z) * HEIGHT + self.y

    @classmethod
    def from_index(cls, index: int) -> "Point":
        column, y = divmod(int(index), HEIGHT)
        x, z = divmod(column, WIDTH)
        return cls(x, y, z)

    def moved(self, x: int = 0, y: int = 0, z: int = 0) -> "Point":
        return Point(self.x + int(x), self.y + int(y), self.z + int(z))

    def steps_to(self, other: "Point") -> int:
        """The distance along the longest axis, which is how reach is measured."""
        return max(abs(self.x - other.x), abs(self.y - other.y), abs(self.z - other.z))


class Box(NamedTuple):
    """All the cells from `low` to `high`, both included."""

    low: Point
    high: Point

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"

    @classmethod
    def between(cls, a: Point, b: Point) -> "Box":
        return cls(Point(*map(min, a, b)), Point(*map(max, a, b)))

    @classmethod
    def around(cls, centre: Point, radius: int) -> "Box":
        return cls(centre, centre).grown(radius)

    @classmethod
    def columns(cls, x: int, z: int, radius: int) -> "Box":
        """Whole columns round (x, z), as far as the world goes."""
        box = cls(Point(x - radius, 0, z - radius), Point(x + radius, HEIGHT - 1, z + radius))
        return box.clipped(WORLD)

    @property
    def shape(self) -> tuple[int, int, int]:
        low, high = self
        return max(high.x - low.x + 1, 0), max(high.y - low.y + 1, 0), max(high.z - low.z + 1, 0)

    @property
    def volume(self) -> int:
        width, height, depth = self.shape
        return width * height * depth

    @property
    def centre(self) -> Point:
        return Point(*((low + high) // 2 for low, high in zip(*self, strict=True)))

    def holds(self, point: Point) -> bool:
        low, high = self
        x, y, z = point
        return low.x <= x <= high.x and low.y <= y <= high.y and low.z <= z <= high.z

    def grown(self, by: int) -> "Box":
        return Box(self.low.moved(-by, -by, -by), self.high.moved(by, by, by)).clipped(WORLD)

    def clipped(self, other: "Box") -> "Box":
        return Box(Point(*map(max, self.low, other.low)), Point(*map(min, self.high, other.high)))

    def joined(self, other: "Box") -> "Box":
        return Box(Point(*map(min, self.low, other.low)), Point(*map(max, self.high, other.high)))

    def within(self, outer: "Box") -> tuple[slice, slice, slice]:
        """Where this box lies in an array that covers `outer`."""
        (x, y, z), (width, height, depth) = self.low, self.shape
        x, y, z = x - outer.low.x, y - outer.low.y, z - outer.low.z
        return slice(x, x + width), slice(y, y + height), slice(z, z + depth)

    def mask_of(self, other: "Box") -> Mask:
        """Which of this box's cells are also in `other`."""
        mask = np.zeros(self.shape, dtype=bool)
        mask[other.clipped(self).within(self)] = True
        return mask

    def points(self, mask: Mask) -> Iterator[Point]:
        return (self.low.moved(*offset) for offset in np.argwhere(mask))

    def bounds_of(self, mask: Mask) -> "Box":
        offsets = np.nonzero(mask)
        low = self.low.moved(*(axis.min() for axis in offsets))
        return Box(low, self.low.moved(*(axis.max() for axis in offsets)))

    def nearest(self, mask: Mask, to: Point, count: int = 1) -> list[Point]:
        """The marked cells closest to a point, closest first."""
        if not mask.any():
            return []
        dx, dy, dz = (
            np.arange(low - target, high - target + 1, dtype=np.int32) ** 2
            for low, high, target in zip(self.low, self.high, to, strict=True)
        )
        distances = dx[:, None, None] + (dy[:, None] + dz)
        if len(marked := distances[mask]) > count:
            mask = mask & (distances <= np.partition(marked, count - 1)[count - 1])
        cells = np.flatnonzero(mask)
        best = cells[np.argsort(distances.flat[cells], kind="stable")[:count]]
        return [
            self.low.moved(*offset) for offset in np.transpose(np.unravel_index(best, mask.shape))
        ]


WORLD = Box(Point(0, 0, 0), Point(WIDTH - 1, HEIGHT - 1, WIDTH - 1))


def beside(mask: Mask, *, above: bool = True) -> Mask:
    """The cells that share a face with a marked cell. Water passes `above=False`."""
    near = np.zeros_like(mask)
    near[1:] |= mask[:-1]
    near[:-1] |= mask[1:]
    near[:, :, 1:] |= mask[:, :, :-1]
    near[:, :, :-1] |= mask[:, :, 1:]
    near[:, :-1] |= mask[:, 1:]
    if above:
        near[:, 1:] |= mask[:, :-1]
    return near


def top_heights(mask: Mask) -> NDArray[np.intp]:
    """The highest marked y in each of these whole columns, indexed [x, z]."""
    heights: NDArray[np.intp] = HEIGHT - 1 - mask[:, ::-1].argmax(axis=1)
    return heights
