"""A backup is a folder with the database and both keys. The site makes one each night."""

import hashlib
import logging
import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.timesince import timesince
from psycopg.conninfo import make_conninfo

from arcade.base.environment import give_to_folders_owner
from duels.models import Uptime

logger = logging.getLogger(__name__)

NIGHTLY_HOUR = 4  # In UTC, after retention.
OVERDUE_AFTER = timedelta(hours=36)
FILES = {"sqlite": "arcade.sqlite3", "postgresql": "arcade.dump"}
CHECKSUMS = "SHA256SUMS"  # As `sha256sum` writes and checks them.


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


def make(target: Path, keys: dict[str, bytes] | None = None) -> None:
    """While the site runs. The keys are its own, unless others are given."""
    own = {"secret.key": settings.SECRET_KEY, "seed.key": settings.ARCADE_SEED_KEY}
    keys = {name: key_file(key) for name, key in own.items()} if keys is None else keys
    try:
        if target.exists():
            raise Failed(f"{target} exists already. Name a new folder.")
        make_parent(target)
        # It gets its name only when whole, so that nobody restores half a backup.
        with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
            (draft := Path(scratch, "data")).mkdir(mode=0o700)
            _dump(draft / FILES[connection.vendor])
            write_privately(draft, keys)
            sums = "".join(f"{checksum(file)}  {file.name}\n" for file in sorted(draft.iterdir()))
            write_privately(draft, {CHECKSUMS: sums.encode()})
            save_to_disk(draft)
            draft.rename(target)
        give_to_folders_owner(target)
    except (OSError, DatabaseError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Failed(
            f"No backup was made: {cause}. Check that {target.parent} is yours, and has room."
        ) from None


def make_anew(target: Path) -> None:
    """In place of an earlier one of the same data, so that repeats fill no disk."""
    shutil.rmtree(target, ignore_errors=True)
    make(target)


def make_parent(target: Path) -> None:
    if not target.parent.exists():
        make_parent(target.parent)
        target.parent.mkdir(exist_ok=True)
        give_to_folders_owner(target.parent)


def _dump(file: Path) -> None:
    if connection.vendor == "postgresql":
        run_client("pg_dump", "--format=custom", f"--file={file}", database_argument())
        return
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(file)])


def key_file(key: str) -> bytes:
    return f"{key}\n".encode()


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def write_privately(target: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (target / name).touch(mode=0o600)
        (target / name).write_bytes(content)


def save_to_disk(draft: Path) -> None:
    """Or a power cut could leave its files named, but empty."""
    for file in draft.iterdir():
        with file.open("rb") as content:
            os.fsync(content)


def database_argument() -> str:
    """Less the password, which any user of this machine could read among a command's arguments."""
    known = connection.get_connection_params().items()
    plain = {
        name: str(each)
        for name, each in known
        if isinstance(each, str | int) and name != "password"
    }
    return f"--dbname={make_conninfo(**plain)}"


def run_client(*command: str) -> None:
    password = connection.settings_dict["PASSWORD"]
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    try:
        subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise Failed(f"There is no {command[0]} here. Install postgresql-client.") from None
    except subprocess.CalledProcessError as error:
        raise Failed(f"{command[0]} failed: {' '.join(error.stderr.split())[-300:]}") from None
