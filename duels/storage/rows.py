"""The three statements that every action runs: lock a duel, update it, add its events.

They are spelled out because the ORM takes longer to compose them than the database does to run
them, and a move is little else. Values still pass through the fields' own conversions.
"""

from functools import cache
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections

from arcade.base.errors import NotFound
from duels.models import Duel, Event

DUEL_FIELDS = Duel._meta.concrete_fields
EVENT_FIELDS = Event._meta.concrete_fields
DUEL_NAMES = [field.attname for field in DUEL_FIELDS]
INSERT_EVENT = "INSERT INTO {} ({}) VALUES ({})".format(
    Event._meta.db_table,
    ", ".join(f'"{field.column}"' for field in EVENT_FIELDS),
    ", ".join(["%s"] * len(EVENT_FIELDS)),
)


@cache
def _locking_query() -> tuple[str, dict[int, Any]]:
    """The ORM's own SQL for it, and by column, how the ORM would read the answer."""
    query = Duel.objects.select_for_update(no_key=True).filter(pk=UUID(int=0)).query
    compiler = query.get_compiler(DEFAULT_DB_ALIAS)
    sql, _ = compiler.as_sql()
    return sql, compiler.get_converters([column for column, _, _ in compiler.select])


def lock_duel(duel_id: UUID) -> Duel:
    """Both seats append to one hash chain, so every change takes the duel's row lock."""
    connection, (sql, converters) = connections[DEFAULT_DB_ALIAS], _locking_query()
    with connection.cursor() as cursor:
        cursor.execute(sql, [Duel._meta.pk.get_db_prep_value(duel_id, connection)])
        values = list(cursor.fetchone() or ())
    if not values:
        raise NotFound
    for index, (steps, column) in converters.items():
        for convert in steps:
            values[index] = convert(values[index], column, connection)
    duel = Duel.from_db(DEFAULT_DB_ALIAS, DUEL_NAMES, values)
    duel.as_locked = values
    return duel


def save_duel(duel: Duel, new_events: list[Event]) -> None:
    """Write the fields that have changed since the lock was taken, and the new events."""
    connection = connections[DEFAULT_DB_ALIAS]
    changes = {
        field.column: field.get_db_prep_save(getattr(duel, field.attname), connection)
        for field, locked in zip(DUEL_FIELDS, duel.as_locked, strict=False)
        if getattr(duel, field.attname) != locked
    }
    events = [
        [
            field.get_db_prep_save(getattr(event, field.attname), connection)
            for field in EVENT_FIELDS
        ]
        for event in new_events
    ]
    if not duel.as_locked:
        duel.save(force_insert=True)
    with connection.cursor() as cursor:
        if changes:
            assignments = ", ".join(f'"{column}" = %s' for column in changes)
            key = Duel._meta.pk.get_db_prep_value(duel.pk, connection)
            update = f"UPDATE {Duel._meta.db_table} SET {assignments} WHERE id = %s"
            cursor.execute(update, [*changes.values(), key])
        if len(events) == 1:  # For one row, `executemany` only adds the cost of a pipeline.
            cursor.execute(INSERT_EVENT, events[0])
        elif events:
            cursor.executemany(INSERT_EVENT, events)
