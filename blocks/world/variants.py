"""Reads Minecraft's block states and data values. Blocks here have only names."""

import re

from blocks.world.errors import BadSyntax

_STATE = re.compile(r"([a-z_]{1,40})=([a-z0-9_]{1,40})")
_DATA_VALUE = re.compile(r"-?[0-9]{1,9}")
_JOINED_VALUE = re.compile(r"[a-z_]+=[0-9]+")  # Typed as concrete:14.
# fmt: off
# These say how a block stands or grows, and never which block it is.
_POSES = {
    "axis", "pillar_axis", "facing", "facing_direction", "torch_facing_direction", "direction",
    "cardinal_direction", "rotation", "hanging", "half", "shape", "north", "east", "south", "west",
    "waterlogged", "snowy", "lit", "layers", "level", "liquid_depth", "stage", "age", "age_bit",
    "distance", "persistent", "persistent_bit", "update_bit", "decayable", "check_decay",
}
_COLOURS = (  # By data value.
    "white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray",
    "light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black",
)
# fmt: on
_POSING_VALUES = {"log": (4, 8), "torch": (1, 2, 3, 4, 5)}
_ANY_VALUE = -1


def plain_name(words: list[str]) -> str:
    """A name without states or data value: `concrete color=red` and `concrete 14` are both
    `red concrete`. There may be no such block here."""
    if words and _JOINED_VALUE.fullmatch(words[0]):
        words = [*words[0].split("="), *words[1:]]
    states = [state for word in words if (state := _STATE.fullmatch(word))]
    words = [word for word in words if not _STATE.fullmatch(word) and word != "default"]
    value = int(words.pop()) if words and _DATA_VALUE.fullmatch(words[-1]) else None
    if not (name := " ".join(words)):
        raise BadSyntax("Name a block or an item.")
    kinds = [_kind_by_state(name, state[1], state[2]) for state in states]
    if value is not None:
        kinds.append(_kind_by_value(name, value))
    return " ".join([*filter(None, kinds), name])


def _kind_by_state(name: str, state: str, value: str) -> str | None:
    if state in _POSES:
        return None
    if state in ("color", "variant") or state.endswith("type"):
        return None if value in ("default", "normal", name) else value
    raise BadSyntax(f"Blocks here have no state called {state}. Leave {state}={value} out.")


def _kind_by_value(name: str, value: int) -> str | None:
    if name in ("concrete", "wool"):
        if 0 <= value < len(_COLOURS):
            return _COLOURS[value]
    elif value in (0, _ANY_VALUE, *_POSING_VALUES.get(name, ())):
        return None
    raise BadSyntax(
        f"In Minecraft, the data value {value} after a name can mean another block. "
        "Leave the number out, and give the name of the block that you want."
    )
