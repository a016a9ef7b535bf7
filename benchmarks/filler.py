"""Fills PostgreSQL with rows in bulk, for benchmarks of a site that has run for years."""

from django.db import connection
from django.db.models import Model


def clone(row: Model, numbers: str, **columns: str) -> None:
    """Copy a row once for each `n` that the SQL in `numbers` gives, changing some columns."""
    table = row._meta.db_table
    names = [field.column for field in row._meta.concrete_fields]
    values = ", ".join(columns.get(name, f'original."{name}"') for name in names)
    keys = [field.column for field in row._meta.pk_fields]
    where = " AND ".join(f'original."{key}" = %s' for key in keys)
    quoted = ", ".join(f'"{name}"' for name in names)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({quoted}) SELECT {values} "
            f"FROM {table} original, {numbers} WHERE {where}",
            [getattr(row, key) for key in keys],
        )


def settle_database() -> None:
    """What autovacuum and the checkpointer would long since have done."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
