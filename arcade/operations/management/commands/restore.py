from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade.base import systemd
from arcade.operations import backups, restoring


class Command(BaseCommand):
    help = "Put a backup in place of the stopped site's data, which is kept beside the backups."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder",
            type=Path,
            nargs="?",
            help="or a backup's name. Default: the latest nightly",
        )

    def handle(self, *args: Any, folder: Path | None, **options: Any) -> None:
        if not (source := folder or next(reversed(backups.nightly()), None)):
            raise CommandError(
                f"There is no nightly backup in {backups.folder()}. Name the folder of a copy."
            )
        if not source.exists() and (own := backups.folder() / source).exists():
            source = own
        try:
            kept = restoring.restore(source)
        except (backups.Failed, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(
            f"Restored {source} to the site whose data is in {settings.ARCADE_DATA_DIR}"
        )
        if kept:
            self.stdout.write(f"To undo that, run: tile-arcade restore {kept.name}")
        self.stdout.write(f"Now {systemd.to('start')}.")
