"""A format: where a board starts, when it is done, and how two ends compare."""

from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate

from duels.game.rules import spawns
from duels.game.rules.board import EMPTY, Board, Cells, is_blocked

FULL_LENGTH = 2048
SPRINT_LENGTH = 256
MOST_MOVES = 100_000  # Of a counted game. The best players' run to about 41,000.


class BoardStatus(StrEnum):
    PLAYING = "playing"
    SUMMIT = "summit"
    BLOCKED = "blocked"
    MOVE_CAP = "move_cap"
    # These two come of no move, so a `Match` knows them and a board does not.
    OUT_OF_TIME = "out_of_time"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Format:
    name: str  # In the API.
    rules: str  # Its name and version in a manifest.
    move_cap: int
    start: Cells = EMPTY  # Before the two opening spawns.
    goal: int | None = None  # A board that makes this tile is done.
    clock: timedelta | None = None  # A person's time for all their moves, from the first.
    is_guided: bool = False

    def starting_board(self, seed: bytes) -> Board:
        return spawns.starting_board(seed, self.start)

    def status_of(self, board: Board) -> BoardStatus:
        if self.is_at_goal(board):
            return BoardStatus.SUMMIT
        if is_blocked(board.cells):
            return BoardStatus.BLOCKED
        return BoardStatus.MOVE_CAP if board.round >= self.move_cap else BoardStatus.PLAYING

    def is_at_goal(self, board: Board) -> bool:
        return self.goal in board.cells

    def progress(self, board: Board) -> int:
        """How far up its peak a board is, in percent. The first 70 are for gathering tiles that
        add up to the goal, and the rest for merging them."""
        if not self.goal:
            return 0
        sums = accumulate(sorted(board.cells, reverse=True))
        merges_left = next((count for count, total in enumerate(sums) if total >= self.goal), None)
        if merges_left is None:
            return 70 * (sum(board.cells) - sum(self.start)) // self.missing
        return 100 - 2 * merges_left

    @property
    def missing(self) -> int:
        """The one tile that would let a peak's start merge down the line."""
        return (self.goal or 0) - sum(self.start)

    def merit(self, board: Board) -> tuple[int, ...]:
        """Of two ends, the greater wins: the goal first, then reaching it sooner, then score."""
        return (1, -board.round, board.score) if self.is_at_goal(board) else (0, 0, board.score)

    def has_lost(self, done: Board, playing: Board) -> bool:
        """Whether a board that is done stays behind, whatever the other goes on to do."""
        return self.merit(playing) > self.merit(done)  # Playing on never lowers a board's merit.

    def has_won(self, done: Board, playing: Board) -> bool:
        return self.is_at_goal(done) and playing.round >= done.round


def _peak(rules: str, goal: int, above: int = 0) -> Format:
    """The bottom row falls by halves from half the goal, and `above` lies on its far end."""
    row = (goal // 2, goal // 4, goal // 8, goal // 16)
    return Format("summit", rules, 256, (*[0] * 11, above, *row), goal, timedelta(minutes=5))


CLASSIC = "2048-duel-v1"
ENDLESS = "2048-endless-v1"  # The counted game: ordinary 2048, alone.
SUMMIT = "2048-summit-v1"  # The highest peak, and the only one that is rated.
HIGHEST = 8192
PEAKS = {
    **{goal: _peak(f"2048-summit-{goal}-v1", goal) for goal in (1024, 2048, 4096)},
    HIGHEST: _peak(SUMMIT, HIGHEST, above=256),
}
"""Summit's formats by their goals, lowest first."""
FORMATS = {
    CLASSIC: Format("classic", CLASSIC, FULL_LENGTH),
    ENDLESS: Format("endless", ENDLESS, MOST_MOVES),
    **{peak.rules: peak for peak in PEAKS.values()},
}
NAMES = ("classic", "summit", "endless")


def chosen(name: str | None = None, goal: int | None = None, moves: int | None = None) -> Format:
    """By the options that `bench` and the Gymnasium environment take. Raises `ValueError`."""
    name = name or ("summit" if goal else "classic")
    if name not in NAMES:
        raise ValueError(f"The format is one of {', '.join(NAMES)}, not {name!r}.")
    if goal is not None and (name != "summit" or goal not in PEAKS):
        raise ValueError(f"A goal goes with the summit format, and is one of {list(PEAKS)}.")
    if moves is not None and name != "classic":
        raise ValueError("A cap on moves goes with the classic format, which has no goal.")
    if moves is not None and moves not in range(1, MOST_MOVES + 1):
        raise ValueError(f"A cap on moves is 1 to {MOST_MOVES}.")
    if name == "summit":
        return PEAKS[goal or HIGHEST]
    return FORMATS[ENDLESS] if name == "endless" else named(CLASSIC, moves or FULL_LENGTH)


@lru_cache
def named(rules: str, move_cap: int, is_guided: bool = False) -> Format:
    """Raises `KeyError` for rules that this release does not know."""
    format_ = replace(FORMATS[rules], move_cap=move_cap)
    return replace(format_, is_guided=True, clock=None) if is_guided else format_
