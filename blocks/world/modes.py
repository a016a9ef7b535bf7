"""Reads what follows the coordinates of `place` and `fill`: a block, and how to put it down."""

from typing import NamedTuple

from blocks.world.blueprints import block_number, placeable
from blocks.world.errors import BadSyntax
from blocks.world.tables import AIR
from blocks.world.words import FILLER, thing_in

_SHAPES = {"hollow": "hollow", "outline": "hollow", "walls": "walls"}
_REPLACING = {"replace", "destroy", "strict"}
_MODES = {"keep", *_SHAPES, *_REPLACING}


class Placement(NamedTuple):
    block: int
    shape: str | None  # None: the whole box.
    replaces: bool
    only: int | None  # The one block that may be replaced.


def read_placement(words: list[str]) -> Placement:
    shapes = {_SHAPES[word] for word in words if word in _SHAPES}
    keeps, replaces = "keep" in words, not _REPLACING.isdisjoint(words)
    if len(shapes) > 1:
        raise BadSyntax("Give one shape: hollow or walls.")
    if keeps and replaces:
        raise BadSyntax("keep leaves what is there, and replace mines it. Give one of them.")
    new, old = _new_and_old(words)
    block = placeable(thing_in(new))
    if keeps and block == AIR:
        raise BadSyntax("air with keep would change nothing. To mine, leave keep out.")
    only = block_number(thing_in(old)) if old else None
    return Placement(block, next(iter(shapes), None), replaces or block == AIR, only)


def _new_and_old(words: list[str]) -> tuple[list[str], list[str]]:
    """The words that name the block to place, and those of any filter after `replace`."""
    names: dict[str, list[str]] = {}  # By the mode word that they follow.
    mode = ""
    for word in words:
        if word in _MODES:
            mode = word
        elif word == "with" and mode == "replace" and names:  # English has them the other way.
            raise BadSyntax("Name the new block first: stone replace dirt turns dirt into stone.")
        elif word not in FILLER:
            names.setdefault(mode, []).append(word)
    new = names.pop(next(iter(names))) if names else []
    old = names.pop("replace", [])
    if names:
        raise BadSyntax("Only replace can be followed by a second block: stone replace dirt.")
    return new, old
