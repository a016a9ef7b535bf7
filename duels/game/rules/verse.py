"""The replays and board codes of 2048verse, where most serious players play.

A replay is a header, two starting tiles, and then each move with the tile that followed it. In the
current format each of those is 21 bits, as three digits in base 128. From the lowest, they are the
direction (2), whether the tile is a 4 (2), its column (3), its row (3), and the time taken (11).
In the old format each is one digit: the row (2), the column (2), a 4 (1) and the direction (2).
"""

import re
import string
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from functools import cache
from itertools import product
from typing import NamedTuple

import charset_normalizer

from duels.game.rules import records
from duels.game.rules.board import Board, Cells, Direction, Spawn, slide, with_tile
from duels.game.rules.records import SIZES, USUAL, GameRecord, Size

LARGEST_BYTES = 2 * 1024 * 1024  # Room for the longest game, in UTF-16.
MOST_MOVES = 250_000  # As a casual game has, so that every download opens again.
FEWEST_BARE_MOVES = 10  # Text with no header is taken for a game once this many are legal.

HEADER = re.compile(r"\s*([0-9]{1,2})x([0-9]{1,2})-[^_]*_")
DIGITS = string.digits + string.ascii_letters + bytes(range(0xC0, 0x100)).decode("latin_1") + "¤¾"
WAYS = (Direction.UP, Direction.DOWN, Direction.LEFT, Direction.RIGHT)
UNKNOWN_TIME = 0x7FF << 10

OLD_HEADER = re.compile(r"\s*replay[_:](?:([0-9])x([0-9]))?")
OLD_DIGITS = bytes([*range(32, 127), *range(128, 161)]).decode("cp850")
OLD_WAYS = (Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT)

# Gzip, or a JSON object in any encoding. A starting tile is never written as either.
BUNDLE = re.compile(rb"\x1f\x8b|[\s\0\xef\xbb\xbf\xfe\xff]{0,1024}\{")

EXPONENTS = "0123456789abcdefgh"
ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?2048verse\.com/p/([^/?#]*)/?(?:[?#].*)?", re.I)


class Cause(StrEnum):
    EMPTY = auto()
    NOT_A_REPLAY = auto()
    BUNDLE = auto()
    TOO_LARGE = auto()
    TOO_LONG = auto()
    SIZE = auto()
    START = auto()
    CHARACTER = auto()
    CUT_SHORT = auto()
    NOTHING_MOVED = auto()
    TILE_VALUE = auto()
    OFF_THE_BOARD = auto()
    CELL_TAKEN = auto()
    FULL_START = auto()
    CODE_LENGTH = auto()
    CODE_CHARACTER = auto()


class Fault(Exception):
    """Why something cannot be read or written. Moves, rows and columns count from 1."""

    def __init__(self, cause: Cause, **values: int | str) -> None:
        super().__init__(cause, values)
        self.cause, self.values = cause, values

    @property
    def move(self) -> int:
        """0 if it lies before the first."""
        return int(self.values.get("move", 0))


class Replay(NamedTuple):
    record: GameRecord
    end: Board
    text: str  # In the current format, with whatever times it came with.


class _Step(NamedTuple):
    direction: Direction
    value: int  # 0 if the file has neither a 2 nor a 4.
    row: int
    column: int


_STEPS = [
    _Step(WAYS[bits & 3], (2, 4, 0, 0)[bits >> 2 & 3], bits >> 7, bits >> 4 & 7)
    for bits in range(1024)
]
_VALUES = {digit: value for value, digit in enumerate(DIGITS)}
# Windows-1252 has `ƒ` at a byte that Latin-1 leaves to a control character.
_OLD_VALUES = {digit: value for value, digit in enumerate(OLD_DIGITS)}
_OLD_VALUES["\x83"] = _OLD_VALUES["ƒ"]


def read(file: bytes) -> Replay:
    """Either format, with every move checked. Raises `Fault` at the first thing that is wrong."""
    check_outside(file)
    text = _decoded(file)
    if not text.strip():
        raise Fault(Cause.EMPTY)
    if header := HEADER.match(text):
        return _read_current(_size_in(header, SIZES), "".join(text[header.end() :].split()))
    text = text.replace("\r", "").replace("\n", "")  # Here a space is a move.
    if header := OLD_HEADER.match(text):
        sizes = [size for size in SIZES if size <= USUAL]
        return _read_old(_size_in(header, sizes) if header[1] else USUAL, text[header.end() :])
    return _read_bare(text)


def check_outside(file: bytes) -> None:
    """The checks that need no reading, and so take no time."""
    if BUNDLE.match(file):
        raise Fault(Cause.BUNDLE)
    if len(file) > LARGEST_BYTES:
        raise Fault(Cause.TOO_LARGE, megabytes=LARGEST_BYTES // 2**20)


def has_header(file: bytes) -> bool:
    opening = _decoded(file[:256])
    return bool(HEADER.match(opening) or OLD_HEADER.match(opening))


def write(record: GameRecord) -> str:
    """In the current format, with no times. A file of it is in Latin-1."""
    size, start, moves = record
    try:
        records.opening(size, start)
    except records.Illegal:
        raise Fault(Cause.FULL_START) from None
    tiles = [records.written(WAYS[0], Spawn(*tile)) for tile in enumerate(start) if tile[1]]
    return _header(size) + "".join(map(_spellings(size).__getitem__, tiles + _threes(moves)))


def read_code(text: str, size: Size = USUAL) -> Cells:
    """A board code, or the address that shares one. A code does not say its size."""
    code = text.strip()
    if address := ADDRESS.fullmatch(code):
        code = address[1]
    if stray := re.search(f"[^{EXPONENTS}{EXPONENTS.upper()}]", code):
        raise Fault(Cause.CODE_CHARACTER, character=_shown(stray[0]))
    if len(code) != (cells := size.rows * size.columns):
        raise Fault(Cause.CODE_LENGTH, size=str(size), cells=cells, length=len(code))
    return tuple(0 if digit == "0" else 2 ** int(digit, 36) for digit in code)


def write_code(cells: Cells) -> str:
    """For tiles up to 131072, the largest that 4×4 can make."""
    return "".join(EXPONENTS[max(tile.bit_length() - 1, 0)] for tile in cells)


def _decoded(file: bytes) -> str:
    # No replay looks like a language, so none may be ruled out as a mess.
    encodings = ["latin_1", "utf_8", "utf_16"]
    readings = charset_normalizer.from_bytes(file, cp_isolation=encodings, threshold=10)
    return str(readings.best() or "")


def _size_in(header: re.Match[str], sizes: Sequence[Size]) -> Size:
    if (size := Size(int(header[1]), int(header[2]))) not in sizes:
        raise Fault(Cause.SIZE, size=str(size), sizes=", ".join(map(str, sizes)))
    return size


def _read_current(size: Size, body: str) -> Replay:
    _check_length(len(body) // 3)
    return Replay(*_play(size, _steps(body)), _header(size) + body)


def _read_old(size: Size, body: str) -> Replay:
    _check_length(len(body))
    faults = []
    for top_row in (0, 1) if size.rows == 2 else (0,):  # Tools differ on where two rows lie.
        try:
            record, end = _play(size, _old_steps(body, top_row))
            return Replay(record, end, write(record))
        except Fault as fault:
            faults.append(fault)
    raise max(faults, key=lambda fault: fault.move)


def _read_bare(text: str) -> Replay:
    """A log from 2048league is the old format with no header."""
    try:
        _, board = _play(USUAL, _old_steps(text[: 2 + FEWEST_BARE_MOVES], top_row=0))
    except Fault:
        raise Fault(Cause.NOT_A_REPLAY) from None
    if board.round < FEWEST_BARE_MOVES:
        raise Fault(Cause.NOT_A_REPLAY)
    return _read_old(USUAL, text)


def _check_length(steps: int) -> None:
    if steps - 2 > MOST_MOVES:
        raise Fault(Cause.TOO_LONG, most=MOST_MOVES)


def _steps(body: str) -> Iterator[_Step]:
    for move, digits in enumerate(_threes(body), start=-1):
        try:
            _, second, third = map(_VALUES.__getitem__, digits)
        except KeyError as stray:
            raise Fault(Cause.CHARACTER, move=move, character=_shown(stray.args[0])) from None
        except ValueError:
            raise Fault(Cause.CUT_SHORT, move=move) from None
        yield _STEPS[(second & 7) << 7 | third]


def _old_steps(body: str, top_row: int) -> Iterator[_Step]:
    for move, digit in enumerate(body, start=-1):
        if (bits := _OLD_VALUES.get(digit)) is None:
            raise Fault(Cause.CHARACTER, move=move, character=_shown(digit))
        yield _Step(OLD_WAYS[bits >> 5], 4 if bits & 16 else 2, (bits & 3) - top_row, bits >> 2 & 3)


def _play(size: Size, steps: Iterator[_Step]) -> tuple[GameRecord, Board]:
    cells = start = _start(size, steps)
    slider, score, moves = slide if size == USUAL else size.slide, 0, []
    for move, step in enumerate(steps, start=1):
        slid, gain = slider(cells, step.direction)
        if slid == cells:
            raise Fault(Cause.NOTHING_MOVED, move=move)
        spawn = _spawn(size, slid, step, move)
        cells, score = with_tile(slid, spawn), score + gain
        moves.append(records.written(step.direction, spawn))
    return GameRecord(size, start, "".join(moves)), Board(cells, score, len(moves))


def _start(size: Size, steps: Iterator[_Step]) -> Cells:
    cells = (0,) * (size.rows * size.columns)
    try:
        for _ in range(2):
            cells = with_tile(cells, _spawn(size, cells, next(steps), move=0))
    except (Fault, StopIteration):
        raise Fault(Cause.START) from None
    return cells


def _spawn(size: Size, cells: Cells, step: _Step, move: int) -> Spawn:
    _, value, row, column = step
    if not value:
        raise Fault(Cause.TILE_VALUE, move=move)
    if not (0 <= row < size.rows and column < size.columns):
        raise Fault(Cause.OFF_THE_BOARD, move=move, row=row + 1, column=column + 1)
    if cells[cell := row * size.columns + column]:
        raise Fault(Cause.CELL_TAKEN, move=move, row=row + 1, column=column + 1)
    return Spawn(cell, value)


def _header(size: Size) -> str:
    return f"{size.rows}x{size.columns}-1_"


def _threes(text: str) -> list[str]:
    return [text[first : first + 3] for first in range(0, len(text), 3)]


@cache
def _spellings(size: Size) -> dict[str, str]:
    """Each move that a record of this size can have, as the current format spells it."""
    spellings = {}
    for way, row, column, is_four in product(*map(range, (4, *size, 2))):
        bits = UNKNOWN_TIME | row << 7 | column << 4 | is_four << 2 | way
        move = records.written(WAYS[way], Spawn(row * size.columns + column, 2 << is_four))
        spellings[move] = "".join(DIGITS[bits >> shift & 127] for shift in (14, 7, 0))
    return spellings


def _shown(character: str) -> str:
    is_visible = character.isprintable() and not character.isspace()
    return character if is_visible else f"U+{ord(character):04X}"
