"""A bundle: a duel's journal with its manifest, commitment, seed and head, as one JSON file.

Parsed JSON can take 30 times the memory of its text, so a file is read an event at a time.
"""

import codecs
import gzip
import json
import marshal
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import ijson

from arcade.base.english import english
from arcade.base.types import Json

MB = 1024 * 1024
FORMAT_VERSION = 1
LARGEST_BYTES = 128 * MB
LARGEST_PART = 2 * MB  # The text of one event or field, however it is indented.
MOST_EVENTS = 110_000  # An endless game has up to 100,000 moves.
VALUES_A_MOVE = 40  # Which go uncounted, since a replay keeps none of a move's event.
DEEPEST = 24  # A bundle of our own nests 8 deep.
CHARACTERS_A_VALUE = 16  # As much text as takes a value's memory.
VALUES_A_CONTAINER = 3  # What a list or an object takes, even when empty.
FIELDS = ("formatVersion", "manifest", "commitment", "seed", "head", "events")
END_OF_LIST = ("end_array", None)
GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"

NOT_A_BUNDLE = english("The file is JSON, but not a Tile Arcade bundle.")
JOURNAL_GIVEN = english(
    "This is a journal in JSON Lines, which has no seed or head. "
    "Download the duel's bundle (the .json file) instead."
)
ZIP_GIVEN = english(
    "This is a zip, such as a duel's tables, and not a bundle. "
    "Download the duel's bundle (the .json file) instead, or unzip the one that this holds."
)


class Invalid(Exception):
    """A bundle that cannot be read or does not verify. `seq` is its first bad event, if any."""

    def __init__(self, reason: str, seq: int | None = None) -> None:
        if seq is not None:
            reason = english("Event %(number)s: %(verbatim)s", number=seq, verbatim=reason)
        super().__init__(reason)
        self.message = reason  # Unlike `str(self)`, it can be translated.
        self.seq = seq


class TooLarge(Invalid):
    pass


@dataclass(frozen=True)
class Room:
    """How much a bundle may hold. Its values bound the memory that its replay keeps."""

    text_bytes: int = LARGEST_BYTES
    values: int = 4_000_000


WHOLE = Room()


class Events:
    """A bundle's events, kept packed in about their text's size, and unpacked one at a time."""

    def __init__(self, events: Iterable[Any]) -> None:
        self._packed = [marshal.dumps(event) for event in events]

    def __iter__(self) -> Iterator[Json]:
        return map(marshal.loads, self._packed)

    def __len__(self) -> int:
        return len(self._packed)


def load(path: Path) -> Json:
    try:
        with path.open("rb") as file:
            return read(file if file.seekable() else BytesIO(file.read(LARGEST_BYTES + 1)))
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None


def read(
    file: BinaryIO, room: Room = WHOLE, on_progress: Callable[[float], None] = lambda share: None
) -> Json:
    """Parse a bundle, gzipped or not, however an editor has saved it, without yet believing it."""
    try:
        bundle = _Parser(_Text(file, room, on_progress), room).bundle()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Invalid(english("The file is gzipped, but damaged or cut short.")) from None
    except UnicodeError:
        raise Invalid(english("The file is not JSON text.")) from None

    if "formatVersion" not in bundle:
        raise Invalid(NOT_A_BUNDLE)
    if bundle["formatVersion"] != FORMAT_VERSION:
        raise Invalid(
            english(
                "This release reads bundles of format %(version)s, and this is not one.",
                version=FORMAT_VERSION,
            )
        )
    if missing := [name for name in FIELDS if name not in bundle]:
        raise Invalid(english("The bundle lacks its %(verbatim)s.", verbatim=missing[0]))
    if not isinstance(bundle["events"], Events):
        raise Invalid(english("The bundle's events are not a list."))
    return bundle


class _Text:
    """A file as UTF-8, for ijson. It is cut off before any one string or event can grow large."""

    def __init__(self, file: BinaryIO, room: Room, on_progress: Callable[[float], None]) -> None:
        self.file, self.room, self.on_progress = file, room, on_progress
        self.size = file.seek(0, SEEK_END)
        self._check_size(self.size)
        self.source: Any = file
        if self._opening().startswith(GZIP_MAGIC):
            self.source = gzip.GzipFile(fileobj=file, mode="rb")
        if (opening := self._opening()).startswith(ZIP_MAGIC):
            raise Invalid(ZIP_GIVEN)
        self.decoder = codecs.getincrementaldecoder(json.detect_encoding(opening))()
        self.part_began_at = 0

    def _opening(self) -> bytes:
        self.source.seek(0)
        opening: bytes = self.source.read(4)
        self.source.seek(0)
        return opening

    def _check_size(self, size: int) -> None:
        if size > self.room.text_bytes:
            raise TooLarge(
                english("The file holds more than %(size)s MB.", size=self.room.text_bytes // MB)
            )

    def begin_part(self) -> None:
        self.part_began_at = self.source.tell()

    def read(self, size: int) -> bytes:
        if self.source.tell() - self.part_began_at > LARGEST_PART:
            raise TooLarge(
                english(
                    "The file holds more than %(size)s MB in one event or field.",
                    size=LARGEST_PART // MB,
                )
            )
        chunk = self.source.read(size)
        self._check_size(self.source.tell())
        self.on_progress(self.file.tell() / max(self.size, 1))
        return self.decoder.decode(chunk, final=not chunk).encode()


class _Parser:
    def __init__(self, text: _Text, room: Room) -> None:
        self.text, self.room = text, room
        self.tokens = ijson.basic_parse(text, use_float=True, multiple_values=True)
        self.values = self.events_read = 0

    def bundle(self) -> Json:
        try:
            fields = self._fields()
        except (ijson.JSONError, StopIteration):
            cause = english("The file is not JSON, or is cut short.")
            if self.events_read:
                cut = english("The file is not JSON, or is cut short after event %(count)s.")
                cause = cut.filled(count=self.events_read)
            raise Invalid(cause) from None
        if "prevHash" in fields:
            raise Invalid(JOURNAL_GIVEN)
        with suppress(ijson.JSONError):
            if next(self.tokens, None) is None:
                return fields
        raise Invalid(
            english("The file goes on after its bundle.")
            if "formatVersion" in fields
            else NOT_A_BUNDLE
        )

    def _fields(self) -> Json:
        if (token := next(self.tokens))[0] != "start_map":
            with suppress(TooLarge):
                self._value(token, 0)  # For a better reason, if it soon shows one.
            raise Invalid(NOT_A_BUNDLE)
        fields = {}
        while (name := next(self.tokens)[1]) is not None:
            token = next(self.tokens)
            is_events = (name, token[0]) == ("events", "start_array")
            content = Events(self._events()) if is_events else self._value(token, 1)
            if name in (*FIELDS, "prevHash"):
                fields[name] = content
            self._end_part()
        return fields

    def _events(self) -> Iterator[Any]:
        for token in iter(self.tokens.__next__, END_OF_LIST):
            before, event = self.values, self._value(token, 2)
            if isinstance(event, dict) and event.get("type") == "move_made":
                self.values = max(before, self.values - VALUES_A_MOVE)
            yield event
            self.events_read += 1
            self._end_part()

    def _end_part(self) -> None:
        if self.values > self.room.values:
            raise TooLarge(
                english(
                    "The file holds more than %(millions)s million values.",
                    millions=f"{self.room.values / 1e6:g}",
                )
            )
        if self.events_read > MOST_EVENTS:
            raise TooLarge(english("The file holds more than %(count)s events.", count=MOST_EVENTS))
        self.text.begin_part()

    def _value(self, token: tuple[str, Any], depth: int) -> Any:
        """The value that begins with this token, inside `depth` lists and objects."""
        kind, value = token
        self.values += 1
        if kind == "number":
            # 2.0 and 2 are one value to the hash, so they are one to everything else.
            is_whole = type(value) is float and value.is_integer() and abs(value) < 2**53
            return int(value) if is_whole else value
        if kind == "string":
            self.values += len(value) // CHARACTERS_A_VALUE
        if kind not in ("start_map", "start_array"):
            return value
        if depth >= DEEPEST:  # So that whatever can be read can be written, from any stack.
            raise Invalid(english("The file is nested far more deeply than a bundle."))
        self.values += VALUES_A_CONTAINER - 1
        if kind == "start_array":
            items = iter(self.tokens.__next__, END_OF_LIST)
            return [self._value(item, depth + 1) for item in items]
        members = {}
        while (name := next(self.tokens)[1]) is not None:
            self.values += len(name) // CHARACTERS_A_VALUE
            members[name] = self._value(next(self.tokens), depth + 1)
        return members
