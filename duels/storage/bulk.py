"""Writes many rows in one statement, which the database unpacks from one JSON parameter.

The ORM's bulk methods prepare each value in Python, which takes several times as long, while the
duels' players wait. A value is a number, text or null: a UUID as its `hex`, a time as its `moment`.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any

import orjson
from django.db import connection
from django.db.models import Model

Columns = tuple[str, ...]
Rows = Sequence[Sequence[Any]]


def moment(time: datetime | None) -> str | None:
    """As Django writes it for SQLite. Its connections to PostgreSQL are in UTC too."""
    return str(time.astimezone(UTC).replace(tzinfo=None)) if time else None


def insert(model: type[Model], columns: Columns, rows: Rows) -> None:
    table = model._meta.db_table
    _run(f"INSERT INTO {table} ({', '.join(columns)}) {_unpacked(model, columns)}", rows)


def update(model: type[Model], columns: Columns, rows: Rows) -> None:
    """The first column is the key."""
    table, (key, *others) = model._meta.db_table, columns
    changes = ", ".join(f"{column} = given.{column}" for column in others)
    # Without the limit, PostgreSQL would expect a hundred rows, and might read the whole table.
    given = f"({_unpacked(model, columns)} LIMIT {len(rows)}) AS given"
    _run(f"UPDATE {table} SET {changes} FROM {given} WHERE {table}.{key} = given.{key}", rows)


@cache
def _unpacked(model: type[Model], columns: Columns) -> str:
    if connection.vendor == "sqlite":
        values = (f"json_extract(value, '$[{at}]') AS {name}" for at, name in enumerate(columns))
        return f"SELECT {', '.join(values)} FROM json_each(%s)"
    types = {field.column: field.db_type(connection) for field in model._meta.concrete_fields}
    values = (f"(value ->> {at})::{types[name]} AS {name}" for at, name in enumerate(columns))
    return f"SELECT {', '.join(values)} FROM jsonb_array_elements(%s::jsonb)"


def _run(sql: str, rows: Rows) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(sql, [orjson.dumps(rows).decode()])
