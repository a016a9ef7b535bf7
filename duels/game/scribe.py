"""Writes the journal of a duel that is played in memory, as `bench` plays them."""

import uuid
from datetime import UTC, datetime

from duels.game import chain, spawns
from duels.game.board import Board, Direction, legal_moves, play
from duels.game.bundle import FORMAT_VERSION
from duels.game.chain import EventType, Json
from duels.game.match import UNFINISHED, Match, Source, move_record


class Scribe:
    def __init__(self, manifest: Json, seed: bytes, first: Source = Source.SCRIPTED) -> None:
        self.manifest, self.seed = manifest, seed
        self.commitment = chain.commitment(manifest, seed)
        self.duel_id = str(uuid.uuid4())
        self.events: list[Json] = []
        start = spawns.starting_board(seed)
        self.match = Match.begin(manifest["moveCap"], start, first, manifest["opponent"])
        opening = {"manifest": manifest, "commitment": self.commitment, "source": first.value}
        self.note(EventType.DUEL_STARTED, opening | {"cells": list(start.cells)})

    def board(self, seat: int) -> Board:
        return self.match.seats[seat].board

    def note(self, type_: EventType, data: Json) -> None:
        seq = len(self.events) + 1
        event = chain.seal(
            self.duel_id,
            seq,
            type_,
            data,
            parent_seq=self.match.parent_of(seq, data.get("seat")),
            prev_hash=self.events[-1]["hash"] if self.events else chain.NO_HASH,
            at=datetime.now(UTC),
        )
        self.events.append(event)

    def move(self, number: int, direction: Direction) -> None:
        seat = self.match.seats[number]
        source, before = seat.source, seat.board
        assert source is not None
        if source == Source.JEV and len(legal_moves(before.cells)) == 1:
            source = Source.FORCED
        seat.board, spawn = play(before, direction, spawns.after_move(self.seed, before.round))
        self.note(EventType.MOVE_MADE, move_record(number, direction, source, spawn, seat.board))
        if self.match.status not in UNFINISHED:
            self.note(EventType.DUEL_ENDED, self.match.ending())

    def bundle(self) -> Json:
        return {
            "formatVersion": FORMAT_VERSION,
            "manifest": self.manifest,
            "commitment": self.commitment,
            "seed": None if self.match.status in UNFINISHED else self.seed.hex(),
            "head": self.events[-1]["hash"],
            "events": self.events,
        }
