from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

SHIPPED_SEED = 1
SHIPPED_GAMES = 6_000_000


class Command(BaseCommand):
    help = "Train Summit's network by self-play. The defaults make the weights that ship."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", default=Path("summit.npz"), help="to write (summit.npz)"
        )
        parser.add_argument("--seed", type=int, default=SHIPPED_SEED, help="(%(default)s)")
        parser.add_argument("--games", type=int, default=SHIPPED_GAMES, help="(%(default)s)")

    def handle(self, *args: Any, file: Path, seed: int, games: int, **options: Any) -> None:
        if not 0 <= seed < 2**32 or games < 1:
            raise CommandError(f"--seed takes 0 to {2**32 - 1}, and --games 1 or more.")
        try:
            if file.exists():
                raise CommandError(f"{file} exists already. Choose another file.")
            TemporaryFile(dir=file.parent).close()  # Now, and not after all the work.

            from duels.game.minds import network, training

            with tqdm(total=training.games_in_all(games), unit=" games", unit_scale=True) as bar:
                weights = training.train(seed, games, bar.update)
            with file.open("xb") as output:
                network.save(weights, output)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}. The engine plays by {network.SHIPPED}.")
