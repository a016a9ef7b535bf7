"""What a process makes sure of before it serves or works."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from kombu.exceptions import OperationalError
from redis import RedisError

from arcade.base import redis_link
from arcade.base.background import app
from arcade.base.environment import unusable_data_folder

logger = logging.getLogger(__name__)

MIGRATION_LOCK = 2048


def connect_to_postgres() -> psycopg.Connection:
    """Outside the pool, which would retry for a while and then report only that it gave up."""
    return psycopg.connect(
        **connection.get_connection_params(), autocommit=True, connect_timeout=10
    )


def check_data_folder() -> None:
    """Before anything opens SQLite, which would take an empty file for a new database."""
    if connection.vendor != "sqlite":
        return
    database = Path(connection.settings_dict["NAME"])
    folder = database.parent
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_empty = database.exists() and not database.stat().st_size
    except OSError as error:
        raise unusable_data_folder(folder, error.strerror) from None
    for path in [folder, *folder.glob(f"{database.name}*")]:
        if not os.access(path, os.R_OK | os.W_OK) and path.exists():
            raise unusable_data_folder(path, "this user may not write to it")
    if is_empty:
        raise ImproperlyConfigured(
            f"{database} is empty, as after a copy onto a full disk. Restore it from a backup, "
            "or delete it to begin a new site."
        )


def check_database() -> None:
    try:
        if connection.vendor == "postgresql":
            connect_to_postgres().close()
        else:
            connection.introspection.table_names()
    except psycopg.Error as error:
        raise ImproperlyConfigured(f"DATABASE_URL does not work. {_in_one_line(error)}") from None
    except DatabaseError as error:
        raise ImproperlyConfigured(
            f"{connection.settings_dict['NAME']} cannot be opened: {error}. If its disk is not "
            "full, restore it from a backup."
        ) from None


def check_redis() -> None:
    if not settings.REDIS_URL:
        return
    try:
        redis_link.client().ping()
        with app.connection_for_write() as broker:  # Celery reads the URL by rules of its own.
            broker.ensure_connection(max_retries=0)
    except (RedisError, OperationalError, ValueError, TypeError) as error:
        raise ImproperlyConfigured(
            f"REDIS_URL does not work. It takes redis://HOST:6379/0 or unix:///PATH?db=0, of a "
            f"Redis that is running. {_in_one_line(error)}"
        ) from None


def check_services() -> None:
    check_database()
    check_redis()


def _in_one_line(error: Exception) -> str:
    return " ".join(str(error).split())


@contextmanager
def sole_server() -> Iterator[None]:
    """Without Redis, a second `serve` would share neither sockets, queues nor limits.

    The lock is an empty database's, which works on any system and goes when its process does.
    """
    if connection.vendor != "sqlite" or settings.REDIS_URL:
        yield
        return
    with closing(sqlite3.connect(f"{connection.settings_dict['NAME']}.lock", timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise ImproperlyConfigured(
                f"Another `serve` is using {settings.ARCADE_DATA_DIR}. Stop it, or give this one "
                "an ARCADE_DATA_DIR of its own."
            ) from None
        yield


@contextmanager
def migration_lock() -> Iterator[None]:
    """Web processes that start together migrate one after another."""
    if connection.vendor != "postgresql":
        yield
        return
    with connect_to_postgres() as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def back_up_before_migrating() -> Path | None:
    """Copy a SQLite database that is about to change, since migrations cannot be undone.

    The name comes from the schema, so a start that fails again and again fills no disk.
    """
    if connection.vendor != "sqlite" or is_migrated():
        return None
    if not (applied := MigrationRecorder(connection).applied_migrations()):
        return None
    folder = settings.ARCADE_DATA_DIR / "backups"
    backup, draft = folder / f"schema-{len(applied)}.sqlite3", folder / ".unfinished"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        draft.unlink(missing_ok=True)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        return draft.replace(backup)
    except (OSError, DatabaseError) as error:
        with suppress(OSError):
            draft.unlink()
        cause = error.strerror if isinstance(error, OSError) else error
        raise ImproperlyConfigured(
            f"The database was not upgraded, as it could not be backed up first: {cause}. Check "
            f"that {folder} can be a folder of yours, with room for a copy."
        ) from None


def wait_for_migrations() -> None:
    while not is_migrated():
        logger.warning("Waiting for `tile-arcade serve` to migrate the database.")
        time.sleep(2)
