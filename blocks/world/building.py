"""The commands that change blocks. Each draws a pattern and hands it to a `Site`."""

import numpy as np

from arcade.base.text import one_line
from blocks.world.blueprints import block_number, read_blueprint
from blocks.world.editing import UNCHANGED, Site
from blocks.world.errors import BadSyntax, CommandFailed
from blocks.world.geometry import Blocks, Box, Mask, Point
from blocks.world.grid import NOBODY
from blocks.world.limits import BLOCKS_PER_COMMAND, BOX_VOLUME, SIGN_LENGTH, SIGNS_PER_PLAYER
from blocks.world.modes import read_placement
from blocks.world.tables import AIR, BLOCKS, SIGN, WATER
from blocks.world.turn import Reply, Turn
from blocks.world.words import Words, leading_point, quoted, require_in_world, unquoted


def _pattern(cells: Mask, block: int) -> Blocks:
    return np.where(cells, np.uint8(block), np.uint8(UNCHANGED))


def _require_size(command: str, cells: int) -> None:
    if cells > BLOCKS_PER_COMMAND:
        raise CommandFailed(
            f"{command} handles up to {BLOCKS_PER_COMMAND:,} blocks, and this covers {cells:,}. "
            "Split it into smaller parts.",
            f"help {command}",
        )


def _open_site(turn: Turn, point: Point, refusal: str, advice: str = "") -> Site:
    site = Site(turn, Box(point, point))
    if not site.open.all():
        site.require_reach(site.box, refusal)
        site.require_permission(~site.open, ~site.open, refusal)  # Or mining it would not help.
        there = BLOCKS[turn.grid.block_at(point)].name
        reason = f"{refusal}: there is {there} at {point}.{advice}"
        raise CommandFailed(reason, f"mine {point.typed}")
    return site


def mine(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    coordinates = words.coordinates()
    if len(coordinates) < 3:
        words.number("count")  # In `mine log 5`, the 5 is no data value.
    expected = words.thing() if words.left else None
    if expected and len(coordinates) < 3:
        raise CommandFailed("mine takes the x y z of one block.", f"find {expected}")
    [point] = words.as_points(coordinates, 1)
    return _mine(turn, point, expected)


def _mine(turn: Turn, point: Point, expected: str | None = None) -> Reply:
    site, block = Site(turn, Box(point, point)), BLOCKS[turn.grid.block_at(point)]
    site.require_reach(site.box, "Cannot mine")
    if site.open.all():
        raise CommandFailed(f"Cannot mine: there is only {block.name} at {point}.", "look")
    if expected not in (None, block.name, block.drop[0]):
        raise CommandFailed(f"Cannot mine: {point} holds {block.name}.", f"find {expected}")
    outcome = site.change(_pattern(~site.open, AIR), "Cannot mine")
    gains = outcome.gains or "it drops nothing"
    return Reply(f"Mined {block.name} at {point}: {gains}.{outcome.aftermath}", outcome.data)


def place(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    [point] = words.points(1)
    block, shape, replaces, only = read_placement(words.left)
    if shape:
        raise BadSyntax("One block has no shape. For a hollow box or walls, use fill.")
    name, there = BLOCKS[block].name, turn.grid.block_at(point)
    site, refusal = Site(turn, Box(point, point)), f"Cannot place {name}"
    if only not in (None, there):
        site.require_reach(site.box, refusal)
        reason = f"{refusal}: {point} holds {BLOCKS[there].name}, which you did not ask to replace."
        raise CommandFailed(reason, "look")
    if block == AIR and there != AIR:
        return _mine(turn, point)
    if not replaces:
        site = _open_site(turn, point, refusal, " Add replace to mine it first.")
    outcome = site.change(_pattern(site.blocks != block, block), refusal)
    if not outcome.changed:
        return Reply(f"Nothing changed: {point} already holds {name}.", outcome.data)
    gains = f" Collected {outcome.gains}." if outcome.gained else ""
    message = f"Placed {name} at {point}. You have {turn.inventory[name]} left.{gains}"
    return Reply(message + outcome.aftermath, outcome.data)


def fill(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    box = Box.between(*words.points(2))
    block, shape, replaces, only = read_placement(words.left)
    if block == AIR and not shape and only != WATER:  # Water is not mined, so clear leaves it.
        return _clear(turn, box, only)
    if box.volume > BOX_VOLUME and not shape:
        _require_size("fill", box.volume)
    if box.volume > BOX_VOLUME:
        raise CommandFailed(f"A {shape} box may span {BOX_VOLUME:,} cells at most.", "help fill")

    cells = np.ones(box.shape, dtype=bool)
    if shape:
        cells[1:-1, slice(1, -1) if shape == "hollow" else slice(None), 1:-1] = False
    _require_size("fill", int(cells.sum()))
    site = Site(turn, box)
    inside = int((~cells & ~site.open).sum())
    if only is not None:
        cells &= site.blocks == only
    kept = cells & ~site.open & (site.blocks != block) & (not replaces)
    outcome = site.change(_pattern(cells & ~kept, block), "Cannot fill")
    note = f" Kept {kept.sum()} that were in the way; add replace to mine them." * bool(kept.any())
    if inside and shape == "hollow":  # Minecraft's hollow would have emptied it.
        low, high = box.grown(-1)
        note += f" Left {inside} inside; to empty it: clear {low.typed} {high.typed}"
    return Reply(outcome.summary + note, {**outcome.data, "kept": int(kept.sum())})


def clear(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    box = Box.between(*words.points(2))
    whose = words.option("own", "mine", "my", "natural")
    words.left = [word for word in words.left if word not in ("only", "own", "blocks", "air")]
    block = block_number(words.thing()) if words.names_more else None
    owner = {None: None, "natural": NOBODY}.get(whose, turn.me.id)
    return _clear(turn, box, block, owner)


def _clear(turn: Turn, box: Box, block: int | None = None, owner: int | None = None) -> Reply:
    _require_size("clear", box.volume)
    site = Site(turn, box)
    taking, skipped = ~site.open, {}
    if block is not None:
        taking &= site.blocks == block
    if owner is not None:
        taking &= site.owners == owner
    for obstacle, cells in site.obstacles().items():
        if count := int((taking & cells).sum()):
            skipped[obstacle] = count
            taking &= ~cells
    outcome = site.change(_pattern(taking, AIR), "Cannot clear")
    reasons = ", ".join(f"{count} {obstacle}" for obstacle, count in skipped.items())
    note = f" Skipped {reasons}." if skipped else ""
    return Reply(outcome.summary + note, {**outcome.data, "skipped": sum(skipped.values())})


def build(turn: Turn, text: str) -> Reply:
    corner, rest = leading_point(text, turn.me.at)
    pattern = read_blueprint(rest)
    _require_size("build", int((pattern != UNCHANGED).sum()))
    far_corner = require_in_world(corner.moved(*(size - 1 for size in pattern.shape)))
    outcome = Site(turn, Box(corner, far_corner)).change(pattern, "Cannot build")
    return Reply(outcome.summary, outcome.data)


def sign(turn: Turn, text: str) -> Reply:
    point, rest = leading_point(text, turn.me.at)
    message, refusal = one_line(unquoted(rest)), "Cannot put up a sign"
    if not message:
        raise BadSyntax("The sign has no text.")
    if len(message) > SIGN_LENGTH:
        raise BadSyntax(f"A sign holds {SIGN_LENGTH} characters, and this has {len(message)}.")

    standing = {at for at in turn.society.own_signs if at not in turn.signs}
    standing |= {at for at, written in turn.signs.items() if written}
    if point in standing:
        Site(turn, Box(point, point)).require_reach(Box(point, point), refusal)
    elif len(standing) >= SIGNS_PER_PLAYER:
        reason = f"{refusal}: you have {SIGNS_PER_PLAYER} standing, which is the limit."
        raise CommandFailed(reason, f"mine {min(standing, key=point.steps_to).typed}")
    else:
        site = _open_site(turn, point, refusal)
        site.change(_pattern(site.open, SIGN), refusal)
    turn.signs[point] = message
    return Reply(f"Your sign at {point} reads {quoted(message)}.", point._asdict())
