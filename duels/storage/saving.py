"""Locks a duel, and saves any number of them with what their scribes have written."""

import json
from collections.abc import Collection, Iterator
from uuid import UUID

from duels.models import Duel, Event

COLUMNS = [field.name for field in Duel._meta.concrete_fields if not field.primary_key]


def lock_duel(duel_id: UUID) -> Duel:
    return Duel.objects.locked().find(duel_id)


def save_duels(duels: Collection[Duel]) -> None:
    # An upsert, since `bulk_update` composes a CASE for each field of each row.
    Duel.objects.bulk_create(
        duels, update_conflicts=True, unique_fields=["id"], update_fields=COLUMNS
    )
    Event.objects.bulk_create(event for duel in duels for event in _take_events(duel))


def _take_events(duel: Duel) -> Iterator[Event]:
    for event in duel.scribe.events:
        data, position = event["data"], None
        if board := duel.scribe.boards.pop(event["seq"], None):
            position = {"direction": data["direction"], "cells": board.cells, "score": board.score}
        yield Event(
            duel_id=duel.id,
            seq=event["seq"],
            line=json.dumps(event, separators=(",", ":")),
            seat=data.get("seat"),
            round=data.get("round"),
            position=position,
        )
    duel.scribe.events.clear()
