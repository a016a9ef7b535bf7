"""Appends to a duel's journal. Callers hold the duel's row lock, and end with `settle`."""

import json
from typing import cast

from django.utils import timezone

from duels.game import chain
from duels.game.board import Board, Direction, Spawn
from duels.game.chain import EventType, Json
from duels.game.match import Source, move_record
from duels.models import Duel, Event


def append(duel: Duel, type_: EventType, data: Json, position: Json | None = None) -> None:
    duel.seq += 1
    event = chain.seal(
        str(duel.id),
        duel.seq,
        type_,
        data,
        parent_seq=duel.match.parent_of(duel.seq, data.get("seat")),
        prev_hash=duel.head,
        at=timezone.now(),
    )
    duel.head = event["hash"]
    duel.unsaved_events.append(
        Event(
            duel_id=duel.id,
            seq=duel.seq,
            line=json.dumps(event, separators=(",", ":")),
            seat=data.get("seat"),
            round=data.get("round"),
            position=position,
        )
    )


def append_move(
    duel: Duel, seat: int, direction: Direction, source: Source, after: Board, spawn: Spawn
) -> None:
    duel.match.seats[seat].board = after
    duel.match.seats[seat].last_direction = direction
    position = {"direction": direction, "cells": after.cells, "score": after.score}
    append(duel, EventType.MOVE_MADE, move_record(seat, direction, source, spawn, after), position)


def positions(duel: Duel, seat: int, first_round: int, last_round: int) -> list[Json]:
    """Where a seat's moves of these rounds led. This ignores secrecy: see `duels.secrecy`."""
    moves = Event.objects.filter(
        duel_id=duel.id, seat=seat, round__range=(first_round, last_round), position__isnull=False
    )
    return cast(list[Json], list(moves.order_by("round").values_list("position", flat=True)))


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
