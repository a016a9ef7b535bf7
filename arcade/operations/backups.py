"""A backup is a folder with the database and both keys. The site makes one each night."""

import logging
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.timesince import timesince
from psycopg.conninfo import make_conninfo

from arcade.operations import start_up
from duels.models import Uptime

logger = logging.getLogger(__name__)

NIGHTLY_HOUR = 4  # In UTC, after retention.
OVERDUE_AFTER = timedelta(hours=36)
FILES = {"sqlite": "arcade.sqlite3", "postgresql": "arcade.dump"}
KEYS = {"secret.key": "SECRET_KEY", "seed.key": "ARCADE_SEED_KEY"}


class Failed(Exception):
    """What went wrong, and what to check."""


def folder() -> Path:
    return settings.ARCADE_DATA_DIR / "backups"


def nightly() -> list[Path]:
    """Oldest first."""
    return sorted(folder().glob("nightly-????-??-??"))


def latest_at() -> datetime | None:
    made = nightly()
    return datetime.fromtimestamp(made[-1].stat().st_mtime, UTC) if made else None


def state() -> str:
    if not settings.ARCADE_BACKUPS:
        return "Nightly backups are off."
    if not (at := latest_at()):
        return "There is no backup yet. The first is made 10 minutes after a start."
    return f"The latest backup is {timesince(at)} old, in {folder()}."


def fault() -> str | None:
    if not settings.ARCADE_BACKUPS:
        return None
    if connection.vendor == "postgresql" and not shutil.which("pg_dump"):
        return "Nightly backups need pg_dump. Install postgresql-client, or set ARCADE_BACKUPS=0."
    running = Uptime.objects.order_by("began_at").last()
    has_had_time = running and running.seen_at - running.began_at > timedelta(hours=1)
    at = latest_at()
    if has_had_time and (not at or timezone.now() - at > OVERDUE_AFTER):
        return f"{state()} One is overdue: the log says why. Check that the disk has room."
    return None


def back_up_if_due() -> None:
    night = (timezone.now() - timedelta(hours=NIGHTLY_HOUR)).date()
    if not settings.ARCADE_BACKUPS or (tonights := folder() / f"nightly-{night}").exists():
        return
    try:
        for crashed in folder().glob(".unfinished-*"):
            if timezone.now().timestamp() - crashed.stat().st_mtime > OVERDUE_AFTER.total_seconds():
                shutil.rmtree(crashed)
        make(tonights)
    except Failed as error:
        logger.error("%s", error)
        return
    for old in nightly()[: -settings.ARCADE_BACKUPS]:  # Only now that there is a newer one.
        shutil.rmtree(old)


def make(target: Path) -> None:
    """While the site runs."""
    try:
        if target.exists():
            raise Failed(f"{target} exists already. Name a new folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        # It gets its name only when whole, so that nobody restores half a backup.
        with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
            (draft := Path(scratch, "data")).mkdir(mode=0o700)
            _dump(draft / FILES[connection.vendor])
            _write_keys(draft, {name: getattr(settings, key) for name, key in KEYS.items()})
            draft.rename(target)
    except (OSError, DatabaseError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Failed(
            f"No backup was made: {cause}. Check that {target.parent} is yours, and has room."
        ) from None


def restore(source: Path) -> Path:
    """In place of the stopped site's data. Gives the folder in which that was kept."""
    dump = source / FILES[connection.vendor]
    if missing := [each.name for each in (dump, *map(source.joinpath, KEYS)) if not each.is_file()]:
        raise Failed(f"{source} is no backup of this kind of site: it lacks {missing[0]}.")
    keys = {name: (source / name).read_text(encoding="utf-8-sig").strip() for name in KEYS}
    for name, setting in (("secret.key", "ARCADE_SECRET_KEY"), ("seed.key", "ARCADE_SEED_KEY")):
        if os.environ.get(setting, "").strip() not in ("", keys[name]):
            raise Failed(f"{setting} differs from the backup's {name}. Empty it, and try again.")
    kept = folder() / f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S}"
    with start_up.sole_server():
        (_restore_sqlite if connection.vendor == "sqlite" else _restore_postgres)(dump, kept)
        _write_keys(settings.ARCADE_DATA_DIR, keys)
    return kept


def _dump(file: Path) -> None:
    if connection.vendor == "postgresql":
        _run("pg_dump", "--format=custom", f"--file={file}", _database())
        return
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(file)])


def _restore_sqlite(dump: Path, kept: Path) -> None:
    """The old files are moved as they are, since they may be too damaged to read."""
    database = Path(connection.settings_dict["NAME"])
    (draft := database.with_suffix(".unfinished")).unlink(missing_ok=True)
    try:
        # Not by copying the file, which may have a write-ahead log beside it.
        with closing(sqlite3.connect(f"{dump.resolve().as_uri()}?mode=ro", uri=True)) as backup:
            backup.execute("SELECT count(*) FROM django_migrations").fetchall()
            backup.execute("VACUUM INTO ?", [str(draft)])
    except sqlite3.Error as error:
        draft.unlink(missing_ok=True)
        raise Failed(f"{dump} could not be restored: {error}. Nothing was changed.") from None
    connection.close()
    kept.mkdir(mode=0o700, parents=True)
    _write_keys(kept, {name: getattr(settings, key) for name, key in KEYS.items()})
    for file in (Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm")):
        if file.exists():
            file.rename(kept / file.name)
    draft.rename(database)


def _restore_postgres(dump: Path, kept: Path) -> None:
    """In one transaction. The schema goes first, since a newer release's has more tables."""
    others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    others += " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    with start_up.connect_to_postgres() as database:
        if database.execute(others).fetchone() != (0,):
            raise Failed("The database is in use. Stop the site, its worker and beat first.")
    with NamedTemporaryFile(dir=settings.ARCADE_DATA_DIR) as script:
        _run("pg_restore", "--no-owner", "--no-privileges", f"--file={script.name}", str(dump))
        make(kept)
        emptying = "--command=DROP SCHEMA public CASCADE; CREATE SCHEMA public"
        strictly = ("--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1")
        _run("psql", *strictly, emptying, f"--file={script.name}", _database())


def _write_keys(target: Path, keys: dict[str, str]) -> None:
    for name, key in keys.items():
        (target / name).touch(mode=0o600)
        (target / name).write_text(f"{key}\n", encoding="utf-8")


def _database() -> str:
    """Less the password, which any user of this machine could read among a command's arguments."""
    known = connection.get_connection_params().items()
    plain = {
        name: str(each)
        for name, each in known
        if isinstance(each, str | int) and name != "password"
    }
    return f"--dbname={make_conninfo(**plain)}"


def _run(*command: str) -> None:
    password = connection.settings_dict["PASSWORD"]
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    try:
        subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise Failed(f"There is no {command[0]} here. Install postgresql-client.") from None
    except subprocess.CalledProcessError as error:
        raise Failed(f"{command[0]} failed: {' '.join(error.stderr.split())[-300:]}") from None
