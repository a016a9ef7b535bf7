"""Programs that stand in for people on a guided climb. None asks for a hint."""

from collections.abc import Container
from random import Random

from benchmarks import casual
from duels.game.minds.features import CORNERS
from duels.game.rules.board import Board, Cells, Direction, legal_moves, merges, slide
from duels.game.study import guide, method, reasons

RANDOM_MOVES = 0.15
STOPS_TO_LEARN, LAPSES = 2, 0.03
TAUGHT = (method.CORNER, method.EDGE)


class Guided:
    """The casual player. Each time that the guide stops it, it chooses again among the rest."""

    def __init__(self, goal: int) -> None:
        self.goal = goal
        self.reasons: list[str] = []
        self.first_pull_was_stopped: bool | None = None

    def choose(self, board: Board, stopped: Container[Direction] = ()) -> Direction:
        return casual.choose(board, stopped)

    def __call__(self, board: Board) -> Direction:
        stops, stopped = guide.advice(board.cells, self.goal)["stops"], list[Direction]()
        while True:
            way = self.choose(board, stopped)
            if self.first_pull_was_stopped is None and self._is_needless_pull(board.cells, way):
                self.first_pull_was_stopped = way in stops
            if way not in stops:
                return way
            stopped.append(way)
            self.reasons.append(stops[way]["reason"]["code"])

    def _is_needless_pull(self, cells: Cells, way: Direction) -> bool:
        """Any other move that leaves the largest tile in its corner makes it needless, however
        poor that move is. So this owes nothing to the guide's own idea of what is needed."""
        corner, after = cells.index(max(cells)), slide(cells, way).cells
        holding = [
            each for each in legal_moves(cells) if slide(cells, each).cells[corner] >= max(cells)
        ]
        return corner in CORNERS and bool(holding) and way not in holding and self.goal not in after


class Raw(Guided):
    """Has never played: it takes the largest merge in sight, and now and then any move at all."""

    def choose(self, board: Board, stopped: Container[Direction] = ()) -> Direction:
        ways = [way for way in legal_moves(board.cells) if way not in stopped]
        dice = Random(f"{board}:{ways}")
        ways = self.considers(board.cells, ways, dice)
        dice.shuffle(ways)
        if dice.random() < RANDOM_MOVES:
            return ways[0]
        return max(ways, key=lambda way: max(merges(board.cells, way).values(), default=0))

    def considers(self, cells: Cells, ways: list[Direction], dice: Random) -> list[Direction]:
        return ways


class Learner(Raw):
    """Once two stops have named the corner or its edge, it keeps them on all but a few moves."""

    def considers(self, cells: Cells, ways: list[Direction], dice: Random) -> list[Direction]:
        heard = sum(reasons.WORDS[code].advice in TAUGHT for code in self.reasons)
        if heard < STOPS_TO_LEARN or dice.random() < LAPSES:
            return ways
        for keeps in (method.keeps_corner, method.keeps_edge):
            ways = [way for way in ways if keeps(cells, slide(cells, way).cells)] or ways
        return ways
