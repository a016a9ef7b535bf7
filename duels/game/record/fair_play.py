"""Two things that no honest run shows: another's long line of moves, and more speed than a hand.

Neither proves anything, and a cheat who knows them can keep inside both. `benchmarks.fair_play`
shows how far inside them honest play stays.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import accumulate, pairwise
from math import inf
from typing import Protocol

from duels.game.rules.board import Board, Direction, legal_moves, slide

FREE_CHOICES = 10
MOVES_A_SECOND = 40
MOVES_A_MESSAGE = 16  # The most that the page sends together, after waiting on a slow line.
SPARE_MOVES = 8


class Move(Protocol):
    @property
    def at(self) -> datetime: ...
    @property
    def direction(self) -> Direction: ...
    @property
    def before(self) -> Board: ...


@dataclass(frozen=True)
class Signs:
    seconds: float
    is_too_fast: bool
    opening: tuple[str, datetime] | None  # A hash of its first long line, and when that ended.


def signs_of(moves: Sequence[Move], *, shares_tiles: bool = True) -> Signs:
    """Only on tiles that others play too could an opening be copied."""
    # If the server's clock stepped back between two moves, that must not look like haste.
    gaps = (max(later.at - move.at, timedelta(0)) for move, later in pairwise(moves))
    times = [since.total_seconds() for since in accumulate(gaps, initial=timedelta(0))]
    opening = None
    for number, count in enumerate(free_choices(moves if shares_tiles else ()), start=1):
        if count >= FREE_CHOICES:
            line = " ".join(move.direction for move in moves[:number])
            opening = sha256(line.encode()).hexdigest(), moves[number - 1].at
            break
    return Signs(times[-1], haste(times) > 0, opening)


def haste(times: Sequence[float]) -> float:
    """By how many moves the quickest stretch outran the bound. Two full messages can arrive back
    to back, but the first of all holds one move."""
    worst, least = -inf, inf
    for number, at in enumerate(times):
        ahead = number - MOVES_A_SECOND * at
        least = min(least, ahead + (MOVES_A_MESSAGE if number else 1))
        worst = max(worst, ahead + 1 - least - MOVES_A_MESSAGE - SPARE_MOVES)
    return worst


def free_choices(moves: Sequence[Move]) -> Iterator[int]:
    """After each move, how often the player has broken the habit that fits them best.

    A habit does the same whenever things look the same. People who share one make the same run on
    the same tiles, and it has no free choices, however long it is.
    """
    done: dict[Hashable, Direction] = {}
    breaks = Counter[int]()
    for number, move in enumerate(moves):
        looks = _looks(move.before, [each.direction for each in moves[max(0, number - 6) : number]])
        for habit, look in enumerate(looks):
            breaks[habit] += done.get((habit, look), move.direction) != move.direction
            done[habit, look] = move.direction
        yield min(breaks.values())


def _looks(board: Board, latest: list[Direction]) -> list[Hashable]:
    """What each kind of habit goes by: a pattern of keys, or what merges."""
    slides = {way: slide(board.cells, way) for way in legal_moves(board.cells)}
    ways = tuple(slides)
    by_gain = tuple(sorted(ways, key=lambda way: slides[way].gain))
    by_room = tuple(sorted(ways, key=lambda way: slides[way].cells.count(0)))
    merging = tuple(way for way in ways if slides[way].gain)
    patterns = [(ways, *latest[len(latest) - length :]) for length in (0, 1, 2, 3, 4)]
    return [*patterns, by_gain, by_room, (ways, merging), (ways, merging, *latest[-1:])]
