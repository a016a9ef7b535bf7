"""A duel's journal as it is stored: as rows, and once it is verified, packed.

The rows may go at any moment, but only as the packed journal comes. So every reader asks for rows
first, and for whatever is missing turns to the packed journal. All this ignores secrecy: ask a
`Sight` how far to read.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from arcade.base.errors import NotFound
from arcade.base.pools import READING
from arcade.base.types import Json
from duels.game.record.chain import NO_HASH, EventType
from duels.game.record.packing import Packed, hash_in
from duels.game.record.stored import Stored
from duels.game.rules.board import Board, Direction, Spawn, place
from duels.models import Duel, PackedPart

ROWS_A_PAGE = 500
UNPACKED_A_PAGE = 1500
MOST_UNPACKINGS = 8  # Each page must be unpacked up to, so a long journal has larger ones.
MOVES_A_STAGE = 256


def positions(duel: Duel, seat: int, first_round: int, last_round: int) -> list[Json]:
    """Where a seat's moves of these rounds led."""
    if seat not in duel.match.numbers:
        return []
    moves = duel.events.filter(seat=seat, round__range=(first_round, last_round)).order_by("round")
    found = list(moves.filter(position__isnull=False).values_list("position", flat=True))
    was_played = first_round <= min(last_round, duel.match.seats[seat].board.round - 1)
    if found or not was_played:
        return cast(list[Json], found)
    path = _path_of(PackedPart.objects.journal_of(duel), seat).between(first_round, last_round)
    return [{"direction": way, "cells": list(at.cells), "score": at.score} for way, at in path]


class _Path:
    """A seat's moves. It keeps a board for each stage that it has passed, since one for each move
    of a long game would take tens of megabytes."""

    def __init__(self, packed: Packed, seat: int) -> None:
        [first] = packed.events(EventType.DUEL_STARTED, None)
        self.columns = packed.moves()[seat][:3]
        self.stages = {0: Board(tuple(first["data"]["cells"]))}

    def between(self, first_round: int, last_round: int) -> Iterator[tuple[str, Board]]:
        board = self.stages[min(first_round // MOVES_A_STAGE, len(self.stages) - 1)]
        columns = (column[board.round : last_round + 1] for column in self.columns)
        for direction, cell, value in zip(*columns, strict=True):
            board = place(board, Direction(direction), Spawn(cell, value))
            if board.round % MOVES_A_STAGE == 0:
                self.stages[board.round // MOVES_A_STAGE] = board
            if board.round > first_round:
                yield direction, board


# A repeated move asks under the duel's lock, and may ask often.
_path_of = lru_cache(maxsize=32)(_Path)


def stored(duel: Duel, last_seq: int, cover: Json) -> Stored:
    """The journal up to an event, not yet unpacked or parsed: that is work for a child."""
    rows = list(
        duel.events.filter(seq__lte=last_seq).order_by("seq").values_list("line", flat=True)
    )
    packed = PackedPart.objects.find(duel) if len(rows) < last_seq else None
    return Stored(cover, [packed, rows] if packed else [rows], last_seq)


def whole(duel: Duel) -> Stored:
    """With its seed once the duel is over, even if its heat is not."""
    seed = duel.seed.hex() if duel.is_over else None
    return stored(duel, duel.seq, {"commitment": duel.commitment, "seed": seed, "head": duel.head})


def pages(duel: Duel, last_seq: int) -> Iterator[list[str]]:
    """The lines up to an event, read as they are needed."""
    rows, seq, head = duel.events.filter(seq__lte=last_seq).order_by("seq"), 0, NO_HASH
    while seq < last_seq:
        found = list(rows.filter(seq__gt=seq).values_list("seq", "line")[:ROWS_A_PAGE])
        is_next = found and found[0][0] == seq + 1
        if not is_next and (packed := PackedPart.objects.find(duel)):
            size = max(UNPACKED_A_PAGE, last_seq // MOST_UNPACKINGS + 1)
            page = READING.run(packed.page, seq, head, min(size, last_seq - seq))
            found = list(enumerate(page, start=seq + 1))
        if not found:
            raise NotFound  # Deleted meanwhile. To end quietly would pass a part for the whole.
        seq, head = found[-1][0], hash_in(found[-1][1])
        yield [line for _, line in found]


def opening(duel: Duel) -> Json:
    return json.loads(next(pages(duel, 1))[0])


def head_at(duel: Duel, seq: int) -> str:
    if seq == duel.seq:
        return duel.head
    line = duel.events.filter(seq=seq).values_list("line", flat=True).first()
    return json.loads(line or [*pages(duel, seq)][-1][-1])["hash"]


def attempts_of_jev(duel: Duel, round_: int, last_seq: int) -> list[Json]:
    """The `seq`, `type` and `data` of a round's requests."""
    rows = duel.events.filter(seat=1, round=round_).order_by("seq").values_list("line", flat=True)
    events = list(map(json.loads, rows))
    if not events and (packed := PackedPart.objects.find(duel)):
        events = READING.run(packed.events, EventType.JEV_ATTEMPT, 1, round_)
    return [e for e in events if e["type"] == EventType.JEV_ATTEMPT and e["seq"] <= last_seq]


class Trail:
    """Remembers one duel's positions, which never change. A socket keeps one, because a player
    who is shown one round of a rival that is ahead will soon be shown the next."""

    def __init__(self, read_ahead: int = 1) -> None:
        self.read_ahead = read_ahead
        self.known: dict[tuple[int, int], Json] = {}

    def position(self, duel: Duel, seat: int, round_: int) -> Json:
        if (seat, round_) not in self.known:
            ahead = positions(duel, seat, round_, round_ + self.read_ahead - 1)
            self.known = {(seat, later): found for later, found in enumerate(ahead, start=round_)}
        return self.known[seat, round_]
