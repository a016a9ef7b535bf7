"""Where a player can stand, and the commands that take them there."""

import math
import re

import numpy as np

from blocks.world.errors import BadSyntax
from blocks.world.geometry import WORLD, Box, Mask, Point, top_heights
from blocks.world.grid import NOBODY, Grid
from blocks.world.limits import HEIGHT, STRIDE
from blocks.world.tables import BLOCKS, LEAVES, LOG, SOLID, WATER
from blocks.world.turn import Reply, Turn
from blocks.world.words import FILLER, Words, is_coordinate, quoted, require_in_world, resolve

SEARCH_RADIUS = 8
_WHO = re.compile(r"@|[0-9_-]*[a-z]")  # A selector, or a username, which has a letter in it.
# The columns round one, nearest first and north first.
_NEARBY = sorted(
    ((dx, dz) for dz in range(-3, 4) for dx in range(-3, 4)), key=lambda step: math.hypot(*step)
)


def ground_under(grid: Grid, feet: Point) -> str:
    return BLOCKS[grid.block_at(feet.moved(y=-1))].name


def _has_room(grid: Grid, feet: Point) -> bool:
    return not (SOLID[grid.block_at(feet)] or SOLID[grid.block_at(feet.moved(y=1))])


def _has_ground(grid: Grid, feet: Point) -> bool:
    below = grid.block_at(feet.moved(y=-1))
    return bool(SOLID[below]) or (below == WATER and grid.block_at(feet) != WATER)


def settled(grid: Grid, feet: Point) -> Point:
    """Where someone ends up who was built over, or whose ground is gone."""
    if not _has_room(grid, feet):
        return on_surface(grid, feet.x, feet.z)
    while not _has_ground(grid, feet):
        feet = feet.moved(y=-1)
    return feet


def on_surface(grid: Grid, x: int, z: int) -> Point:
    """On the column's top solid block or water; beside a tree rather than on it."""
    for dx, dz in _NEARBY:
        if WORLD.holds(Point(x + dx, 0, z + dz)):
            feet = _top(grid, x + dx, z + dz, trees=False)
            if _has_room(grid, feet):
                return feet
    return _top(grid, x, z, trees=True)


def _top(grid: Grid, x: int, z: int, *, trees: bool) -> Point:
    column = Box.columns(x, z, 0)
    blocks = grid.blocks(column)
    ground = SOLID[blocks] | (blocks == WATER)
    if not trees:
        ground &= ((blocks != LOG) & (blocks != LEAVES)) | (grid.owners(column) != NOBODY)
    return Point(x, int(top_heights(ground)[0, 0]) + 1, z)


def nearest_footing(grid: Grid, target: Point, *, avoid: Point | None = None) -> Point:
    """The nearest cell with room to stand and ground under it."""
    if target != avoid and _has_room(grid, target) and _has_ground(grid, target):
        return target
    feet, stands = footings(grid, Box.columns(target.x, target.z, SEARCH_RADIUS))
    if avoid:
        stands &= ~feet.mask_of(Box.columns(avoid.x, avoid.z, 0))
    return feet.nearest(stands, target)[0]


def footings(grid: Grid, columns: Box) -> tuple[Box, Mask]:
    """The cells over those of some whole columns, and in which of them feet can stand."""
    # Two levels of air on top, for those who stand on the highest block.
    blocks = np.pad(grid.blocks(columns), ((0, 0), (0, 2), (0, 0)))
    solid, water = SOLID.take(blocks), blocks == WATER
    stands = (solid[:, :-2] | (water[:, :-2] & ~water[:, 1:-1])) & ~solid[:, 1:-1] & ~solid[:, 2:]
    return Box(columns.low.moved(y=1), columns.high.moved(y=1)), stands


def _arrive(turn: Turn, feet: Point, story: str, note: str = "") -> Reply:
    turn.me.at = feet
    ground = ground_under(turn.grid, feet)
    return Reply(f"{story} {feet}, standing on {ground}.{note}", feet._asdict())


def goto(turn: Turn, text: str) -> Reply:
    return _walk(turn, Words(text, turn.me.at))


def _walk(turn: Turn, words: Words) -> Reply:
    start, coordinates = turn.me.at, words.coordinates()
    if len(coordinates) < 2:
        raise BadSyntax(
            "goto takes coordinates: ~ ~-5 is 5 blocks north, and ~5 ~ is 5 east. "
            "For a player use visit, and for the spawn, spawn."
        )
    words.finish()
    if len(coordinates) == 2:
        x, z = map(resolve, coordinates, (start.x, start.z))
        target, again = require_in_world(Point(x, min(start.y, HEIGHT - 1), z)), f"goto {x} {z}"
    elif len(coordinates) == 3:
        x, y, z = map(resolve, coordinates, start)
        # Feet can be one above the top level, on a block placed there.
        target = require_in_world(Point(x, y - (y == HEIGHT), z))._replace(y=y)
        again = f"goto {target.typed}"
    else:
        raise BadSyntax(f"Expected x z or x y z, but found {len(coordinates)} coordinates.")

    distance = math.hypot(x - start.x, z - start.z)
    if distance > STRIDE:
        share = STRIDE / distance
        stop = start.moved(x=int((x - start.x) * share), z=int((z - start.z) * share))
        feet = on_surface(turn.grid, stop.x, stop.z)
        left = round(math.hypot(x - feet.x, z - feet.z))
        note = f" One goto covers {STRIDE} blocks; {left} are left. Repeat: {again}"
        reply = _arrive(turn, feet, "Walked as far as", note)
        return reply._replace(data={**feet._asdict(), "remaining": left})
    if len(coordinates) == 2:
        return _arrive(turn, on_surface(turn.grid, x, z), "Walked to")
    feet = nearest_footing(turn.grid, target._replace(y=max(target.y, 1)))
    note = "" if feet == target else f" It is the nearest place to stand to {target}."
    return _arrive(turn, feet, "Walked to", note)


def visit(turn: Turn, text: str) -> Reply:
    return _visit(turn, Words(text, turn.me.at))


def _visit(turn: Turn, words: Words) -> Reply:
    host = turn.other_player(words.only_username())
    there = settled(turn.grid, host.at)
    feet = nearest_footing(turn.grid, there, avoid=there)
    return _arrive(turn, feet, f"Went to {quoted(host.name)}. You are at")


def teleport(turn: Turn, text: str) -> Reply:
    """`tp`: a name visits, numbers go."""
    words = Words(text, turn.me.at)
    words.left = _destination(words.left, turn.me.name.lower())
    if words.left == ["spawn"] and not turn.society.named("spawn"):
        return spawn(turn, "")
    return _visit(turn, words) if len(words.left) == 1 else _walk(turn, words)


def _destination(words: list[str], own_name: str) -> list[str]:
    """Minecraft's `tp` also says who moves, and which way they then face."""
    if len(words) > 1 and words[0] not in FILLER and _WHO.match(words[0]):
        who, *words = words
        if who not in ("@s", "@p", own_name, f"@{own_name}"):
            raise BadSyntax("tp moves only you. Give just the place, or the player to visit.")
    if len(words) > 1 and words[-1] in ("true", "false"):  # Bedrock's check for blocks.
        words = words[:-1]
    point, rest = words[:3], words[3:]
    is_facing = rest[:1] == ["facing"] or (len(rest) <= 2 and all(map(is_coordinate, rest)))
    return point if is_facing and all(map(is_coordinate, point)) else words


def spawn(turn: Turn, text: str) -> Reply:
    Words(text, turn.me.at).finish()
    return _arrive(turn, turn.spawn, "Went back to the spawn at")
