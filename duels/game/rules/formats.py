"""A format: where a board starts, when it is done, and how two ends compare."""

from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from functools import lru_cache

from duels.game.rules import spawns
from duels.game.rules.board import EMPTY, Board, Cells, is_blocked

FULL_LENGTH = 2048
SPRINT_LENGTH = 256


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
    turn_time: timedelta = timedelta(hours=24)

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

    def merit(self, board: Board) -> tuple[int, ...]:
        """Of two ends, the greater wins: the goal first, then reaching it sooner, then score."""
        return (1, -board.round, board.score) if self.is_at_goal(board) else (0, 0, board.score)

    def has_lost(self, done: Board, playing: Board) -> bool:
        """Whether a board that is done stays behind, whatever the other goes on to do."""
        return self.merit(playing) > self.merit(done)  # Playing on never lowers a board's merit.

    def has_won(self, done: Board, playing: Board) -> bool:
        return self.is_at_goal(done) and playing.round >= done.round


CLASSIC = "2048-duel-v1"
SUMMIT = "2048-summit-v1"
FORMATS = {
    CLASSIC: Format("classic", CLASSIC, FULL_LENGTH),
    SUMMIT: Format(
        "summit",
        SUMMIT,
        move_cap=256,
        start=(*[0] * 11, 256, 4096, 2048, 1024, 512),
        goal=8192,
        clock=timedelta(minutes=5),
    ),
}


@lru_cache
def named(rules: str, move_cap: int) -> Format:
    """Raises `KeyError` for rules that this release does not know."""
    return replace(FORMATS[rules], move_cap=move_cap)
