"""The next command for a player who is in the wrong place. Following it makes progress."""

import numpy as np
from numpy.typing import NDArray

from blocks.world.crafting import first_step
from blocks.world.errors import CommandFailed
from blocks.world.geometry import WORLD, Box, Mask, Point
from blocks.world.grid import NOBODY
from blocks.world.land import free_ground, neighbourhood
from blocks.world.limits import HEIGHT, REACH
from blocks.world.moving import footings, on_surface
from blocks.world.tables import AIR, ID, MINABLE, NEEDS_PICKAXE, SOLID
from blocks.world.turn import Turn

Cells = tuple[Box, Mask]


def way_to(turn: Turn, box: Box, solid: Cells | None = None, reach: int = REACH) -> str | None:
    """A step toward standing where all of a box is in reach, clear of what is to be made `solid`.

    If there is nowhere to stand, it digs or places a footing nearer to that than any so far.
    None if the box is too large, or no footing can be made.
    """
    goal = Box(box.high.moved(-reach, -reach, -reach), box.low.moved(reach, reach, reach))
    area = Box.columns(box.centre.x, box.centre.z, REACH)
    area = area.clipped(Box(goal.low._replace(y=0), goal.high._replace(y=HEIGHT)))
    if not goal.volume:
        return None
    feet, stands = footings(turn.grid, area)
    is_clear = ~_in_the_way(feet, solid)
    levels = np.arange(feet.low.y, feet.high.y + 1)[:, None]
    gaps = np.maximum(np.maximum(goal.low.y - levels, levels - goal.high.y), 0)
    # A place that is in the way can still be a step on it.
    gaps = np.where(is_clear, 2 * gaps, 2 * gaps + 1)
    best = gaps[stands].min()
    if best and (step := _new_footing(turn, area, is_clear & (gaps < best), gaps, box.centre)):
        return step
    [footing] = feet.nearest(stands & (gaps == best), box.centre)
    return f"goto {footing.typed}" if footing != turn.me.at else None


def _in_the_way(feet: Box, solid: Cells | None) -> Mask:
    """Where someone's feet or head would be in one of those cells."""
    blocked = np.zeros(feet.shape, bool)
    if solid:
        box, cells = solid
        for level in (box, Box(box.low.moved(y=-1), box.high.moved(y=-1))):
            shared = level.clipped(feet)
            blocked[shared.within(feet)] |= cells[shared.within(level)]
    return blocked


def _new_footing(
    turn: Turn, area: Box, wanted: Mask, gaps: NDArray[np.intp], near: Point
) -> str | None:
    """Dig room for a body, or place a block under one. `wanted` is by the cell under the feet."""
    blocks = np.pad(turn.grid.blocks(area), ((0, 0), (0, 2), (0, 0)))
    is_solid = SOLID.take(blocks)
    usable = area.mask_of(Box.around(turn.me.at, REACH)) & ~area.mask_of(turn.spawn_guard)
    yields = ~is_solid
    yields[:, :-2] |= usable & MINABLE.take(blocks[:, :-2]) & (turn.grid.owners(area) == NOBODY)
    is_roomy = ~is_solid[:, 1:-1] & ~is_solid[:, 2:]
    digs = is_solid[:, :-2] & yields[:, 1:-1] & yields[:, 2:] & ~is_roomy
    around = neighbourhood(turn, area)
    places = usable & (blocks[:, :-2] == AIR) & is_roomy & ~around.over(area, around.closed)
    for figure in [turn.me, *turn.society.online]:
        if area.holds(figure.at):
            places &= ~area.mask_of(Box(figure.at, figure.at.moved(y=1)))

    if not (possible := wanted & (digs | places)).any():
        return None
    [ground] = area.nearest(possible & (gaps == gaps[possible].min()), near)
    if not SOLID[turn.grid.block_at(ground)]:
        carried = [item for item in turn.carried if item in ID and SOLID[ID[item]]]
        if not carried:
            return first_step(turn, "dirt", 1, "a block to stand on")
        block = "dirt" if "dirt" in carried else max(carried, key=turn.inventory.__getitem__)
        return f"place {ground.typed} {block} # a block to stand on"
    room = Box(ground.moved(y=1), ground.moved(y=2)).clipped(WORLD)
    if NEEDS_PICKAXE[turn.grid.blocks(room)].any() and not turn.inventory["pickaxe"]:
        return first_step(turn, "pickaxe", 1)
    return f"clear {room.low.typed} {room.high.typed} # room to stand in"


def elsewhere(turn: Turn, box: Box, reason: str) -> CommandFailed:
    """A refusal that names free ground. Its `goto` moves the player as far as the box must move,
    so a command in ~ coordinates can then be sent as it was."""
    if not (corner := free_ground(turn, box)):
        return CommandFailed(f"{reason} There is no free ground of that size nearby.", "map 32")
    east, south = corner.x - box.low.x, corner.z - box.low.z
    x, _, z = (min(max(part, 0), WORLD.high.x) for part in turn.me.at.moved(east, 0, south))
    ground = corner._replace(y=on_surface(turn.grid, corner.x, corner.z).y)
    return CommandFailed(
        f"{reason} The nearest free ground that fits it starts at {ground}: "
        f"add {east} to each x and {south} to each z.",
        f"goto {x} {z}",
    )
