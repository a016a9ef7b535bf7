"""Who gives the odds: a peak's own network for a Summit, and the grandmaster's for any other game.
Each loads Numba only once it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.minds.features import largest_in_corner
from duels.game.minds.weights import CHANCE, ONE
from duels.game.rules.board import Board, Direction, slide
from duels.game.rules.formats import BoardStatus, Format
from duels.game.study import guide

DIRECTIONS = list(Direction)
SMALLEST_COST = 0.05  # Of a chance, that makes a move a mistake.
BEYOND = 32768  # The network hardly ever doubles this tile, so it cannot judge a board with it.

Chances = dict[Direction, float]
Figures = NDArray[np.float64]


class Scan(NamedTuple):
    """By board and direction, with NaN where nothing would move."""

    chances: Figures
    values: Figures  # What the engine chooses by.

    def first(self, count: int) -> "Scan":
        return Scan(self.chances[:count], self.values[:count])


class Forecast(NamedTuple):
    chance: float
    worth: int
    points: int


@dataclass(frozen=True)
class Summit:
    format: Format

    assumes = "expert"  # The level that plays on, in every chance: the network with no search.
    BLUNDER = 0.05 * ONE  # Of a summit's worth. A move that gives up this much earns no accuracy.
    CLOSE_CALL = 0.01 * ONE  # With two moves this close to the best, the choice is a real one.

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
        return Scan(_table(chances), _table(values))

    def marks(self, losses: Figures, gaps: Figures) -> Json:
        """By `master`'s values, which count speed too."""
        agreed = (losses == 0)[(gaps[:, 1] > 0) & (gaps[:, 1] < self.CLOSE_CALL)]
        kept = (1 - losses / self.BLUNDER).clip(min=0)
        accuracy = round(100 * float(kept.mean()), 1) if len(kept) else None
        return {"accuracy": accuracy, "close_calls": len(agreed), "agreed": int(agreed.sum())}

    def best(self, board: Board, found: Chances) -> Direction:
        """The safest move that the guide allows, so that a hint is never called a mistake."""
        stops = guide.advice(board.cells, self.goal(board))["stops"]
        return max((move for move in found if move not in stops), key=found.__getitem__)

    def is_costly(self, board: Board, found: Chances, move: Direction) -> bool:
        return round(found[self.best(board, found)] - found[move], 3) >= SMALLEST_COST


@dataclass(frozen=True)
class Ordinary:
    """Its goal is the next doubling of the largest tile, with no cap on moves."""

    assumes = "network"
    LEAST_STAKE = 0.005  # Of a worth. On a safe board, the network's likings are mostly noise.
    LEAST_TOTAL_STAKE = 0.5  # For an accuracy. A game seldom has it before its board gets crowded.
    # Far from a very large tile the whole chance is small, so a share of it counts as a cost too.
    SMALLEST_SHARE, SMALLEST_OF_A_SHARE = 0.2, 0.01
    # The engine gets over a smaller tile that leaves its corner. A person seldom does.
    SMALLEST_CORNER = 256

    def goal(self, board: Board) -> int:
        return 2 * max(board.cells)

    def forecasts(self, board: Board) -> dict[Direction, Forecast]:
        """By the grandmaster's full search, the best move first."""
        from duels.game.minds.grandmaster import forecast, search

        depth = search.full_depth(board.cells)
        chances, points, worths = forecast.of([board.cells], [depth])[:, 0].tolist()
        found = {
            move: Forecast(round(chance / ONE, 3), worth, more)
            for move, chance, worth, more in zip(DIRECTIONS, chances, worths, points, strict=True)
            if worth >= 0
        }
        return dict(sorted(found.items(), key=lambda each: each[1], reverse=True))

    def chances(self, board: Board) -> Chances:
        return {move: each.chance for move, each in self.forecasts(board).items()}

    def curve(self, boards: Sequence[Board]) -> list[float]:
        return curve_of(self.scan(boards))

    def scan(self, boards: Sequence[Board]) -> Scan:
        """Quick enough for a whole game: it looks far only on a crowded board, where that tells."""
        from duels.game.minds.grandmaster import forecast, search

        depths = [search.SCAN_DEPTHS[board.cells.count(0)] for board in boards]
        found = forecast.of([board.cells for board in boards], depths)
        chances, _, worths = np.where(found < 0, np.nan, found / ONE)
        return Scan(chances.round(3), worths)

    def marks(self, losses: Figures, gaps: Figures) -> Json:
        """Of all that the worst moves would have thrown away, the share that the player kept."""
        stakes = np.nan_to_num(gaps).max(axis=1)
        if stakes.sum() < self.LEAST_TOTAL_STAKE:
            return {"accuracy": None}
        lost = float(losses.sum() / stakes.clip(min=self.LEAST_STAKE).sum())
        return {"accuracy": round(100 * (1 - lost), 1)}

    def best(self, board: Board, found: Chances) -> Direction:
        return max(found, key=found.__getitem__)

    def is_costly(self, board: Board, found: Chances, move: Direction) -> bool:
        better = self.best(board, found)
        least = max(self.SMALLEST_SHARE * found[better], self.SMALLEST_OF_A_SHARE)
        if round(found[better] - found[move], 3) >= min(least, SMALLEST_COST):
            return True
        return self.leaves_corner(board, move) and not self.leaves_corner(board, better)

    def leaves_corner(self, board: Board, move: Direction) -> bool:
        is_in_place = max(board.cells) >= self.SMALLEST_CORNER and largest_in_corner(board.cells)
        return is_in_place and not largest_in_corner(slide(board.cells, move).cells)


Judge = Summit | Ordinary


def judge_of(format_: Format) -> Judge:
    return Summit(format_) if format_.goal else Ordinary()


def curve_of(scan: Scan) -> list[float]:
    curve: list[float] = np.nan_to_num(scan.chances).max(axis=1).tolist()
    return curve


def _table(rows: list[dict[Direction, float]]) -> Figures:
    return np.array([[row.get(move, np.nan) for move in DIRECTIONS] for row in rows]).reshape(-1, 4)
