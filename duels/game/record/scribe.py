"""Plays a match and writes its journal: for the server, and in memory for `bench`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self
from uuid import uuid4

from arcade.base.types import Json
from duels.game.record import chain
from duels.game.record.bundle import FORMAT_VERSION
from duels.game.record.chain import EventType
from duels.game.rules import formats, spawns
from duels.game.rules.board import Board, Direction, legal_moves, play
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import UNFINISHED, Match, Source, Status, move_record

Clock = Callable[[], datetime]
NOW = partial(datetime.now, UTC)


def _read(clock: Clock) -> datetime:
    """To the millisecond, as it is written, so that the verifier times a move as the server did."""
    now = clock()
    return now.replace(microsecond=now.microsecond // 1000 * 1000)


@dataclass
class Scribe:
    """Takes a journal up at `seq` and `head`. `events` are those that it has added since."""

    match: Match
    seed: bytes
    duel_id: str = field(default_factory=lambda: str(uuid4()))
    seq: int = 0
    head: str = chain.NO_HASH
    clock: Clock = NOW
    events: list[Json] = field(default_factory=list)
    boards: dict[int, Board] = field(default_factory=dict)  # Where each move led, by its `seq`.

    @classmethod
    def begin(
        cls,
        manifest: Json,
        seed: bytes,
        first: Source = Source.SCRIPTED,
        clock: Clock = NOW,
        **details: Any,
    ) -> Self:
        format_ = formats.named(manifest["rules"], manifest["moveCap"], "guide" in manifest)
        start, at = format_.starting_board(seed), _read(clock)
        match = Match.begin(format_, start, first, manifest["opponent"], at)
        scribe = cls(match, seed, clock=clock, **details)
        opening = {
            "manifest": manifest,
            "commitment": chain.commitment(manifest, seed),
            "source": first.value,
            "cells": list(start.cells),
        }
        scribe.note(EventType.DUEL_STARTED, opening, at)
        return scribe

    def board(self, seat: int) -> Board:
        return self.match.seats[seat].board

    def note(self, type_: EventType, data: Json, at: datetime | None = None) -> None:
        self.seq += 1
        event = chain.seal(
            self.duel_id,
            self.seq,
            type_,
            data,
            parent_seq=self.match.parent_of(self.seq, data.get("seat")),
            prev_hash=self.head,
            at=at or self.clock(),
        )
        self.head = event["hash"]
        self.events.append(event)

    def seat(self, source: Source, **terms: str) -> None:
        self.match.seat(1, source, at := _read(self.clock))
        self.note(EventType.SEAT_TAKEN, {"seat": 1, "source": source.value, **terms}, at)

    def seat_recording(self, directions: Iterable[Direction], played_at: datetime) -> None:
        """All of it is played at once. Like any board that is ahead, it is seen move by move."""
        self.seat(Source.RECORDING, playedAt=played_at.isoformat(timespec="seconds"))
        self.match.seats[1].recorded_at = played_at.replace(microsecond=0)
        for direction in directions:
            self.move(1, direction)

    def move(self, number: int, direction: Direction) -> None:
        """Raises `NothingMoved`, and then changes nothing. One that is too late ends the board."""
        if self.flag_if_due(number, at := _read(self.clock)):
            return
        seat = self.match.seats[number]
        source, before = seat.source, seat.board
        assert source is not None
        if source == Source.JEV and len(legal_moves(before.cells)) == 1:
            source = Source.FORCED
        seat.board, spawn = play(before, direction, spawns.after_move(self.seed, before.round))
        seat.last_direction = direction
        self.match.start_clock(number, at)
        record = move_record(number, direction, source, spawn, seat.board)
        self.note(EventType.MOVE_MADE, record, at)
        self.boards[self.seq] = seat.board
        self._end_if_over()

    def flag_if_due(self, number: int, at: datetime) -> bool:
        if is_due := self.match.is_out_of_time(number, at):
            self._freeze(number, BoardStatus.OUT_OF_TIME, at)
        return is_due

    def stop(self, number: int) -> None:
        if not self.flag_if_due(number, at := _read(self.clock)):
            self._freeze(number, BoardStatus.STOPPED, at)

    def _freeze(self, number: int, status: BoardStatus, at: datetime) -> None:
        self.match.seats[number].frozen = status
        self.note(EventType.SEAT_FROZEN, {"seat": number, "status": status.value}, at)
        self._end_if_over()

    def leave(self, number: int, how: Status, *, is_void: bool = False) -> None:
        event = EventType.SEAT_RESIGNED if how == Status.RESIGNED else EventType.SEAT_EXPIRED
        self.note(event, {"seat": number} | ({"void": True} if is_void else {}))
        self.match.leave(number, how, is_void=is_void)
        self._end_if_over()

    def _end_if_over(self) -> None:
        if self.match.status not in UNFINISHED:
            self.note(EventType.DUEL_ENDED, self.match.ending())

    def bundle(self) -> Json:
        """For a scribe that has written the journal from its beginning."""
        opening = self.events[0]["data"]
        return {
            "formatVersion": FORMAT_VERSION,
            "manifest": opening["manifest"],
            "commitment": opening["commitment"],
            "seed": None if self.match.status in UNFINISHED else self.seed.hex(),
            "head": self.head,
            "events": self.events,
        }
