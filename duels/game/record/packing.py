"""A journal in a few bytes a move. docs/journal.md describes the format.

It knows how a line is laid out and hashed, and nothing of the game: no seed, slide, search or
policy is needed to unpack. Sites hold what it has written, so version 1 must always read the same.
"""

import json
import lzma
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import accumulate, chain, islice, pairwise
from operator import sub
from typing import Any, NamedTuple

from arcade.base.types import Json
from duels.game.record.chain import NO_HASH, digest

VERSION = 1
FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 4, "dict_size": 2**20, "lc": 2, "pb": 0}]
EPOCH, MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)
OPENING = '{"schemaVersion":1,"duelId":"%s","seq":%d,"type":"%s","occurredAt":"%s","parentSeq":%s'
LINE = re.compile(
    r'\{"schemaVersion":1,"duelId":"([0-9a-f-]+)","seq":\d+,"type":"(\w+)","occurredAt":"([^"]+)",'
    r'"parentSeq":\w+,"data":(\{(?:"seat":(\d),?)?.*\}),"prevHash":"\w+","hash":"\w+"\}'
)
# A key, or else a value that is neither a list nor an object.
TOKEN = re.compile(r'"(\w+)":|("(?:[^"\\]|\\.)*"|[\w.+-]+)')
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
FIRST_PICK = 35  # After the quotation mark, which JSON would escape.
MOST_PICKED = 50_000  # Short of the surrogates.
TIME, SHAPE, VERBATIM = "@time", "@shape", "@verbatim"
MOVE_KEYS = ("direction", "cell", "value", "source", TIME)

Kind = tuple[str, int | None]  # An event's type and seat.


class Moves(NamedTuple):
    """One seat's, as columns."""

    directions: list[str]
    cells: list[int]
    values: list[int]
    sources: list[str]
    times_ms: list[int]


def moves_in(lines: Iterable[str]) -> list[Moves]:
    """By seat, taking the lines at their word."""
    seats = [Moves([], [], [], [], []) for _ in range(2)]
    for event in (e for e in map(json.loads, lines) if e["type"] == "move_made"):
        data = event["data"] | event["data"]["spawn"]
        data[TIME] = _milliseconds(event["occurredAt"])
        for key, column in zip(MOVE_KEYS, seats[data["seat"]], strict=True):
            column.append(data[key])
    return seats


def pack(lines: list[str]) -> bytes:
    """Raises `ValueError` rather than return anything that does not unpack to these very lines."""
    duel_id = opening[1] if lines and (opening := LINE.fullmatch(lines[0])) else ""
    writer = _Writer(duel_id)
    groups: dict[Kind, _Gathered] = defaultdict(_Gathered)
    order = []
    for line in lines:
        if parts := _take_apart(line, writer):
            kind, at_ms, data = parts
            groups[kind].add(at_ms, data)
        else:
            kind = (VERBATIM, None)
            groups[kind].columns[VERBATIM].append(line)
        writer.follow(line, kind[1])
        order.append(kind)

    # Jev's attempts go last, so that whoever wants only the moves need not decompress them.
    kinds = sorted(groups, key=lambda kind: kind[0] == "jev_attempt")
    header = {"version": VERSION, "duel": duel_id, "kinds": kinds}
    header["order"] = "".join(chr(FIRST_PICK + kinds.index(kind)) for kind in order)
    sections = [header, *(groups[kind].as_json() for kind in kinds)]
    text = "\n".join(
        json.dumps(part, ensure_ascii=False, separators=(",", ":")) for part in sections
    )
    content = lzma.compress(
        text.encode(errors="surrogatepass"), check=lzma.CHECK_CRC32, filters=FILTERS
    )
    if list(Packed(content)) != lines:
        raise ValueError("The journal does not unpack to what was packed.")
    return content


@dataclass(frozen=True)
class Packed:
    """Iterating gives the journal's lines."""

    content: bytes

    def __iter__(self) -> Iterator[str]:
        return self._lines(0, NO_HASH)

    def page(self, after: int, head: str, count: int) -> list[str]:
        """The lines that follow event `after`, whose hash is `head`."""
        return list(islice(self._lines(after, head), count))

    def events(self, type_: str, seat: int | None, round_: int | None = None) -> list[Json]:
        """The `seq`, `type` and `data` of some events, without the cost of hashing them all."""
        reader, kind = _Reader(self.content), (type_, seat)
        if reader.has_verbatim:
            found = [json.loads(line) for line in self]
            found = [e for e in found if (e["type"], e["data"].get("seat")) == kind]
            return [e for e in found if round_ in (None, e["data"].get("round"))]
        if kind not in reader.kinds:
            return []
        seqs = (seq for seq, other in enumerate(reader.order(), start=1) if other == kind)
        group, mention = reader.group(kind), "" if round_ is None else f'"round":{round_}'
        found = [
            {"seq": seq, "type": type_, "data": json.loads(data)}
            for seq, data in zip(seqs, group.data(), strict=True)
            if mention in data
        ]
        return [e for e in found if round_ in (None, e["data"].get("round"))]

    def moves(self) -> list[Moves]:
        """By seat, for a journal that verifies. A replay opens on these, so they come quickly."""
        reader = _Reader(self.content)
        if reader.has_verbatim:
            return moves_in(self)
        seats = moves_in([])
        for seat in (0, 1):
            if (kind := ("move_made", seat)) in reader.kinds:
                seats[seat] = Moves._make(map(reader.group(kind).values, MOVE_KEYS))
        return seats

    def _lines(self, after: int, head: str) -> Iterator[str]:
        reader = _Reader(self.content)
        writer = _Writer(reader.header["duel"])
        rows = {kind: reader.group(kind).rows() for kind in reader.kinds}
        for kind in reader.order():
            at_ms, text = next(rows[kind])
            if writer.seq < after:
                writer.follow(head + '"}', kind[1])
                continue
            line = text if kind[0] == VERBATIM else writer.line(kind, at_ms, text)
            writer.follow(line, kind[1])
            yield line


class _Writer:
    """Writes a line from what is stored of it. The rest follows from the lines before."""

    def __init__(self, duel_id: str) -> None:
        self.duel_id, self.seq, self.head = duel_id, 0, NO_HASH
        self.last_of_seat: dict[int | None, int] = {}

    def line(self, kind: Kind, at_ms: int, data: str) -> str:
        type_, seat = kind
        parent = (self.seq or "null") if seat is None else self.last_of_seat.get(seat, 1)
        at = (EPOCH + at_ms * MILLISECOND).isoformat(timespec="milliseconds")[:-6] + "Z"
        opening = OPENING % (self.duel_id, self.seq + 1, type_, at, parent)
        text = f'{opening},"data":{data},"prevHash":"{self.head}"'
        return f'{text},"hash":"{digest(json.loads(text + "}"))}"}}'

    def follow(self, line: str, seat: int | None) -> None:
        self.seq, self.head = self.seq + 1, hash_in(line)
        self.last_of_seat[seat] = self.seq


def _take_apart(line: str, writer: _Writer) -> tuple[Kind, int, str] | None:
    """None for a line that could not be written again from its parts."""
    if not (found := LINE.fullmatch(line)):
        return None
    _, type_, at, data, seat = found.groups()
    try:
        parts = (type_, None if seat is None else int(seat)), _milliseconds(at), data
        return parts if writer.line(*parts) == line else None
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None


def hash_in(line: str) -> str:
    return line[-66:-2]


def _milliseconds(at: str) -> int:
    return (datetime.fromisoformat(at) - EPOCH) // MILLISECOND


class _Gathered:
    """Events of one kind. Each is a shape, with its values cut out and filed by their keys."""

    def __init__(self) -> None:
        self.shapes: dict[str, int] = {}
        self.columns: dict[str, list[str]] = defaultdict(list)

    def add(self, at_ms: int, data: str) -> None:
        key = ""

        def cut(token: re.Match[str]) -> str:
            nonlocal key
            if token[1]:
                key = token[1]
                return token[0]
            self.columns[key].append(token[0])
            return "?"

        shape = self.shapes.setdefault(TOKEN.sub(cut, data), len(self.shapes))
        self.columns[SHAPE].append(str(shape))
        self.columns[TIME].append(str(at_ms))

    def as_json(self) -> list[Any]:
        return [list(self.shapes), {key: _encode(texts) for key, texts in self.columns.items()}]


def _encode(texts: list[str]) -> Any:
    """A column, as the steps between rising numbers, as picks among few values, or as it is."""
    distinct = dict.fromkeys(texts)
    if len(distinct) > 2 and all(map(WHOLE_NUMBER.fullmatch, distinct)):
        numbers = list(map(int, texts))
        if all(one <= then for one, then in pairwise(numbers)):
            steps = list(map(sub, numbers, chain([0], numbers)))
            return {"steps": _picked(steps)}
    return _picked(texts)


def _picked(items: list[Any]) -> Any:
    distinct = sorted(set(items))
    if len(distinct) > min(len(items) // 4, MOST_PICKED):
        return items
    letters = {item: chr(FIRST_PICK + number) for number, item in enumerate(distinct)}
    return {"among": distinct, "picks": "".join(map(letters.__getitem__, items))}


def _decode(column: Any, read: Callable[[list[Any]], list[Any]] = list) -> list[Any]:
    if isinstance(column, list):
        return read(column)
    if "steps" in column:
        return list(accumulate(_decode(column["steps"])))
    among = {chr(pick): item for pick, item in enumerate(read(column["among"]), FIRST_PICK)}
    return list(map(among.__getitem__, column["picks"]))


@dataclass
class _Group:
    shapes: list[str]
    columns: Json

    def values(self, key: str) -> list[Any]:
        return _decode(self.columns[key], lambda texts: json.loads(f"[{','.join(texts)}]"))

    def rows(self) -> Iterator[tuple[int, str]]:
        """Each event's time and data, or a verbatim line."""
        if VERBATIM in self.columns:
            return ((0, str(line)) for line in _decode(self.columns[VERBATIM]))
        return zip(self.values(TIME), self.data(), strict=True)

    def data(self) -> Iterator[str]:
        columns = {key: iter(_decode(column)) for key, column in self.columns.items()}
        forms = [
            (shape.replace("?", "%s"), [columns[key] for key in _keys_of_gaps(shape)])
            for shape in self.shapes
        ]
        for number in self.values(SHAPE):
            form, sources = forms[number]
            yield form % tuple(map(next, sources))


def _keys_of_gaps(shape: str) -> Iterator[str]:
    key = ""
    for name in re.findall(r'"(\w+)":|\?', shape):
        if name:
            key = name
        else:
            yield key


class _Reader:
    """Decompresses only as far as it is asked to."""

    def __init__(self, content: bytes) -> None:
        self.file = lzma.LZMAFile(BytesIO(content))  # noqa: SIM115 (It is all in memory.)
        self.sections: list[bytes] = []
        self.header = self._section(0)
        if self.header["version"] != VERSION:
            raise ValueError("A later release packed this journal.")
        self.kinds: list[Kind] = [(type_, seat) for type_, seat in self.header["kinds"]]
        self.has_verbatim = (VERBATIM, None) in self.kinds

    def order(self) -> Iterator[Kind]:
        return (self.kinds[ord(letter) - FIRST_PICK] for letter in self.header["order"])

    def group(self, kind: Kind) -> _Group:
        return _Group(*self._section(1 + self.kinds.index(kind)))

    def _section(self, number: int) -> Any:
        while len(self.sections) <= number:
            self.sections.append(self.file.readline())
        return json.loads(self.sections[number])
