"""Two seats on one seed: who may still move, and who has won.

The server and the verifier both drive a `Match`, so they cannot disagree about a result.
"""

from dataclasses import dataclass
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


class Status(StrEnum):
    WAITING = "waiting"
    ACTIVE = "active"
    FINISHED = "finished"
    RESIGNED = "resigned"
    EXPIRED = "expired"


UNFINISHED = (Status.WAITING, Status.ACTIVE)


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

    @property
    def is_machine(self) -> bool:
        return self.source in (Source.ENGINE, Source.JEV)


@dataclass
class Match:
    format: Format
    seats: tuple[SeatState, SeatState]
    first_to_leave: int | None = None

    @classmethod
    def begin(cls, format_: Format, start: Board, first: Source, opponent: str) -> "Match":
        second = None if opponent == "friend" else Source(opponent)
        return cls(format_, (SeatState(first, start), SeatState(second, start)))

    def is_playing(self, number: int) -> bool:
        seat = self.seats[number]
        return not seat.left and self.format.status_of(seat.board) == BoardStatus.PLAYING

    def leave(self, number: int, how: Status) -> None:
        self.seats[number].left = how
        if self.first_to_leave is None:
            self.first_to_leave = number

    def parent_of(self, seq: int, seat: int | None) -> int | None:
        """Note an event, and give its cause: its seat's last event, else the one before it."""
        if seat is None:
            return seq - 1 or None
        parent, self.seats[seat].last_seq = self.seats[seat].last_seq, seq
        return parent

    @property
    def has_two_players(self) -> bool:
        return self.seats[1].source is not None and not self.seats[1].is_machine

    @property
    def status(self) -> Status:
        under_way = self.is_playing(0) or self.is_playing(1)
        left = None if self.first_to_leave is None else self.seats[self.first_to_leave].left
        if left:  # A friend may play on to their own end. A machine has no wish to.
            return Status.ACTIVE if self.has_two_players and under_way else left
        if self.seats[1].source is None:
            return Status.WAITING
        return Status.ACTIVE if under_way else Status.FINISHED

    @property
    def winner(self) -> int | None:
        if self.first_to_leave is not None:
            # Nobody wins a challenge that was never taken, or a pause that was never mended.
            void = self.seats[1].source is None or self.seats[self.first_to_leave].is_machine
            return None if void else 1 - self.first_to_leave
        first, second = (self.format.merit(seat.board) for seat in self.seats)
        return int(second > first) if self.status == Status.FINISHED and first != second else None

    @property
    def decided_for(self) -> int | None:
        """The seat that wins, once nothing short of leaving can change that. The other board, or
        its own, may still be playing."""
        if self.first_to_leave is not None or self.is_playing(0) == self.is_playing(1):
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
            "ending": seat.left or self.format.status_of(seat.board),
            "score": seat.board.score,
            "moves": seat.board.round,
            "top_tile": max(seat.board.cells),
            "outcome": self.outcome_for(number) or "",
        }

    def outcome_for(self, number: int) -> str | None:
        if (winner := self.winner) is not None:
            return "win" if winner == number else "loss"
        return "draw" if self.status == Status.FINISHED else None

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
            for seat in self.seats
        ]
        return {"seats": seats, "first_to_leave": self.first_to_leave}

    @classmethod
    def from_json(cls, format_: Format, stored: Json) -> "Match":
        first, second = (
            SeatState(
                source=seat["source"] and Source(seat["source"]),
                board=Board(tuple(seat["cells"]), seat["score"], seat["round"]),
                left=seat["left"] and Status(seat["left"]),
                last_seq=seat["last_seq"],
                last_direction=seat["last_direction"] and Direction(seat["last_direction"]),
            )
            for seat in stored["seats"]
        )
        return cls(format_, (first, second), stored["first_to_leave"])
