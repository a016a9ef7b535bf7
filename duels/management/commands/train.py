from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from duels.game.rules.formats import HIGHEST, PEAKS

SHIPPED_SEED = 1
SHIPPED_GAMES = {1024: 1_200_000, 2048: 1_200_000, 4096: 1_200_000, 8192: 6_000_000}
SHIPPED_ROUNDS = 3_000
MOST_STUDIED = 1_500  # Games, and no more than one for each round.


class Command(BaseCommand):
    help = "Train a network by self-play. The defaults make the weights that ship."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", help="to write (GOAL.npz, or grandmaster.npy)"
        )
        parser.add_argument(
            "--format",
            choices=("summit", "endless"),
            default="summit",
            help="a peak's network, or the ordinary game's (%(default)s)",
        )
        parser.add_argument("--seed", type=int, default=SHIPPED_SEED, help="(%(default)s)")
        parser.add_argument("--goal", type=int, choices=PEAKS, help=f"a peak's ({HIGHEST})")
        parser.add_argument("--games", type=int, help="a peak's (as many as its network played)")
        parser.add_argument(
            "--rounds", type=int, help=f"the ordinary game's, of a million moves ({SHIPPED_ROUNDS})"
        )

    def handle(self, *args: Any, seed: int, **options: Any) -> None:
        goal, games, rounds = options["goal"], options["games"], options["rounds"]
        is_peak = options["format"] == "summit"
        if rounds is not None if is_peak else (goal, games) != (None, None):
            raise CommandError("--goal and --games go with summit, and --rounds with endless.")
        if not 0 <= seed < 2**32 or any(each is not None and each < 1 for each in (games, rounds)):
            raise CommandError(f"--seed takes 0 to {2**32 - 1}, and --games or --rounds 1 or more.")
        goal = goal or HIGHEST
        file = options["file"] or Path(f"{goal}.npz" if is_peak else "grandmaster.npy")
        try:
            if file.exists():
                raise CommandError(f"{file} exists already. Choose another file.")
            TemporaryFile(dir=file.parent).close()  # Now, and not after all the work.
            if is_peak:
                train_peak(file, goal, seed, games or SHIPPED_GAMES[goal])
            else:
                train_grandmaster(file, seed, rounds or SHIPPED_ROUNDS)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None

        from duels.game.minds.weights import SHIPPED

        self.stdout.write(f"Wrote {file}. The engine plays by those in {SHIPPED}.")


def train_peak(file: Path, goal: int, seed: int, games: int) -> None:
    from duels.game.minds import training, weights

    with tqdm(total=training.games_in_all(games), unit=" games", unit_scale=True) as bar:
        learnt = training.train(goal, seed, games, bar.update)
    with file.open("xb") as output:
        weights.save(learnt, output)


def train_grandmaster(file: Path, seed: int, rounds: int) -> None:
    """The same command goes on from its checkpoint, which lies beside the file until the end."""
    from duels.game.minds.grandmaster import forecast, practice, study, weights

    checkpoint = file.with_name(f"{file.stem}-checkpoint.npz")
    try:
        with tqdm(total=rounds, desc="Practice", unit=" rounds") as bar:
            learnt = practice.train(seed, rounds, checkpoint, bar.update)
    except practice.OtherRun:
        raise CommandError(f"{checkpoint} is of another --seed or --rounds.") from None
    with tqdm(total=study.ALL_CLASSES, desc="Study", unit=" classes") as bar:
        lines = study.fit(learnt, seed, min(rounds, MOST_STUDIED), bar.update)
    forecast.save(lines, file)
    weights.save(learnt, file)
    checkpoint.unlink()
