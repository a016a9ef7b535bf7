"""Saves `bench`'s games as bundles."""

import json
from pathlib import Path

from django.core.management import CommandError

from arcade.base.types import Json
from duels.game.record import bundle
from duels.game.rules import formats
from duels.game.rules.formats import FULL_LENGTH, Format
from duels.game.study import bench
from duels.measuring import jev
from duels.measuring.answers import Saved, slug
from duels.measuring.files import make_folder


def prepare(folder: Path, format_: Format) -> None:
    if format_.rules == formats.CLASSIC and format_.move_cap > FULL_LENGTH:
        raise CommandError(f"A duel's bundle holds at most {FULL_LENGTH} moves: lower --moves.")
    make_folder(folder)


def keep_answered(folder: Path, name: str, saved: Saved, games: list[bench.Run]) -> None:
    terms = saved.terms
    for number, game in enumerate(games):
        if terms.is_jev:
            made = jev.bundle(saved, number, game)
        else:
            seed = bench.seed_number(number)
            made = bench.bundle(terms.policy, game, seed, saved.format, prompt=terms.prompt)
        keep(folder, name, number, made)


def keep(folder: Path, name: str, number: int, made: Json) -> None:
    """A run that goes on finds its earlier games there. No other game is written over."""
    path = folder / f"{slug(name)}-{number}.json"
    if not path.exists():
        draft = path.with_suffix(".part")  # So that a crash leaves no half of a bundle.
        draft.write_text(json.dumps(made, separators=(",", ":")), encoding="utf-8")
        draft.replace(path)
    elif not _holds(path, made):
        raise CommandError(f"{path} is another game, from an earlier run. Choose another --keep.")


def _holds(path: Path, made: Json) -> bool:
    try:
        return _story(bundle.load(path)) == _story(made)
    except (bundle.Invalid, LookupError, TypeError):
        return False


def _story(whole: Json) -> list[Json]:
    """All but what is new each time that it is written: its times, its hashes and its release."""
    _, *events = whole["events"]
    return [whole["manifest"] | {"build": None}, *(event["data"] for event in events)]
