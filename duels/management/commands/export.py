import json
from argparse import ArgumentParser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from duels.game.record import bundle, verifier
from duels.game.study import coach, export


class Command(BaseCommand):
    help = "Verify a duel's bundle, then write its analysis tables. Needs no database or network."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a bundle, downloaded from a duel's page; it may be gzipped"
        )
        parser.add_argument("folder", type=Path, help="where to write; made if it is missing")
        parser.add_argument("--parquet", action="store_true", help="write Parquet files too")

    def handle(self, *args: Any, file: Path, folder: Path, parquet: bool, **options: Any) -> None:
        if parquet and not find_spec("pyarrow"):
            raise CommandError("--parquet needs pyarrow: pip install 'tile-arcade[parquet]'.")
        try:
            loaded = bundle.load(file)
            replay = verifier.verify(loaded)
        except bundle.Invalid as error:
            raise CommandError(f"Not verified, so nothing was written. {error}") from None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            check_nothing_is_lost(folder, {replay.head, replay.ended_head})
            export.write(
                folder,
                replay,
                loaded["events"],
                opinion=coach.opinion(replay),
                price_per_million=settings.JEV_PRICE_PER_MILLION_TOKENS,
                parquet=parquet,
            )
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None
        self.stdout.write(f"Verified duel {replay.duel_id}, and wrote its tables to {folder}.")


def check_nothing_is_lost(folder: Path, heads: set[str | None]) -> None:
    """Only an earlier export of the same journal may be written over."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if json.loads((folder / "verification.json").read_bytes())["head"] in heads:
            return
    for name in export.FILES:
        if (folder / name).exists():
            raise CommandError(f"{folder / name} is not from this bundle. Choose another folder.")
