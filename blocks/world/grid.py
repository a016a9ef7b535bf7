"""The world's cells, loaded a chunk at a time, with a record of what has changed."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blocks.world.geometry import Blocks, Box, Owners, Point
from blocks.world.limits import HEIGHT, WIDTH
from blocks.world.tables import AIR, SCORES

SIDE = 16
CHUNKS_ACROSS = WIDTH // SIDE
CHUNK_COUNT = CHUNKS_ACROSS**2
SHAPE = (SIDE, HEIGHT, SIDE)
NOBODY = 0

# One changed cell, as the log stores it.
CHANGE = np.dtype(
    [("index", "<u4"), ("old", "u1"), ("new", "u1"), ("old_owner", "<i4"), ("new_owner", "<i4")]
)
Changes = NDArray[np.void]


@cache
def chunk_box(key: int) -> Box:
    x, z = divmod(key, CHUNKS_ACROSS)
    low = Point(x * SIDE, 0, z * SIDE)
    return Box(low, low.moved(SIDE - 1, HEIGHT - 1, SIDE - 1))


def chunk_keys(box: Box) -> list[int]:
    return [
        x * CHUNKS_ACROSS + z
        for x in range(box.low.x // SIDE, box.high.x // SIDE + 1)
        for z in range(box.low.z // SIDE, box.high.z // SIDE + 1)
    ]


def pack(cells: NDArray[Any]) -> bytes:
    """Compress a chunk's blocks or owners. All zeros, as most chunks' owners are, is no bytes."""
    return zlib.compress(cells.tobytes(), 1) if cells.any() else b""


def _unpack(packed: bytes, dtype: str) -> NDArray[Any]:
    if not packed:
        return np.zeros(SHAPE, dtype)
    return np.frombuffer(bytearray(zlib.decompress(packed)), dtype).reshape(SHAPE)


class Chunk:
    """16 x 16 whole columns. Each array is unpacked when first used, and the packed ones stay as
    they were loaded."""

    def __init__(self, packed_blocks: bytes, packed_owners: bytes = b"") -> None:
        self.packed_blocks = packed_blocks
        self.packed_owners = packed_owners

    @cached_property
    def blocks(self) -> Blocks:
        return _unpack(self.packed_blocks, "u1")

    @cached_property
    def owners(self) -> Owners:
        return _unpack(self.packed_owners, "<i4")


class Grid:
    """Reads and writes boxes of cells, asking `load` once for each chunk that it needs."""

    def __init__(self, load: Callable[[list[int]], dict[int, Chunk]]) -> None:
        self._load = load
        self._chunks: dict[int, Chunk] = {}
        self._originals: dict[int, tuple[Blocks, Owners]] = {}

    def fetch(self, keys: Iterable[int]) -> None:
        if missing := [key for key in keys if key not in self._chunks]:
            self._chunks.update(self._load(missing))

    def chunks(self, keys: list[int]) -> dict[int, Chunk]:
        self.fetch(keys)
        return {key: self._chunks[key] for key in keys}

    def _overlaps(self, box: Box) -> Iterator[tuple[int, tuple[slice, ...], tuple[slice, ...]]]:
        """Each chunk under the box, with the shared cells' place in the chunk and in the box."""
        keys = chunk_keys(box)
        self.fetch(keys)
        for key in keys:
            shared = box.clipped(chunk_box(key))
            yield key, shared.within(chunk_box(key)), shared.within(box)

    def blocks(self, box: Box) -> Blocks:
        cells = np.empty(box.shape, np.uint8)
        for key, in_chunk, in_box in self._overlaps(box):
            cells[in_box] = self._chunks[key].blocks[in_chunk]
        return cells

    def owners(self, box: Box) -> Owners:
        cells = np.zeros(box.shape, np.int32)
        for key, in_chunk, in_box in self._overlaps(box):
            if self._chunks[key].packed_owners or key in self._originals:
                cells[in_box] = self._chunks[key].owners[in_chunk]
        return cells

    def _chunk_at(self, point: Point) -> Chunk:
        key = point.x // SIDE * CHUNKS_ACROSS + point.z // SIDE
        self.fetch([key])
        return self._chunks[key]

    def block_at(self, point: Point) -> int:
        if point.y >= HEIGHT:  # Someone who stands on the top level has their feet above it.
            return AIR
        return int(self._chunk_at(point).blocks[point.x % SIDE, point.y, point.z % SIDE])

    def owner_at(self, point: Point) -> int:
        return int(self._chunk_at(point).owners[point.x % SIDE, point.y, point.z % SIDE])

    def write(self, box: Box, blocks: Blocks, owners: Owners) -> None:
        for key, in_chunk, in_box in self._overlaps(box):
            chunk = self._chunks[key]
            if key not in self._originals:
                self._originals[key] = chunk.blocks.copy(), chunk.owners.copy()
            chunk.blocks[in_chunk] = blocks[in_box]
            chunk.owners[in_chunk] = owners[in_box]

    def put(self, point: Point, block: int, owner: int = NOBODY) -> None:
        cell = (1, 1, 1)
        self.write(
            Box(point, point), np.full(cell, block, np.uint8), np.full(cell, owner, np.int32)
        )

    def written_chunks(self) -> dict[int, Chunk]:
        return {key: self._chunks[key] for key in self._originals}

    def changes(self) -> Changes:
        """Every cell that differs from what was loaded."""
        parts = [np.empty(0, CHANGE)]
        for key, (blocks, owners) in self._originals.items():
            chunk, low = self._chunks[key], chunk_box(key).low
            differs = np.flatnonzero((blocks != chunk.blocks) | (owners != chunk.owners))
            x, y, z = at = np.unravel_index(differs, SHAPE)
            part = np.empty(len(differs), CHANGE)
            part["index"] = ((x + low.x) * WIDTH + z + low.z) * HEIGHT + y
            part["old"], part["new"] = blocks[at], chunk.blocks[at]
            part["old_owner"], part["new_owner"] = owners[at], chunk.owners[at]
            parts.append(part)
        return np.concatenate(parts)


def points_of(changes: Changes) -> NDArray[np.intp]:
    """A row of x, y and z for each cell."""
    x, z, y = np.unravel_index(changes["index"], (WIDTH, WIDTH, HEIGHT))
    return np.column_stack([x, y, z])


def bounds_of(changes: Changes) -> Box:
    points = points_of(changes)
    return Box(Point(*points.min(axis=0).tolist()), Point(*points.max(axis=0).tolist()))


def score_changes(changes: Changes) -> dict[int, int]:
    """How far these changes move each owner's count of standing blocks."""
    scores = Counter(changes["new_owner"][SCORES[changes["new"]]].tolist())
    scores.subtract(Counter(changes["old_owner"][SCORES[changes["old"]]].tolist()))
    return {owner: points for owner, points in scores.items() if points and owner != NOBODY}
