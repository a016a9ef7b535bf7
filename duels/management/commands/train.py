from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from duels.game.rules.formats import HIGHEST, PEAKS

SHIPPED_SEED = 1
SHIPPED_GAMES = {1024: 1_200_000, 2048: 1_200_000, 4096: 1_200_000, 8192: 6_000_000}


class Command(BaseCommand):
    help = "Train a peak's network by self-play. The defaults make the weights that ship."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="to write (GOAL.npz)")
        parser.add_argument(
            "--goal", type=int, choices=PEAKS, default=HIGHEST, help="(%(default)s)"
        )
        parser.add_argument("--seed", type=int, default=SHIPPED_SEED, help="(%(default)s)")
        parser.add_argument("--games", type=int, help="(as many as that peak's network played)")

    def handle(self, *args: Any, goal: int, seed: int, **options: Any) -> None:
        file = options["file"] or Path(f"{goal}.npz")
        games = SHIPPED_GAMES[goal] if options["games"] is None else options["games"]
        if not 0 <= seed < 2**32 or games < 1:
            raise CommandError(f"--seed takes 0 to {2**32 - 1}, and --games 1 or more.")
        try:
            if file.exists():
                raise CommandError(f"{file} exists already. Choose another file.")
            TemporaryFile(dir=file.parent).close()  # Now, and not after all the work.

            from duels.game.minds import training, weights

            with tqdm(total=training.games_in_all(games), unit=" games", unit_scale=True) as bar:
                learnt = training.train(goal, seed, games, bar.update)
            with file.open("xb") as output:
                weights.save(learnt, output)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}. The engine plays by those in {weights.SHIPPED}.")
