"""Two seats on one seed, or in a heat one alone: who may still move, and who has won.

The server and the verifier both drive a `Match`, so they cannot disagree about a result.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from arcade.base.types import Json
from duels.game.rules.board import Board, Direction, Spawn
from duels.game.rules.formats import BoardStatus, Format


class Source(StrEnum):
    """Who chose a move. A seat has one too, which is never `FORCED`."""

    PERSON = "person"
    AGENT = "agent"
    ENGINE = "engine"
    JEV = "jev"
    FORCED = "forced"
    SCRIPTED = "scripted"
    RECORDING = "recording"  # Of a run that a person or an agent played earlier.


class Status(StrEnum):
    WAITING = "waiting"
    ACTIVE = "active"
    FINISHED = "finished"
    RESIGNED = "resigned"
    EXPIRED = "expired"


UNFINISHED = (Status.WAITING, Status.ACTIVE)
TIME_TO_SIT_DOWN = timedelta(minutes=1)  # Then a paired person's clock starts by itself.


def move_record(
    seat: int, direction: Direction, source: Source, spawn: Spawn, after: Board
) -> Json:
    """The data of a `move_made` event."""
    return {
        "seat": seat,
        "round": after.round - 1,
        "direction": direction.value,
        "source": source.value,
        "spawn": {"cell": spawn.cell, "value": spawn.value},
        "score": after.score,
    }


@dataclass
class SeatState:
    source: Source | None  # None until a friend takes it.
    board: Board
    left: Status | None = None  # RESIGNED or EXPIRED.
    last_seq: int = 1
    last_direction: Direction | None = None
    frozen: BoardStatus | None = None  # OUT_OF_TIME or STOPPED.
    flag_at: datetime | None = None  # When its clock runs out, once that is known.
    recorded_at: datetime | None = None  # When a recording was played.

    @property
    def is_machine(self) -> bool:
        return self.source in (Source.ENGINE, Source.JEV)


@dataclass
class Match:
    format: Format
    seats: tuple[SeatState, ...]
    first_to_leave: int | None = None
    paired: bool = False
    """Leaving only freezes a board. In older journals the first seat plays before the second is
    taken."""
    is_void: bool = False  # A duel against a machine was left for so long that nobody wins it.

    @classmethod
    def begin(
        cls, format_: Format, start: Board, first: Source, opponent: str | None, at: datetime
    ) -> "Match":
        match = cls(format_, (SeatState(None, start),), paired=opponent == "anyone")
        if opponent is not None:
            second = None if opponent in ("friend", "anyone") else Source(opponent)
            match.seats += (SeatState(second, start),)
        match.seat(0, first, at)
        return match

    def seat(self, number: int, source: Source, at: datetime) -> None:
        self.seats[number].source = source
        if self.paired:
            self.start_clock(number, at + TIME_TO_SIT_DOWN)

    def clock_of(self, number: int) -> timedelta | None:
        return self.format.clock if self.seats[number].source == Source.PERSON else None

    def start_clock(self, number: int, at: datetime) -> None:
        """The earliest start counts."""
        if clock := self.clock_of(number):
            seat = self.seats[number]
            seat.flag_at = min(seat.flag_at or at + clock, at + clock)

    def is_out_of_time(self, number: int, at: datetime) -> bool:
        flag_at = self.seats[number].flag_at
        return flag_at is not None and at >= flag_at and self.is_playing(number)

    def status_of(self, number: int) -> BoardStatus:
        seat = self.seats[number]
        return seat.frozen or self.format.status_of(seat.board)

    def is_playing(self, number: int) -> bool:
        return not self.seats[number].left and self.status_of(number) == BoardStatus.PLAYING

    def may_stop(self, number: int) -> bool:
        """Whether the seat, still playing, can see that its rival is done and behind."""
        if self.is_alone:
            return False
        own, rival = self.seats[number], self.seats[1 - number]
        sees_it = self.first_to_leave is not None or rival.board.round <= own.board.round
        is_on = self.status == Status.ACTIVE and self.is_playing(number)
        return is_on and sees_it and self.decided_for == number

    def may_leave(self, number: int) -> bool:
        """One whose board is done may still give up waiting for a machine of their choice."""
        return self.is_playing(number) or not (self.has_two_players or self.paired)

    def leave(self, number: int, how: Status, *, is_void: bool = False) -> None:
        self.seats[number].left = how
        self.is_void |= is_void
        if self.first_to_leave is None and not self.paired:
            self.first_to_leave = number

    def parent_of(self, seq: int, seat: int | None) -> int | None:
        """Note an event, and give its cause: its seat's last event, else the one before it."""
        if seat is None:
            return seq - 1 or None
        parent, self.seats[seat].last_seq = self.seats[seat].last_seq, seq
        return parent

    @property
    def numbers(self) -> range:
        return range(len(self.seats))

    @property
    def is_alone(self) -> bool:
        return len(self.seats) == 1

    @property
    def has_free_seat(self) -> bool:
        return self.seats[-1].source is None

    @property
    def has_two_players(self) -> bool:
        return not (self.is_alone or self.has_free_seat or self.seats[1].is_machine)

    @property
    def status(self) -> Status:
        under_way = any(map(self.is_playing, self.numbers))
        left = None if self.first_to_leave is None else self.seats[self.first_to_leave].left
        if left:  # A friend may play on to their own end. A machine has no wish to.
            return Status.ACTIVE if self.has_two_players and under_way else left
        if self.has_free_seat and not self.paired:
            return Status.WAITING
        return Status.ACTIVE if under_way else Status.FINISHED

    @property
    def winner(self) -> int | None:
        if self.is_alone or self.is_void:
            return None
        if self.first_to_leave is not None:
            # Nobody wins a challenge that was never taken, or a pause that was never mended.
            void = self.has_free_seat or self.seats[self.first_to_leave].is_machine
            return None if void else 1 - self.first_to_leave
        first, second = (self.format.merit(seat.board) for seat in self.seats)
        return int(second > first) if self.status == Status.FINISHED and first != second else None

    @property
    def decided_for(self) -> int | None:
        """The seat that wins, once nothing short of leaving can change that. The other board, or
        its own, may still be playing."""
        if self.first_to_leave is not None or len(set(map(self.is_playing, self.numbers))) == 1:
            return self.winner
        playing = int(self.is_playing(1))
        boards = (self.seats[1 - playing].board, self.seats[playing].board)
        if self.format.has_lost(*boards):
            return playing
        return 1 - playing if self.format.has_won(*boards) else None

    def result_of(self, number: int) -> Json | None:
        """A seat's end, once it has one. Its outcome may come later."""
        if self.is_playing(number) and self.status in UNFINISHED:
            return None
        seat = self.seats[number]
        return {
            "ending": seat.left or self.status_of(number),
            "score": seat.board.score,
            "moves": seat.board.round,
            "top_tile": max(seat.board.cells),
            "outcome": self.outcome_for(number) or "",
        }

    def outcome_for(self, number: int) -> str | None:
        if (winner := self.winner) is not None:
            return "win" if winner == number else "loss"
        return "draw" if self.status == Status.FINISHED and not self.is_alone else None

    def ending(self) -> Json:
        """The data of the `duel_ended` event."""
        scores = [seat.board.score for seat in self.seats]
        return {"status": self.status.value, "scores": scores, "winner": self.winner}

    def as_json(self) -> Json:
        seats = [
            {
                "source": seat.source,
                "cells": list(seat.board.cells),
                "score": seat.board.score,
                "round": seat.board.round,
                "left": seat.left,
                "last_seq": seat.last_seq,
                "last_direction": seat.last_direction,
            }
            | ({"frozen": seat.frozen} if seat.frozen else {})
            | ({"flag_at": seat.flag_at.isoformat()} if seat.flag_at else {})
            | ({"recorded_at": seat.recorded_at.isoformat()} if seat.recorded_at else {})
            for seat in self.seats
        ]
        flags = {"paired": self.paired, "void": self.is_void}
        raised = {name: True for name, is_raised in flags.items() if is_raised}
        return {"seats": seats, "first_to_leave": self.first_to_leave, **raised}

    @classmethod
    def from_json(cls, format_: Format, stored: Json) -> "Match":
        seats = tuple(
            SeatState(
                source=seat["source"] and Source(seat["source"]),
                board=Board(tuple(seat["cells"]), seat["score"], seat["round"]),
                left=seat["left"] and Status(seat["left"]),
                last_seq=seat["last_seq"],
                last_direction=seat["last_direction"] and Direction(seat["last_direction"]),
                frozen=BoardStatus(seat["frozen"]) if "frozen" in seat else None,
                flag_at=_moment(seat.get("flag_at")),
                recorded_at=_moment(seat.get("recorded_at")),
            )
            for seat in stored["seats"]
        )
        return cls(format_, seats, stored["first_to_leave"], "paired" in stored, "void" in stored)


def _moment(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None
