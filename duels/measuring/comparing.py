"""Brings the answers that earlier runs saved into a report."""

from itertools import combinations
from pathlib import Path

from django.core.management import CommandError

from duels.game.rules import formats
from duels.game.rules.formats import Format
from duels.measuring import words
from duels.measuring.answers import SUFFIX, Saved


def chosen(paths: list[Path], format_: Format | None) -> tuple[Format, list[Saved]]:
    """Without a format, the answers' own is taken. A folder's other formats are passed over."""
    found = {path: _saved_in(path) for path in paths}
    played = {saved.format for each in found.values() for saved in each}
    if format_ is None and len(played) > 1:
        listed = "; ".join(sorted(map(_in_words, played)))
        raise CommandError(
            f"These answers are for different games: {listed}. "
            "Choose one with --format, --goal or --moves."
        )
    format_, earlier = format_ or next(iter(played), formats.chosen()), []
    for path, each in found.items():
        if not (fitting := [saved for saved in each if saved.format == format_]):
            raise CommandError(f"{path} has no answers for {_in_words(format_)}.")
        if not any(saved.games(1) for saved in fitting):
            raise CommandError(f"{path} stops in its first game. Run its command again to go on.")
        earlier += fitting
    return format_, earlier


def by_name(playing: list[Saved], earlier: list[Saved]) -> dict[str, Saved]:
    """A file that comes twice counts once. A second run of one model is named by its folder, or
    else by its file, or else by a number."""
    named: dict[str, Saved] = {}
    for saved in [*playing, *earlier]:
        if not any(saved.path.samefile(other.path) for other in named.values()):
            policy, path = saved.terms.policy, saved.path.resolve()
            others = (
                f"{policy} ({each})" for each in (path.parent.name, path.name, len(named) + 1)
            )
            named[next(name for name in (policy, *others) if name not in named)] = saved
    for one, other in combinations(named.values(), 2):
        if one.terms.is_jev == other.terms.is_jev and one.terms.prompt != other.terms.prompt:
            raise CommandError(
                f"{one.path} was asked with {one.terms.prompt}, and {other.path} with "
                f"{other.terms.prompt}. Results of different prompts cannot be compared."
            )
    return named


def _saved_in(path: Path) -> list[Saved]:
    if not path.is_dir():
        return [Saved.read(path)]
    files = (each for each in sorted(path.glob(f"[!.]*{SUFFIX}")) if each.stat().st_size)
    return list(map(Saved.read, files))


def _in_words(format_: Format) -> str:
    return words.game(format_.name, format_.goal, format_.move_cap)
