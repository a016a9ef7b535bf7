from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection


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
            folder.mkdir(mode=0o700, parents=True)
        except OSError as error:
            raise CommandError(f"Cannot make {folder}: {error.strerror}.") from None

        keys = {"secret.key": settings.SECRET_KEY, "seed.key": settings.ARCADE_SEED_KEY}
        for name, key in keys.items():
            (folder / name).touch(mode=0o600)
            (folder / name).write_text(f"{key}\n", encoding="utf-8")
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(folder / database.name)])
        self.stdout.write(f"Backed up to {folder}. It holds the keys, so keep it private.")
