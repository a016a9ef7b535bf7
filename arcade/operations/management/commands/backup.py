from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection


class Command(BaseCommand):
    help = "Copy the SQLite database and both keys into a new data folder, while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="must not exist yet")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("Back PostgreSQL up with pg_dump, and copy the keys beside it.")
        database = Path(connection.settings_dict["NAME"])
        if not database.exists():
            raise CommandError(f"There is no database at {database}. Check ARCADE_DATA_DIR.")
        try:
            if folder.exists():
                raise CommandError(f"{folder} exists already. Name a new folder.")
            folder.parent.mkdir(parents=True, exist_ok=True)
            # It gets its name only when whole, so that nobody restores half a backup.
            with TemporaryDirectory(prefix=".unfinished-", dir=folder.parent) as scratch:
                copy_into(draft := Path(scratch, "data"), database.name)
                draft.rename(folder)
        except (OSError, DatabaseError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise CommandError(
                f"No backup was made: {cause}. Check that {folder.parent} is yours, and has room."
            ) from None
        self.stdout.write(f"Backed up to {folder}. It holds the keys, so keep it private.")


def copy_into(folder: Path, database_name: str) -> None:
    folder.mkdir(mode=0o700)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(folder / database_name)])
    for name, key in {
        "secret.key": settings.SECRET_KEY,
        "seed.key": settings.ARCADE_SEED_KEY,
    }.items():
        (folder / name).touch(mode=0o600)
        (folder / name).write_text(f"{key}\n", encoding="utf-8")
