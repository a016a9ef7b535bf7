"""Checkpoints, which copy the write-ahead log into the database, made safe on any SQLite.

Before 3.51.3, SQLite can corrupt a database if one connection commits while another's checkpoint
is starting: https://sqlite.org/wal.html#walresetbug. Its own checkpoints start just after a commit
has let the write lock go, so they are turned off. Ours runs while we hold that lock, when no thread
or process can commit. SQLite still makes one as the last connection closes, but it first takes an
exclusive lock on the database.
"""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

LOG_BYTES = 16 * 1024 * 1024  # Not less, since every move waits for a checkpoint.
LOOK_EVERY_SECONDS = 0.25  # Looking lets go of the GIL, which a busy site is slow to hand back.
WAIT_SECONDS = 1

_looked_at = 0.0


def take_over(connection: sqlite3.Connection) -> sqlite3.Connection:
    # SQLite cuts the file back to that size as it begins the log anew, so a larger one is due.
    connection.executescript(f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={LOG_BYTES}")
    return connection


def make_if_due(database: Path) -> None:
    """A failure loses nothing, and a later commit tries again."""
    global _looked_at
    if time.monotonic() - _looked_at < LOOK_EVERY_SECONDS:
        return
    with suppress(OSError, sqlite3.OperationalError):
        if Path(f"{database}-wal").stat().st_size > LOG_BYTES:
            _make(database)
    _looked_at = time.monotonic()


def _make(database: Path) -> None:
    with (
        closing(sqlite3.connect(database, timeout=WAIT_SECONDS)) as holder,
        # A second, since a connection cannot make a checkpoint inside its own transaction.
        closing(sqlite3.connect(database)) as copier,
    ):
        holder.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)")
