"""Players' blocks as seen from above. Arrays of columns are indexed [x, z]."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from blocks.world.geometry import Box, Mask
from blocks.world.grid import NOBODY, Chunk, Grid, chunk_box, chunk_keys
from blocks.world.limits import BUILD_BLOCKS, BUILD_SQUARE, LAND_MARGIN, YARD
from blocks.world.tables import SCORES

# For each column, a bit for each y at which one player has a block that scores.
Footprint = NDArray[np.uint64]
Columns = NDArray[np.bool_]


def footprint_of(cells: Mask) -> Footprint:
    """Of whole columns."""
    packed = np.packbits(cells, axis=1, bitorder="little").transpose(0, 2, 1)
    return np.ascontiguousarray(packed).view("<u8")[..., 0]


def levels_of(footprint: Footprint) -> tuple[int, int]:
    """The lowest and the highest y."""
    bits = int(np.bitwise_or.reduce(footprint, axis=None))
    return (bits & -bits).bit_length() - 1, bits.bit_length() - 1


def columns_of(box: Box, area: Box) -> tuple[slice, slice]:
    """Where a box's columns lie in an array of an area's whole columns."""
    (x, _, z), (low, high) = area.low, box
    return (
        slice(max(low.x - x, 0), max(high.x + 1 - x, 0)),
        slice(max(low.z - z, 0), max(high.z + 1 - z, 0)),
    )


def footprints(grid: Grid, area: Box) -> dict[int, Footprint]:
    """By owner, in an area of whole chunks."""
    found: dict[int, Footprint] = {}
    for plot, owner, part in by_chunk(grid, chunk_keys(area)):
        if owner not in found:
            found[owner] = np.zeros(area.shape[::2], np.uint64)
        found[owner][columns_of(plot, area)] = part
    return found


def by_chunk(grid: Grid, keys: list[int]) -> Iterator[tuple[Box, int, Footprint]]:
    """Each owner's footprint in each chunk, as it was before the grid was written to."""
    for key, chunk in grid.chunks(keys).items():
        if chunk.packed_owners:
            for owner, part in _in_chunk(chunk.packed_blocks, chunk.packed_owners).items():
                yield chunk_box(key), owner, part


@lru_cache(maxsize=512)
def _in_chunk(packed_blocks: bytes, packed_owners: bytes) -> dict[int, Footprint]:
    chunk = Chunk(packed_blocks, packed_owners)
    scoring = SCORES.take(chunk.blocks) & (chunk.owners != NOBODY)
    owners = np.unique(chunk.owners[scoring]).tolist()
    return {owner: footprint_of(scoring & (chunk.owners == owner)) for owner in owners}


def spread(columns: Columns, by: int) -> Columns:
    """The columns within `by` of a marked one, on each axis."""
    for _ in range(2):
        near = columns.copy()
        for step in range(1, by + 1):
            near[step:] |= columns[:-step]
            near[:-step] |= columns[step:]
        columns = near.T
    return columns


def window_sums(counts: NDArray[np.generic], width: int, depth: int) -> NDArray[np.int32]:
    """The sum of each `width` x `depth` window that fits, by its north-west corner."""
    sums = np.zeros((counts.shape[0] + 1, counts.shape[1] + 1), np.int32)
    sums[1:, 1:] = counts.cumsum(0, np.int32).cumsum(1, np.int32)
    strips = sums[width:] - sums[:-width]
    return strips[:, depth:] - strips[:, :-depth]


def _flanked(columns: Columns) -> Columns:
    """Marked, or in a gap along x between marked columns that is no wider than a yard."""
    x = np.arange(len(columns), dtype=np.int16)[:, None]
    west = np.maximum.accumulate(np.where(columns, x, -1000))
    east = np.minimum.accumulate(np.where(columns, x, 1000)[::-1])[::-1]
    flanked: Columns = east - west <= YARD - 2 * LAND_MARGIN + 1
    return flanked


class Claim:
    """What one player's blocks lay claim to."""

    def __init__(self, footprint: Footprint) -> None:
        self.footprint = footprint

    @cached_property
    def built(self) -> Columns:
        """The columns of real builds. Lone blocks, small heaps and thin lines are none."""
        own = self.footprint
        touched = own << 1 | own >> 1
        touched[1:] |= own[:-1]
        touched[:-1] |= own[1:]
        touched[:, 1:] |= own[:, :-1]
        touched[:, :-1] |= own[:, 1:]
        counts = np.bitwise_count(own & touched)
        if counts.sum() < BUILD_BLOCKS:
            return np.zeros(own.shape, bool)
        radius = BUILD_SQUARE // 2
        is_dense = window_sums(np.pad(counts, radius), BUILD_SQUARE, BUILD_SQUARE) >= BUILD_BLOCKS
        built: Columns = spread(is_dense, radius) & (counts > 0)
        return built

    @cached_property
    def land(self) -> Columns:
        """A margin round those, and the yards that the margin encloses."""
        margin = spread(self.built, LAND_MARGIN)
        return _flanked(margin) & _flanked(margin.T).T


def claim_of(footprint: Footprint) -> Claim:
    """A builder makes many requests in one place, and its neighbours seldom change meanwhile."""
    return _claim_of(footprint.tobytes(), footprint.shape)


@lru_cache(maxsize=128)
def _claim_of(packed: bytes, shape: tuple[int, ...]) -> Claim:
    return Claim(np.frombuffer(packed, np.uint64).reshape(shape))
