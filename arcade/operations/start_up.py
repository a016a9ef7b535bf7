"""What a process makes sure of before it serves or works."""

import ctypes
import fcntl
import logging
import os
import platform
import resource
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from kombu.exceptions import OperationalError
from redis import RedisError

from arcade.base import redis_link
from arcade.base.background import app
from arcade.base.environment import MAY_BEGIN, unusable_data_folder
from arcade.operations import backups, releases

logger = logging.getLogger(__name__)

MIGRATION_LOCK = 2048
OPEN_FILES = 65_536  # Each socket is one. systemd allows 1,024, which a full night nearly uses.
M_ARENA_MAX = -8  # From glibc's malloc.h.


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


def check_postgres() -> None:
    try:
        connect_to_postgres().close()
    except psycopg.Error as error:
        raise ImproperlyConfigured(f"DATABASE_URL does not work. {_in_one_line(error)}") from None


def check_database(*, may_be_empty: bool = False) -> None:
    """That it answers, has not been lost, and is one that this release can read."""
    is_postgres, name = connection.vendor == "postgresql", connection.settings_dict["NAME"]
    # Look for the file before the tables: a starting `serve` makes them, and then deletes it.
    may_be_empty |= not settings.ARCADE_SET_UP or _may_begin_file().exists()
    if is_postgres:
        check_postgres()
    try:
        applied = releases.applied_migrations() if is_postgres or name.exists() else ()
        release = releases.noted() if applied else None
    except DatabaseError as error:
        raise ImproperlyConfigured(
            f"{name} cannot be opened: {error}. If its disk is not full, restore it from a backup."
        ) from None
    which = "The database at DATABASE_URL" if is_postgres else str(name)
    setting = "DATABASE_URL" if is_postgres else "ARCADE_DATA_DIR"
    if not (applied or may_be_empty):
        # An empty site would give each guest a new cookie, in place of the only key to their games.
        raise ImproperlyConfigured(
            f"{which} is {'empty' if is_postgres else 'missing'}, though this site has been set "
            f"up. If its data is elsewhere, correct {setting}. If it is lost, put a backup in its "
            "place by `tile-arcade restore FOLDER`. To begin again with nothing, run "
            "`tile-arcade migrate`."
        )
    if fault := releases.why_unusable(applied, release):
        raise ImproperlyConfigured(f"{which} {fault}")


def check_tables() -> None:
    check_database()
    if not is_migrated():
        raise ImproperlyConfigured(
            "The database is not set up for this version. Run this in the site's own folder, and "
            "check ARCADE_DATA_DIR and DATABASE_URL. If they are right, restart the site or run "
            "`tile-arcade migrate`."
        )


def _may_begin_file() -> Path:
    return settings.ARCADE_DATA_DIR / MAY_BEGIN


def note_begun() -> None:
    with suppress(OSError):  # On PostgreSQL, with keys in the settings, there may be no folder.
        _may_begin_file().unlink()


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


def allow_many_sockets() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS has a lower ceiling than it reports.
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))


def use_one_heap() -> None:
    """Call it before starting threads. glibc would give each a heap of its own, whose free memory
    no other can use. The process would then grow until each had served the largest request."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


@contextmanager
def holding_data(*, alone: bool, or_else: Exception) -> Iterator[None]:
    """A lock on a SQLite site's data, which goes when its process does."""
    if connection.vendor != "sqlite":
        yield
        return
    with Path(f"{connection.settings_dict['NAME']}.lock").open("a+") as lock:
        try:
            fcntl.lockf(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except OSError:
            raise or_else from None
        yield


def using_data() -> AbstractContextManager[None]:
    """Without Redis, a second `serve` would share neither sockets, queues nor limits."""
    taken = ImproperlyConfigured(
        f"Another `serve`, or a restore, is using {settings.ARCADE_DATA_DIR}. Stop it, or give "
        "this one an ARCADE_DATA_DIR of its own."
    )
    return holding_data(alone=not settings.REDIS_URL, or_else=taken)


def stop_if_database_goes() -> None:
    """For a thread. SQLite would go on saving moves to a file that has been deleted."""
    database = Path(connection.settings_dict["NAME"])
    with suppress(FileNotFoundError):
        opened = database.stat()
        while os.path.samestat(opened, database.stat()):
            time.sleep(1)
    logger.error("%s has been deleted or replaced, so the site is stopping.", database)
    os._exit(1)


@contextmanager
def migration_lock() -> Iterator[None]:
    """Web processes that start together, and a host's own `migrate`, go one after another."""
    with ExitStack() as held:
        if connection.vendor == "postgresql":
            holder = held.enter_context(connect_to_postgres())
            holder.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        else:
            held.callback(os.close, folder := os.open(settings.ARCADE_DATA_DIR, os.O_RDONLY))
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def back_up_before_upgrading() -> Path | None:
    """Copy a SQLite database that is about to change, since an upgrade cannot be undone."""
    if connection.vendor != "sqlite" or not (applied := releases.applied_migrations()):
        return None
    if is_migrated() and releases.noted() == releases.THIS:
        return None
    backup = backups.folder() / f"before-upgrade-{len(applied)}"  # A start may fail repeatedly.
    try:
        backups.make_anew(backup)
    except backups.Failed as error:
        raise ImproperlyConfigured(f"The database was not upgraded. {error}") from None
    return backup


def wait_for_migrations() -> None:
    while not is_migrated():
        logger.warning("Waiting for `tile-arcade serve` to migrate the database.")
        time.sleep(2)
