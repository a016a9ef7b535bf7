"""A duel's journal as it is stored."""

import json
from typing import cast

from arcade.base.types import Json
from duels.models import Duel, Event


def take_new_events(duel: Duel) -> list[Event]:
    """Rows for what the duel's scribe has written since the last call."""
    scribe, rows = duel.scribe, []
    for event in scribe.events:
        data, position = event["data"], None
        if board := scribe.boards.get(event["seq"]):
            position = {"direction": data["direction"], "cells": board.cells, "score": board.score}
        rows.append(
            Event(
                duel_id=duel.id,
                seq=event["seq"],
                line=json.dumps(event, separators=(",", ":")),
                seat=data.get("seat"),
                round=data.get("round"),
                position=position,
            )
        )
    scribe.events.clear()
    return rows


def positions(duel: Duel, seat: int, first_round: int, last_round: int) -> list[Json]:
    """Where a seat's moves of these rounds led. This ignores secrecy: ask a `Sight`."""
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
