"""Whose land a column is, and so who may place blocks in it.

Land is worked out from the blocks that stood when the request began, and is never stored. So it
goes with the build, however that came or went.
"""

from functools import cached_property, reduce
from operator import or_

import numpy as np

from blocks.world.footprints import (
    Claim,
    Columns,
    claim_of,
    columns_of,
    footprint_of,
    footprints,
    levels_of,
    spread,
    window_sums,
)
from blocks.world.geometry import Box, Mask, Point
from blocks.world.grid import SIDE, chunk_box, chunk_keys
from blocks.world.limits import HEIGHT, LAND_MARGIN, SEA_LEVEL, YARD
from blocks.world.tables import SCORES, WATER
from blocks.world.turn import Turn

HORIZON = 2 * SIDE  # No block farther off than this has a say in whose land a column is.
SEARCHES = (12, 48)  # How far to look for free ground.


def neighbourhood(turn: Turn, box: Box) -> "Neighbourhood":
    """One serves all the boxes that lie in the same chunks."""
    key = box.low.x // SIDE, box.low.z // SIDE, box.high.x // SIDE, box.high.z // SIDE
    if key not in turn.neighbourhoods:
        keys = chunk_keys(box.grown(HORIZON))
        area = Box(chunk_box(keys[0]).low, chunk_box(keys[-1]).high)
        turn.neighbourhoods[key] = Neighbourhood(turn, area)
    return turn.neighbourhoods[key]


class Neighbourhood:
    """Other players' land in an area, as it bears on the player whose turn it is."""

    def __init__(self, turn: Turn, area: Box) -> None:
        self.turn, self.area = turn, area
        standing = footprints(turn.grid, area)
        self.own = Claim(standing.pop(turn.me.id, np.zeros(area.shape[::2], np.uint64)))
        claims = {owner: claim_of(footprint) for owner, footprint in standing.items()}
        self.others = {owner: claim for owner, claim in claims.items() if claim.built.any()}

    @cached_property
    def lands(self) -> dict[int, Columns]:
        return {owner: claim.land & ~self._ceded(owner) for owner, claim in self.others.items()}

    def _ceded(self, owner: int) -> Columns:
        """Where this player may go on with a build of theirs that already stands on that land."""
        own, theirs, society = self.own, self.others[owner], self.turn.society
        ours = own.built & theirs.land
        if not ours.any():
            return ours
        is_joined = (spread(ours, 1) & theirs.built).any()
        if is_joined and (owner in society.helpers) != (owner in society.hosts):
            # It is one build, and stays the host's, however much of it the helper placed.
            return own.land if owner in society.helpers else np.zeros_like(ours)
        # Only what is strictly nearer, or a build could creep round its neighbour's walls.
        nearer, rivals = ours.copy(), theirs.built
        for _ in range(YARD // 2):
            ours, rivals = spread(ours, 1), spread(rivals, 1)
            nearer |= ours & ~rivals
        return nearer & own.land

    def _closed_part(self, owner: int, columns: Columns) -> Columns:
        """Trust opens all of a player's land, and the common is open anyway."""
        return columns & self._past_the_common & (owner not in self.turn.society.trusting)

    @cached_property
    def _past_the_common(self) -> Columns:
        outside = np.ones(self.area.shape[::2], bool)
        outside[columns_of(self.turn.common, self.area)] = False
        return outside

    @cached_property
    def closed(self) -> Columns:
        closed = np.zeros(self.area.shape[::2], bool)
        for owner, land in self.lands.items():
            closed |= self._closed_part(owner, land)
        return closed

    def over(self, box: Box, columns: Columns) -> Mask:
        """Marked columns of the area, to be combined with a box's cells."""
        return columns[columns_of(box, self.area)][:, None]

    def trespass(self, box: Box, placing: Mask) -> tuple[int, Point] | None:
        """An owner whose land these cells are on without leave, and one such cell."""
        if not (self._is_claimed(box) and (placing & self.over(box, self.closed)).any()):
            return None
        return next(
            (owner, point)
            for owner, land in self.lands.items()
            for point in box.points(placing & self.over(box, self._closed_part(owner, land)))
        )

    def walled_in(self, box: Box, own_cells: Mask) -> int | None:
        """An owner whose build this player's would come to enclose, were those their cells."""
        if not (self.others and own_cells.any() and self._may_enclose(box)):
            return None
        footprint = self.own.footprint.copy()
        for key, chunk in self.turn.grid.written_chunks().items():
            if self.area.holds(chunk_box(key).low):
                cells = (chunk.owners == self.turn.me.id) & SCORES.take(chunk.blocks)
                footprint[columns_of(chunk_box(key), self.area)] = footprint_of(cells)
        after, columns = footprint.copy(), np.zeros((box.shape[0], HEIGHT, box.shape[2]), bool)
        columns[:, box.low.y : box.high.y + 1] = own_cells
        after[columns_of(box, self.area)] |= footprint_of(columns)

        # The margin alone is no wall: it also covers a neighbour whom the build already touches.
        claim = Claim(after)
        yard = claim.land & ~spread(claim.built, LAND_MARGIN)
        if (yard & self._all_built).any():
            yard &= ~Claim(footprint).land
            for owner, other in self.others.items():
                if self._closed_part(owner, other.built & yard).any():
                    return owner
        return None

    def _may_enclose(self, box: Box) -> bool:
        """A quick test: whether another's build lies within the bounds of this player's."""
        for other in (self._own_bounds, self.turn.changed_within):
            box = box.joined(other or box)
        return bool(self.over(box, self._all_built).any())

    @cached_property
    def _own_bounds(self) -> Box | None:
        columns = self.own.footprint[:, None] != 0
        return self.area.bounds_of(columns) if columns.any() else None

    def _is_claimed(self, box: Box) -> bool:
        """A quick test, which asks nothing about trust."""
        return bool(self.others and self.over(box, self._all_land).any())

    @cached_property
    def _all_land(self) -> Columns:
        return reduce(or_, (claim.land for claim in self.others.values()))

    @cached_property
    def _all_built(self) -> Columns:
        return reduce(or_, (claim.built for claim in self.others.values()))

    def disturbed(self, box: Box, placing: Mask, digging: Mask) -> dict[tuple[int, str], Mask]:
        """Those of these cells that are on each owner's land. A mine far below disturbs nobody."""
        found: dict[tuple[int, str], Mask] = {}
        if not self._is_claimed(box):
            return found
        for owner, land in self.lands.items():
            if (theirs := self.over(box, land)).any():
                floor = levels_of(self.others[owner].footprint)[0] - LAND_MARGIN
                is_shallow = np.arange(box.low.y, box.high.y + 1)[:, None] >= floor
                found[owner, "placed"] = placing & theirs
                found[owner, "dug"] = digging & theirs & is_shallow
        return found


def _unfit(turn: Turn, area: Box) -> Columns:
    """For something new: closed, built on, under water or at the spawn."""
    around = neighbourhood(turn, area)
    area = Box(area.low._replace(y=0), area.high._replace(y=HEIGHT - 1))
    sea = Box(area.low._replace(y=SEA_LEVEL), area.high._replace(y=SEA_LEVEL))
    unfit: Columns = turn.grid.owners(area).any(axis=1) | (turn.grid.blocks(sea)[:, 0] == WATER)
    unfit[columns_of(turn.spawn_guard, area)] = True
    return unfit | around.closed[columns_of(area, around.area)]


def free_ground(turn: Turn, box: Box) -> Point | None:
    """The nearest place for a box's north-west corner at which all of its columns are free."""
    width, _, depth = box.shape
    for radius in SEARCHES:
        area = box.grown(radius)
        fits = window_sums(_unfit(turn, area), width, depth) == 0
        first = area.low._replace(y=box.low.y)
        corners = Box(first, first.moved(fits.shape[0] - 1, 0, fits.shape[1] - 1))
        if nearest := corners.nearest(fits[:, None], box.low):
            return nearest[0]
    return None
