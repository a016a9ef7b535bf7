"""Reads `<legend> <layers>` into a pattern of wanted blocks."""

import re

import numpy as np

from blocks.world.editing import UNCHANGED
from blocks.world.errors import BadSyntax, CommandFailed
from blocks.world.geometry import Blocks
from blocks.world.limits import BOX_VOLUME
from blocks.world.tables import AIR, ID
from blocks.world.words import known_thing, quoted, split_words, thing_in

_PAIR = re.compile(r"[\s,]*(\S) ?= ?([\w:-]+)")
_NEXT_WORD = re.compile(r" ([A-Za-z]{3,})(?=[\s,])")
_STATES = re.compile(r" ?\[\w+ ?[=:][\w =:,]*\]|\[\]")
_SPECIAL = {".": UNCHANGED, "_": AIR}


def block_number(name: str) -> int:
    if name not in ID:
        raise CommandFailed(f"{name} is not a block.", f"recipes {name}")
    return ID[name]


def placeable(name: str) -> int:
    """The number of a block that a player could put down."""
    if name == "sign":
        raise CommandFailed("Signs have a command of their own.", "help sign")
    if name not in ID or name in ("water", "bedrock"):
        raise CommandFailed(f"{name} cannot be placed.", "recipes")
    return ID[name]


def _read_legend(text: str) -> tuple[dict[str, int], str]:
    legend, end = dict(_SPECIAL), 0
    while pair := _PAIR.match(text, end):
        char, name, end = pair[1], pair[2], pair.end()
        if (more := _NEXT_WORD.match(text, end)) and known_thing(f"{name} {more[1]}"):
            name, end = f"{name} {more[1]}", more.end()  # "stone bricks" is one name.
        if states := _STATES.match(text, end):
            name, end = name + states[0], states.end()
        block = placeable(thing_in(split_words(name)))
        if char in "/|" or legend.setdefault(char, block) != block:
            raise BadSyntax(f"The legend cannot use {quoted(char)} for {name}: it is taken.")
    return legend, text[end:].lstrip(", ")


def read_blueprint(text: str) -> Blocks:
    legend, drawing = _read_legend(re.sub(r"""["'`]""", "", text))
    drawing = "".join(drawing.split()).rstrip("/")
    if not drawing:
        raise BadSyntax("The blueprint has no layers.")
    if unknown := sorted(set(drawing) - set(legend) - set("/|")):
        raise BadSyntax(f"The layers use {quoted(unknown[0])}, which is not in the legend.")

    layers = [layer.split("|") for layer in drawing.split("/")]
    width, depth = max(len(row) for rows in layers for row in rows), max(map(len, layers))
    if not 0 < width * len(layers) * depth <= BOX_VOLUME:
        raise BadSyntax(
            f"The blueprint spans {width} x {len(layers)} x {depth}; "
            f"it must span from 1 to {BOX_VOLUME:,} cells, dots included."
        )
    pattern = np.full((width, len(layers), depth), UNCHANGED, np.uint8)
    for y, rows in enumerate(layers):
        for z, row in enumerate(rows):
            pattern[: len(row), y, z] = [legend[char] for char in row]
    return pattern
