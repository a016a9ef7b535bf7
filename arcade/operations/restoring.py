"""Puts a backup in place of the site's data. Nothing is replaced until all of it has been checked.

The site's own keys and database may be missing or damaged, so neither is ever relied on.
"""

import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cryptography.exceptions import InvalidTag
from django.conf import settings
from django.db import connection
from django.utils import timezone

from arcade.base import environment as env
from arcade.base import systemd
from arcade.operations import backups, releases, start_up
from arcade.operations.backups import Failed
from duels import seeds

# By the names that they have in every release, since a backup may be of any.
TABLES = MIGRATIONS, RELEASE, HEATS = "django_migrations", "operations_release", "duels_heat"

Tables = dict[str, list[dict[str, Any]]]


class Unusable(Exception):
    """The rest of a sentence about the backup."""


def restore(source: Path) -> Path | None:
    """Gives the folder in which the data that it replaced is kept, if there was any."""
    data = settings.ARCADE_DATA_DIR
    is_sqlite = connection.vendor == "sqlite"
    if not is_sqlite:
        start_up.check_postgres()
    kept = backups.folder() / f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S}"
    in_use = Failed(f"The site is running. First {systemd.to('stop')}.")
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        start_up.holding_data(alone=True, or_else=in_use),
        TemporaryDirectory(prefix=".unfinished-", dir=data) as scratch,
    ):
        draft = Path(scratch)
        for cut_short in {*data.glob(".unfinished-*")} - {draft}:
            shutil.rmtree(cut_short)
        try:
            dump, keys = _read(source)
            _check((_draft_sqlite if is_sqlite else _draft_postgres)(dump, draft), keys)
        except Unusable as fault:
            raise Failed(f"{source} {fault} Nothing was changed.") from None
        backups.write_privately(draft, {name: backups.key_file(key) for name, key in keys.items()})
        backups.save_to_disk(draft)
        (_replace_sqlite if is_sqlite else _replace_postgres)(draft, kept)
        for name in keys:
            env.give_to_folders_owner((draft / name).replace(data / name))
    return kept if kept.exists() else None


def _read(source: Path) -> tuple[Path, dict[str, str]]:
    dump = source / backups.FILES[connection.vendor]
    if not source.is_dir():
        raise Unusable(f"is no folder. Name the one that holds {dump.name} and the two keys.")
    for file in (dump, *map(source.joinpath, env.KEYS)):
        if not file.is_file():
            raise Unusable(f"is no backup of this kind of site: it lacks {file.name}.")
    keys = {name: _text_of(source / name) for name in env.KEYS}
    for name, key in keys.items():
        if len(key) < env.MIN_KEY_LENGTH:
            raise Unusable(f"is damaged: its {name} is {'cut short' if key else 'empty'}.")
        if _set_by_host(name) not in (None, key):
            raise Unusable(f"has a {name} that differs from {env.KEYS[name]}. Empty that setting.")
    if (sums := source / backups.CHECKSUMS).exists():  # Releases up to 0.3.0 wrote none.
        found = {name: sha256(backups.key_file(key)).hexdigest() for name, key in keys.items()}
        listed = _text_of(sums)
        for name, checksum in (found | {dump.name: backups.checksum(dump)}).items():
            if checksum not in listed:
                raise Unusable(
                    f"is damaged: its {name} is not the file that {sums.name} lists. Copy it "
                    f"again. If you changed that file on purpose, delete {sums.name}."
                )
    return dump, keys


def _text_of(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig").strip()
    except UnicodeError:
        raise Unusable(f"is damaged: its {file.name} is not UTF-8 text.") from None


def _set_by_host(name: str) -> str | None:
    key = env.as_typed(env.KEYS[name])
    return None if key in ("", env.UNUSED_KEY) else key


def _present_keys() -> dict[str, bytes]:
    keys = {}
    for name in env.KEYS:
        if key := _set_by_host(name):
            keys[name] = backups.key_file(key)
        # Through a link, the site's user could have root copy any file for it.
        elif (file := settings.ARCADE_DATA_DIR / name).exists() and not file.is_symlink():
            keys[name] = file.read_bytes()
    return keys


def _check(tables: Tables, keys: dict[str, str]) -> None:
    applied = {(row["app"], row["name"]) for row in tables.get(MIGRATIONS, [])}
    if not applied:
        raise Unusable("holds an empty database, and no site.")
    release = next((row["name"] for row in tables.get(RELEASE, [])), None)
    if fault := releases.why_unusable(applied, release):
        raise Unusable(fault)
    sealed = [row for row in tables.get(HEATS, []) if row["sealed_seed"]]
    try:
        if oldest := min(sealed, key=lambda row: int(row["id"]), default=None):
            seeds.unseal(oldest["sealed_seed"], keys["seed.key"])
    except InvalidTag:
        raise Unusable("is mixed up: its seed.key does not belong with its database.") from None


def _draft_sqlite(dump: Path, draft: Path) -> Tables:
    copy = draft / dump.name
    try:
        # Not by copying the file, which may have a write-ahead log beside it.
        with closing(sqlite3.connect(f"{dump.resolve().as_uri()}?mode=ro", uri=True)) as backup:
            if backup.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise Unusable(f"is damaged: its {dump.name} fails SQLite's integrity check.")
            backup.execute("VACUUM INTO ?", [str(copy)])
            backup.row_factory = sqlite3.Row
            present = {row["name"] for row in backup.execute("SELECT name FROM sqlite_master")}
            return {
                table: list(map(dict, backup.execute(f"SELECT * FROM {table}")))
                for table in present.intersection(TABLES)
            }
    except sqlite3.Error as error:
        raise Unusable(f"could not be copied: {error}.") from None


def _replace_sqlite(draft: Path, kept: Path) -> None:
    """The old files are moved as they are, since they may be too damaged to read."""
    database = Path(connection.settings_dict["NAME"])
    old = [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm")]
    connection.close()
    if old := list(filter(Path.exists, old)):
        backups.make_parent(kept)
        kept.mkdir(mode=0o700)
        backups.write_privately(kept, _present_keys())
        for file in old:
            shutil.move(file, kept)
        env.give_to_folders_owner(kept)
    env.give_to_folders_owner((draft / database.name).rename(database))


def _draft_postgres(dump: Path, draft: Path) -> Tables:
    """To write it out as SQL, `pg_restore` must read all of it."""
    script = draft / "restore.sql"
    try:
        backups.run_client("pg_restore", "--no-owner", "--no-acl", f"--file={script}", str(dump))
    except Failed as error:
        raise Unusable(f"could not be read. {error}") from None
    with script.open(encoding="utf-8", errors="replace") as lines:
        return _tables_in(line.removesuffix("\n") for line in lines)


def _tables_in(lines: Iterable[str]) -> Tables:
    """A table's rows follow `COPY public.table (a, b) FROM stdin;`, with tabs between values."""
    tables: Tables = {}
    for line in lines:
        if line.startswith("COPY "):
            table, _, columns = line.partition(".")[2].partition(")")[0].partition(" (")
            names, is_wanted = columns.split(", "), table in TABLES
            rows = takewhile(lambda row: row != "\\.", lines)
            tables[table] = [
                dict(zip(names, row.split("\t"), strict=True)) for row in rows if is_wanted
            ]
    return tables


def _replace_postgres(draft: Path, kept: Path) -> None:
    """In one transaction. The schema goes first, since a newer release's has more tables."""
    others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    others += " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    with start_up.connect_to_postgres() as database:
        if database.execute(others).fetchone() != (0,):
            raise Failed("The database is in use. Stop the site, its worker and beat first.")
        has_data = database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount
    if has_data:
        backups.make(kept, _present_keys())
    emptying = "--command=DROP SCHEMA public CASCADE; CREATE SCHEMA public"
    strictly = ("--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1")
    script = f"--file={draft / 'restore.sql'}"
    backups.run_client("psql", *strictly, emptying, script, backups.database_argument())
