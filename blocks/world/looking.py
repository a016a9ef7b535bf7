"""The commands that survey the world and change nothing."""

import math
import re
import string
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from blocks.world import limits
from blocks.world.crafting import first_step
from blocks.world.editing import others_property, tally
from blocks.world.errors import BadSyntax, CommandFailed, WrongPlace
from blocks.world.geometry import WORLD, Blocks, Box, Point, top_heights
from blocks.world.grid import NOBODY
from blocks.world.hints import way_to
from blocks.world.moving import ground_under
from blocks.world.tables import AIR, BLOCKS, CHARS, ID, SIGN, SOURCES
from blocks.world.turn import Figure, Reply, SignText, Turn
from blocks.world.words import COORDINATE, Words, quoted, require_in_world, resolve

LOOK_RADIUS = 16
LISTED = 8
LISTED_PLAYERS = 50
RESOURCES = ("log", "stone", "coal_ore", "iron_ore", "lapis_ore", "sand", "clay", "gravel", "water")
HEIGHT_CHARS = np.frombuffer(f"{string.digits}{string.ascii_letters}++".encode(), np.uint8)
# For one who stands there: the axis from left to right, whether that falls, and whether depth does.
SIDES = {
    "south": ("x", False, True),
    "north": ("x", True, False),
    "east": ("z", True, True),
    "west": ("z", False, False),
}
_NAMED_RADIUS = re.compile(rf"\bradius[ =:]*(?!~)({COORDINATE})(?![\w.])", re.I)


def _nearest_first(turn: Turn, figures: Iterable[Figure]) -> list[Figure]:
    return sorted(figures, key=lambda figure: turn.me.at.steps_to(figure.at))


def _signs(turn: Turn, points: list[Point]) -> dict[Point, SignText]:
    stored = turn.society.signs_at(points) if points else {}
    written = {at: SignText(turn.me.name, text) for at, text in turn.signs.items() if text}
    known = stored | written
    return {at: known[at] for at in points if at in known}


def look(turn: Turn, text: str = "") -> Reply:
    me, area = turn.me.at, Box.around(turn.me.at, LOOK_RADIUS)
    blocks = turn.grid.blocks(area)
    free = (turn.grid.owners(area) == NOBODY) & ~area.mask_of(turn.spawn_guard)
    resources = {
        name: nearest[0]
        for name in RESOURCES
        if (nearest := area.nearest((blocks == ID[name]) & free, me))
    }
    near = [other for other in turn.society.online if me.steps_to(other.at) <= limits.STRIDE]
    near = _nearest_first(turn, near)[:LISTED]
    signs = _signs(turn, area.nearest(blocks == SIGN, me, LISTED))

    ground = ground_under(turn.grid, me)
    lines = [f"You are at {me}, standing on {ground}. The spawn is at {turn.spawn}."]
    if turn.spawn_guard.holds(me):
        lines.append(f"Nobody can change a block within {limits.SPAWN_GUARD} columns of the spawn.")
    found = "; ".join(f"{name} at {at}" for name, at in resources.items())
    lines.append(f"Nearest resources: {found or 'none within sight'}.")
    company = "; ".join(f"{quoted(other.name)} at {other.at}" for other in near)
    lines.append(f"Players nearby: {company or 'none'}.")
    lines += [f"Sign at {at} by {quoted(by)}: {quoted(says)}" for at, (by, says) in signs.items()]
    data = {
        **me._asdict(),
        "standing_on": ground,
        "resources": {name: at._asdict() for name, at in resources.items()},
        "players": [{"username": other.name, **other.at._asdict()} for other in near],
        "signs": [{**at._asdict(), **sign._asdict()} for at, sign in signs.items()],
    }
    return Reply("\n".join(lines), data)


def players(turn: Turn, text: str) -> Reply:
    everyone = [turn.me, *_nearest_first(turn, turn.society.online)]
    listed = everyone[:LISTED_PLAYERS]
    lines = [f"{len(everyone)} online, nearest first:"] + [
        f"{quoted(figure.name)} at {figure.at}{' (you)' * (figure is turn.me)}" for figure in listed
    ]
    rows = [{"username": figure.name, **figure.at._asdict()} for figure in listed]
    return Reply("\n".join(lines), {"online": len(everyone), "players": rows})


def _rows(chars: NDArray[np.uint8]) -> list[str]:
    """Characters indexed [x, z], as rows from north to south."""
    return [row.tobytes().decode() for row in chars.T]


def _drawing(rows: list[str], low: Point) -> list[str]:
    return _labelled(rows, range(low.x, low.x + len(rows[0])), range(low.z, low.z + len(rows)))


def _labelled(rows: list[str], across: Iterable[int], down: Iterable[int]) -> list[str]:
    labels = [f"{number:03}" for number in across]
    header = ["    " + "".join(digits) for digits in zip(*labels, strict=True)]
    return header + [f"{number:3} {row}" for number, row in zip(down, rows, strict=True)]


def _legend(blocks: Blocks) -> dict[str, str]:
    return {BLOCKS[block].char: BLOCKS[block].name for block in tally(blocks)}


def _legend_line(legend: dict[str, str]) -> str:
    return "Legend: " + ", ".join(f"{char} {name}" for char, name in legend.items())


def map_(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    radius = words.number("radius", most=limits.MAX_MAP_RADIUS) or limits.MAP_RADIUS
    words.finish()
    area = Box.columns(turn.me.at.x, turn.me.at.z, radius)
    blocks, low = turn.grid.blocks(area), area.low
    heights = top_heights(blocks != AIR)
    tops = np.take_along_axis(blocks, heights[:, None, :], axis=1)[:, 0]
    chars, legend = CHARS[tops], _legend(tops)
    for figure in [*turn.society.online, turn.me]:
        if area.holds(figure.at._replace(y=0)):
            mark, meaning = ("@", "you") if figure is turn.me else ("P", "another player")
            chars[figure.at.x - low.x, figure.at.z - low.z], legend[mark] = ord(mark), meaning

    rows, height_rows = _rows(chars), _rows(HEIGHT_CHARS[heights])
    lines = [
        f"Top view round {turn.me.at}; north is up.",
        *_drawing(rows, low),
        _legend_line(legend),
        "Surface heights (0-9 = 0-9, a-z = 10-35, A-Z = 36-61, + = higher):",
        *_drawing(height_rows, low),
    ]
    data = {"x0": low.x, "z0": low.z, "blocks": rows, "heights": height_rows, "legend": legend}
    return Reply("\n".join(lines), data)


def _scanned_box(me: Point, text: str) -> Box:
    words = Words(_NAMED_RADIUS.sub(" ", text), me)
    coordinates = words.coordinates()
    words.finish()
    if named := _NAMED_RADIUS.search(text):  # A lone number would otherwise be the level.
        coordinates = [*(coordinates or ["~"]), named[1]]
    if len(coordinates) == 6:
        return Box.between(*words.as_points(coordinates, 2))
    if len(coordinates) > 2:
        raise BadSyntax(f"Expected 0, 1, 2 or 6 numbers, but found {len(coordinates)}.")
    y = resolve(coordinates[0], me.y) if coordinates else min(me.y, WORLD.high.y)
    radius = resolve(coordinates[1], 0) if coordinates[1:] else limits.SCAN_RADIUS
    if not 0 <= radius <= limits.SCAN_RANGE:
        raise BadSyntax(f"The radius must be from 0 to {limits.SCAN_RANGE}, not {radius}.")
    centre = require_in_world(me._replace(y=y))
    return Box(centre.moved(-radius, 0, -radius), centre.moved(radius, 0, radius)).clipped(WORLD)


def scan(turn: Turn, text: str) -> Reply:
    box = _scanned_box(turn.me.at, text)
    (width, levels, depth), most = box.shape, limits.SCAN_SIDE
    if levels > limits.SCAN_LEVELS or (levels > 1 and max(width, depth) > most):
        raise BadSyntax(
            f"A scan covers up to {limits.SCAN_LEVELS} levels of {most} x {most}, "
            f"and this is {levels} of {width} x {depth}."
        )
    _require_in_sight(turn, box)

    blocks = turn.grid.blocks(box)
    layers = {box.low.y + y: _rows(CHARS[blocks[:, y]]) for y in range(levels)}
    lines = [f"Scan of {box}; north is up."]
    for y, rows in layers.items():
        lines += [f"y = {y}", *_drawing(rows, box.low)]
    legend = _legend(blocks)
    data = {
        "x0": box.low.x,
        "z0": box.low.z,
        "layers": [{"y": y, "rows": rows} for y, rows in layers.items()],
        "legend": legend,
    }
    return Reply("\n".join([*lines, _legend_line(legend)]), data)


def side(turn: Turn, text: str) -> Reply:
    me, words = turn.me.at, Words(text, turn.me.at)
    viewpoint, coordinates = words.option(*SIDES) or "south", words.coordinates()
    words.option("from")
    words.finish()
    radius = limits.SCAN_RADIUS
    box = Box(me.moved(-radius, -1, -radius), me.moved(radius, radius, radius)).clipped(WORLD)
    if coordinates:
        box = Box.between(*words.as_points(coordinates, 2))
    _require_in_sight(turn, box)

    along, runs_backward, looks_backward = SIDES[viewpoint]
    blocks = turn.grid.blocks(box)
    blocks = blocks if along == "x" else blocks.transpose(2, 1, 0)  # Across, up, and away.
    blocks = blocks[:: -1 if runs_backward else 1, ::-1, :: -1 if looks_backward else 1]
    nearest = np.take_along_axis(blocks, (blocks != AIR).argmax(axis=2)[..., None], axis=2)[..., 0]
    columns = list(range(getattr(box.low, along), getattr(box.high, along) + 1))
    columns = columns[::-1] if runs_backward else columns
    rows, legend = _rows(CHARS[nearest]), _legend(nearest)
    lines = [
        f"{box} from the {viewpoint}. Columns are {along}, and rows are y.",
        *_labelled(rows, columns, range(box.high.y, box.low.y - 1, -1)),
        _legend_line(legend),
    ]
    return Reply(
        "\n".join(lines), {along: columns, "top_y": box.high.y, "rows": rows, "legend": legend}
    )


def _require_in_sight(turn: Turn, box: Box) -> None:
    if max(map(turn.me.at.steps_to, box)) > limits.SCAN_RANGE:
        reason = f"You can scan within {limits.SCAN_RANGE} blocks of you, at {turn.me.at}."
        raise WrongPlace(reason, way_to(turn, box, reach=limits.SCAN_RANGE), box)


def _search(turn: Turn, block: int, count: int) -> list[Point]:
    """Natural blocks first, so that gatherers leave houses alone; each kind nearest first."""
    me = turn.me.at
    for radius in (limits.FIND_RANGE // 4, limits.FIND_RANGE):
        area = Box.around(me, radius)
        matches = (turn.grid.blocks(area) == block) & ~area.mask_of(turn.spawn_guard)
        if not matches.any():
            found = []
            continue
        owners = turn.grid.owners(area)
        found = area.nearest(matches & (owners == NOBODY), me, count)
        if len(found) == count and math.dist(found[-1], me) <= radius:
            break  # Nothing outside this box can be nearer.
        if len(found) < count and radius == limits.FIND_RANGE:
            placed = matches & (owners != NOBODY)
            placed[placed] = ~others_property(turn, owners[placed])
            found += area.nearest(placed, me, count - len(found))
    return found


def _sought_block(name: str) -> int:
    """`find coal` means its ore."""
    name = {"iron_ingot": "raw_iron"}.get(name, name)
    if name not in ID and name in SOURCES:
        name = SOURCES[name].name
    if name not in ID or name in ("air", "bedrock"):
        raise CommandFailed(f"{name} is not a block that you can mine.", f"recipes {name}")
    return ID[name]


def find(turn: Turn, text: str) -> Reply:
    me = turn.me.at
    words = Words(text, me)
    count = words.number("count", most=limits.MAX_FIND_COUNT) or limits.FIND_COUNT
    number = _sought_block(words.thing())
    block, found = BLOCKS[number], _search(turn, number, count)
    rows = [
        {
            **at._asdict(),
            "in_reach": me.steps_to(at) <= limits.REACH,
            "natural": turn.grid.owner_at(at) == NOBODY,
        }
        for at in found
    ]
    if not found:
        hint = f"It is found {block.found}." if block.found else f"Try: recipes {block.name}"
        message = f"No {block.name} that you may mine within {limits.FIND_RANGE} blocks. {hint}"
        return Reply(message, {"block": block.name, "found": []})

    lines = [f"Nearest {block.name}:"] + [
        f"{at}{' in reach' * row['in_reach']}{' (placed by a player)' * (not row['natural'])}"
        for at, row in zip(found, rows, strict=True)
    ]
    first = found[0]
    if block.pickaxe and not turn.inventory["pickaxe"]:
        lines += ["You need a pickaxe to mine it.", f"Next: {first_step(turn, 'pickaxe', 1)}"]
    elif block.minable and rows[0]["in_reach"]:
        lines.append(f"Next: mine {first.typed}")
    elif block.minable and (step := way_to(turn, Box(first, first))):
        lines.append(f"Next: {step}")
    return Reply("\n".join(lines), {"block": block.name, "found": rows})
