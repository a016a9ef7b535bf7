"""A journal as a site keeps it, in a form that is cheap to hand to another process."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, islice, pairwise
from statistics import median

from arcade.base.types import Json
from duels.game.record import fair_play, packing, verifier
from duels.game.record.bundle import Invalid
from duels.game.record.replay import Move
from duels.game.rules.board import Direction
from duels.game.rules.formats import ENDLESS
from duels.game.rules.match import Match


@dataclass(frozen=True)
class Stored:
    cover: Json  # All of a bundle but its events, and perhaps its manifest.
    parts: list[Iterable[str]]  # Its lines, however each run of them is kept.
    count: int

    def lines(self) -> Iterator[str]:
        return islice(chain(*self.parts), self.count)

    def moves(self) -> list[packing.Moves]:
        return packing.moves_in(self.lines())

    def bundle(self) -> Json:
        """Its events are read as they are needed, and once."""
        events = self._events()
        try:
            first = next(events)
            manifest = first["data"]["manifest"]
        except (StopIteration, LookupError, TypeError):
            raise Invalid("Its stored journal cannot be read.") from None
        return {"manifest": manifest, **self.cover, "events": chain([first], events)}

    def _events(self) -> Iterator[Json]:
        try:
            yield from map(json.loads, self.lines())
        except ValueError:
            raise Invalid("Its stored journal cannot be read.") from None


@dataclass(frozen=True)
class Gzipped:
    """An import: a line for its cover, then one for each event. Iterating gives the events'."""

    content: bytes

    def __iter__(self) -> Iterator[str]:
        return islice(self._lines(), 1, None)

    def cover(self) -> Json:
        return json.loads(next(self._lines()))

    def count(self) -> int:
        return sum(1 for _ in self)

    def events(self, type_: str, round_: int) -> list[Json]:
        mention = f'"round":{round_},'  # Searching is far quicker than parsing.
        found = (json.loads(line) for line in self if mention in line)
        return [e for e in found if e["type"] == type_ and e["data"]["round"] == round_]

    def _lines(self) -> Iterator[str]:
        return gzip.open(BytesIO(self.content), "rt", encoding="utf-8")


@dataclass(frozen=True)
class Findings:
    """What publishing needs of a replay. The whole would take as long to unpickle as to make."""

    duel_id: str
    manifest: Json
    match: Match
    ranked: bool
    median_move_ms: list[int]  # By seat.
    free_cells: list[int]  # On the first seat's board, after each of its moves.
    directions: list[Direction]  # The first seat's.
    signs: fair_play.Signs | None  # The first seat's, in a heat on a peak, or in a counted game.


def findings(stored: Stored, is_in_heat: bool) -> Findings:
    replay = verifier.verify(stored.bundle())
    medians = list(map(_median_move_ms, replay.moves))
    free = [move.after.cells.count(0) for move in replay.moves[0]]
    ways = [move.direction for move in replay.moves[0]]
    format_, signs = replay.match.format, None
    if (is_in_heat and format_.goal) or format_.rules == ENDLESS:
        signs = fair_play.signs_of(replay.moves[0], shares_tiles=bool(format_.goal))
    return Findings(
        replay.duel_id, replay.manifest, replay.match, replay.ranked, medians, free, ways, signs
    )


def pack(stored: Stored) -> bytes:
    """Raises `Invalid` unless unpacking gives the same lines, and so the head on the cover."""
    lines = list(stored.lines())
    if len(lines) != stored.count or stored.cover["head"] not in lines[-1]:
        raise Invalid("Its stored journal does not end at its head.")
    try:
        return packing.pack(lines)
    except ValueError as error:
        raise Invalid(str(error)) from None


def _median_move_ms(moves: list[Move]) -> int:
    gaps = [(later.at - move.at).total_seconds() for move, later in pairwise(moves)]
    return max(0, round(1000 * median(gaps or [0])))
