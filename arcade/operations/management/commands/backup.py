from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from arcade.operations import backups


class Command(BaseCommand):
    help = "Copy the database and both keys into a new folder, while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="must not exist yet")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        database = Path(connection.settings_dict["NAME"])
        if connection.vendor == "sqlite" and not database.exists():
            raise CommandError(f"There is no database at {database}. Check ARCADE_DATA_DIR.")
        try:
            backups.make(folder)
        except backups.Failed as error:
            raise CommandError(error) from None
        self.stdout.write(f"Backed up to {folder}. It holds the keys, so keep it private.")
