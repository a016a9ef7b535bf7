"""Locks a duel, and saves any number of them with what their scribes have written."""

import json
from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from django.db import connections

from duels.models import Duel, Event

COLUMNS = [field.name for field in Duel._meta.concrete_fields if not field.primary_key]
ADD_EVENT = (
    f'INSERT INTO {Event._meta.db_table} (duel_id, seq, line, seat, "round", "position") '
    "VALUES (%s, %s, %s, %s, %s, %s)"
)

_compact = json.JSONEncoder(separators=(",", ":")).encode


def lock_duel(duel_id: UUID) -> Duel:
    return Duel.objects.locked().find(duel_id)


def save_duels(duels: Collection[Duel]) -> None:
    # An upsert, since `bulk_update` composes a CASE for each field of each row.
    Duel.objects.bulk_create(
        duels, update_conflicts=True, unique_fields=["id"], update_fields=COLUMNS
    )
    save_events(duels)


def save_events(duels: Collection[Duel]) -> None:
    """In plain SQL, since making a model of each event costs more than playing its move."""
    database, key = connections["default"], Duel._meta.pk
    rows = [
        (key.get_db_prep_value(duel.id, database), *row)
        for duel in duels
        for row in _take_events(duel)
    ]
    if rows:
        with database.cursor() as cursor:
            cursor.executemany(ADD_EVENT, rows)


def _take_events(duel: Duel) -> Iterator[tuple[Any, ...]]:
    for event in duel.scribe.events:
        data, position = event["data"], None
        if board := duel.scribe.boards.pop(event["seq"], None):
            position = _compact(
                {"direction": data["direction"], "cells": board.cells, "score": board.score}
            )
        yield event["seq"], _compact(event), data.get("seat"), data.get("round"), position
    duel.scribe.events.clear()
