"""A peak's three stars. Each goes by one board alone, and takes the ones before it."""

from arcade.base.english import english, english_plural
from duels.game.rules.board import Board
from duels.game.rules.formats import Format

PARS = {1024: 42, 2048: 75, 4096: 135, 8192: 135}  # Moves. `benchmarks.learn` shows who makes them.


def earned(format_: Format, end: Board) -> int:
    if not (format_.goal and format_.is_at_goal(end)):
        return 0
    if format_.is_guided:
        return 1
    return 3 if end.round <= PARS[format_.goal] else 2


def titles(goal: int) -> tuple[str, str, str]:
    par = english_plural("Within %(count)s move", "Within %(count)s moves", PARS[goal])
    return english("With the guide"), english("On your own"), par
