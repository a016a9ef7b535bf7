"""Who gives the odds: a peak's own network for a Summit, and the grandmaster's for any other game.
Each loads Numba only once it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.game.minds import engine
from duels.game.minds.weights import CHANCE, ONE
from duels.game.rules.board import Board, Direction, slide
from duels.game.rules.formats import BoardStatus, Format

DIRECTIONS = list(Direction)
BEYOND = 32768  # With this on the board, the network so seldom goes further that it cannot judge.
LAST_TILE = 131072  # No 4×4 board can hold a larger one.

Chances = dict[Direction, float]


class Scan(NamedTuple):
    """By board and direction, with NaN where nothing would move."""

    chances: NDArray[np.float64]
    values: NDArray[np.float64]  # In blunders: a move this far below the best earns no accuracy.


class Forecast(NamedTuple):
    chance: float
    worth: int
    points: int


@dataclass(frozen=True)
class Summit:
    format: Format

    assumes = "expert"  # The level that plays on, in every chance: the network with no search.
    BLUNDER = 0.05  # Of a summit's worth, which counts speed too.

    def goal(self, board: Board) -> int:
        assert self.format.goal
        return self.format.goal

    def chances(self, board: Board) -> Chances:
        from duels.game.minds import network

        found = network.evaluate_moves(board.cells, self.goal(board), 1, CHANCE)
        return {direction: round(chance / ONE, 3) for direction, chance in found.items()}

    def curve(self, boards: Sequence[Board]) -> list[float]:
        """By the move that `assumes` would make. The highest of a board's `chances` would flatter
        it, since an estimate that errs upwards is the likeliest to lead."""
        return [
            self.chances(board)[engine.choose(board, self.assumes, self.format.rules)]
            if self.format.status_of(board) == BoardStatus.PLAYING
            else float(self.format.is_at_goal(board))
            for board in boards
        ]

    def scan(self, boards: Sequence[Board]) -> Scan:
        values = [engine.evaluate(board, "master", self.format.rules) for board in boards]
        chances = [self.chances(board) for board in boards]
        return Scan(_table(chances), _table(values) / (self.BLUNDER * ONE))


@dataclass(frozen=True)
class Ordinary:
    """Its goal is the next doubling of the largest tile, with no cap on moves."""

    assumes = "network"
    BLUNDER = 0.2  # Of a worth's logit, so that a habit counts even while the board is safe.

    def goal(self, board: Board) -> int:
        return 2 * max(board.cells)

    def forecasts(self, board: Board) -> dict[Direction, Forecast]:
        """By the grandmaster's full search, the best move first."""
        from duels.game.minds.grandmaster import forecast, search

        chances, points, worths = forecast.of([board.cells], search.DEEPEST)[:, 0].tolist()
        found = {
            move: Forecast(self._chance(board, move, chance), worth, more)
            for move, chance, worth, more in zip(DIRECTIONS, chances, worths, points, strict=True)
            if worth >= 0
        }
        return dict(sorted(found.items(), key=lambda each: each[1], reverse=True))

    def _chance(self, board: Board, move: Direction, said: int) -> float:
        """The search sees the very largest tiles as smaller ones, and so cannot tell these two."""
        if self.goal(board) in slide(board.cells, move).cells:
            return 1.0
        return 0.0 if LAST_TILE in board.cells else round(said / ONE, 3)

    def chances(self, board: Board) -> Chances:
        return {move: each.chance for move, each in self.forecasts(board).items()}

    def curve(self, boards: Sequence[Board]) -> list[float]:
        return curve_of(self.scan(boards))

    def scan(self, boards: Sequence[Board]) -> Scan:
        """One spawn deep, which is quick enough for a whole game."""
        from duels.game.minds.grandmaster import forecast

        found = forecast.of([board.cells for board in boards], 1)
        chances, _, worths = np.where(found < 0, np.nan, found / ONE)
        worths = worths.clip(0.001, 0.999)
        return Scan(chances.round(3), np.log(worths / (1 - worths)) / self.BLUNDER)


Judge = Summit | Ordinary


def judge_of(format_: Format) -> Judge:
    return Summit(format_) if format_.goal else Ordinary()


def curve_of(scan: Scan) -> list[float]:
    curve: list[float] = np.nan_to_num(scan.chances).max(axis=1).tolist()
    return curve


def _table(rows: list[dict[Direction, float]]) -> NDArray[np.float64]:
    return np.array([[row.get(move, np.nan) for move in DIRECTIONS] for row in rows]).reshape(-1, 4)
