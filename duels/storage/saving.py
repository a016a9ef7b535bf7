"""Locks duels, and saves any number of them in two statements."""

import json
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any
from uuid import UUID

from django.db import connection

from duels.models import Duel

FIXED = {
    "id",
    "rules",
    "met",
    "pool",
    "move_cap",
    "day",
    "heat",
    "invite",
    "commitment",
    "started_at",
}
CHANGING = [field.name for field in Duel._meta.concrete_fields if field.name not in FIXED]
MOVED = [
    field
    for field in Duel._meta.concrete_fields
    if field.name in ("state", "seq", "head", "played_at", "expires_at", "machine_due_at")
]
UPDATE_MOVED = (
    "WITH moved (id, {columns}) AS (VALUES {{}}) "
    "UPDATE duels_duel SET {settings} FROM moved WHERE duels_duel.id = moved.id"
).format(
    columns=", ".join(field.column for field in MOVED),
    settings=", ".join(f"{field.column} = moved.{field.column}" for field in MOVED),
)
INSERT_EVENTS = "INSERT INTO duels_event (duel_id, seq, line, seat, round, position) VALUES "
EVENTS_A_STATEMENT = 2000

_encode = json.JSONEncoder(separators=(",", ":")).encode


def lock_duel(duel_id: UUID) -> Duel:
    """Both seats append to one hash chain, so every change takes the duel's row lock."""
    return Duel.objects.select_for_update(no_key=True).find(duel_id)


def lock_duels(duel_ids: Collection[UUID], *, skip_locked: bool = False) -> dict[UUID, Duel]:
    """In plain SQL, since the ORM takes longer to compose this than the database does to run it."""
    keys = [Duel._meta.pk.get_db_prep_value(duel_id, connection) for duel_id in duel_ids]
    sql = f"SELECT * FROM duels_duel WHERE id IN ({', '.join(['%s'] * len(keys))}) ORDER BY id"
    if connection.features.has_select_for_update:
        sql += " FOR NO KEY UPDATE" + " SKIP LOCKED" * skip_locked
    return {duel.pk: duel for duel in Duel.objects.raw(sql, keys)}


def save_duels(duels: Collection[Duel]) -> None:
    # An upsert, since `bulk_update` composes a CASE for each field of each row.
    Duel.objects.bulk_create(
        duels, update_conflicts=True, unique_fields=["id"], update_fields=CHANGING
    )
    _save_events(duels)


def save_moves(duels: Collection[Duel]) -> None:
    """For duels that have only moved. Writing every column would be a third of a move's cost."""
    if not duels:
        return
    fields = (Duel._meta.pk, *MOVED)
    values = [
        field.get_db_prep_save(getattr(duel, field.name), connection)
        for duel in duels
        for field in fields
    ]
    # PostgreSQL would take a column of nulls for text.
    is_typed = connection.vendor == "postgresql"
    gaps = ", ".join(f"%s::{field.db_type(connection)}" if is_typed else "%s" for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(UPDATE_MOVED.format(", ".join([f"({gaps})"] * len(duels))), values)
    _save_events(duels)


def _save_events(duels: Collection[Duel]) -> None:
    """`bulk_create` takes three to six times as long, while the duels' players wait."""
    rows = [row for duel in duels for row in _take_new_events(duel)]
    with connection.cursor() as cursor:
        for start in range(0, len(rows), EVENTS_A_STATEMENT):
            some = rows[start : start + EVENTS_A_STATEMENT]
            gaps = ", ".join(["(%s, %s, %s, %s, %s, %s)"] * len(some))
            cursor.execute(INSERT_EVENTS + gaps, list(chain(*some)))


def _take_new_events(duel: Duel) -> Iterator[tuple[Any, ...]]:
    """Rows for what the duel's scribe has written since the last call."""
    scribe, key = duel.scribe, Duel._meta.pk.get_db_prep_save(duel.id, connection)
    for event in scribe.events:
        data, position = event["data"], None
        if board := scribe.boards.get(event["seq"]):
            way = data["direction"]
            position = _encode({"direction": way, "cells": board.cells, "score": board.score})
        yield key, event["seq"], _encode(event), data.get("seat"), data.get("round"), position
    scribe.events.clear()
