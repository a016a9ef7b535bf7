"""A bundle: a duel's journal with its manifest, commitment, seed and head, as one JSON file."""

import json
from pathlib import Path
from typing import Any, BinaryIO

from duels.game.chain import Json

FORMAT_VERSION = 1
LARGEST_BYTES = 128 * 1024 * 1024
DEEPEST = 24  # A bundle of our own nests 8 deep.
FIELDS = ("formatVersion", "manifest", "commitment", "seed", "head", "events")
JOURNAL_GIVEN = (
    "This is a journal in JSON Lines, which has no seed or head. "
    "Download the duel's bundle (the .json file) instead."
)

TOO_DEEP = "The file is nested far more deeply than a bundle."


class Invalid(Exception):
    """A bundle that cannot be read or does not verify. `seq` is its first bad event, if any."""

    def __init__(self, reason: str, seq: int | None = None) -> None:
        super().__init__(reason if seq is None else f"Event {seq}: {reason}")
        self.seq = seq


def load(path: Path) -> Json:
    try:
        with path.open("rb") as file:
            return read(file)
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None


def read(file: BinaryIO) -> Json:
    """Parse a bundle, however an editor has saved it, without yet believing any of it."""
    content = file.read(LARGEST_BYTES + 1)
    if len(content) > LARGEST_BYTES:
        raise Invalid("The file is larger than 128 MB, which no bundle is.")
    try:
        bundle = json.loads(content, parse_float=_number)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and '"prevHash"' in error.doc[: error.pos]:
            if '"formatVersion"' not in error.doc[: error.pos]:
                raise Invalid(JOURNAL_GIVEN) from None
            raise Invalid(f"The file goes on after its bundle, at line {error.lineno}.") from None
        raise Invalid(
            f"The file is not JSON, or is cut short (line {error.lineno}, column {error.colno})."
        ) from None
    except RecursionError:
        raise Invalid(TOO_DEEP) from None
    except ValueError:
        raise Invalid("The file is not JSON text.") from None

    if isinstance(bundle, dict) and "prevHash" in bundle:
        raise Invalid(JOURNAL_GIVEN)
    if not isinstance(bundle, dict) or "formatVersion" not in bundle:
        raise Invalid("The file is JSON, but not a Tile Arcade bundle.")
    if bundle["formatVersion"] != FORMAT_VERSION:
        raise Invalid(
            f"This release reads bundles of format {FORMAT_VERSION}, and this is not one."
        )
    if missing := [name for name in FIELDS if name not in bundle]:
        raise Invalid(f"The bundle lacks its {missing[0]}.")
    if not isinstance(bundle["events"], list):
        raise Invalid("The bundle's events are not a list.")
    _check_depth(bundle)
    return bundle


def _number(digits: str) -> float:
    """2.0 and 2 are one value to the hash, so they are one to everything else."""
    value = float(digits)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _check_depth(bundle: Json) -> None:
    """So that whatever can be read can also be written out again, from any depth of stack."""
    level: list[Any] = [bundle]
    for _ in range(DEEPEST):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise Invalid(TOO_DEEP)
