"""Who won an ended duel, and by which rule, as a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Status


class End(NamedTuple):
    name: str  # As the sentence calls them, in its middle: "you", "the engine", "Ada".
    ending: str  # A board's status, or how its player left.
    moves: int
    score: int

    @property
    def is_summit(self) -> bool:
        return self.ending == BoardStatus.SUMMIT

    @property
    def opening(self) -> str:
        """The name, to begin a sentence with. A player's own is left as they spell it."""
        is_phrase = self.name == "you" or self.name.startswith(("your ", "the ", "a "))
        return self.name[0].upper() + self.name[1:] if is_phrase else self.name


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def feat(ending: str, moves: int, score: int, goal: int | None) -> str:
    """What one board did."""
    if ending == BoardStatus.SUMMIT:
        return f"{goal} in {counted(moves, 'move')}"
    return f"{counted(score, 'point')} in {counted(moves, 'move')}"


def sentence(
    ends: Sequence[End], goal: int | None, winner: int | None, *, is_forfeit: bool = False
) -> str:
    """With `is_forfeit`, somebody's leaving settled it, and not the boards."""
    if len(ends) == 1:
        return f"{ends[0].opening} made {feat(*ends[0][1:], goal)}."
    if winner is None:
        return "No result." if is_forfeit else _draw(ends[0], goal)
    won, lost = ends[winner], ends[1 - winner]
    if is_forfeit:
        how = "resigned" if lost.ending == Status.RESIGNED else "did not move in time"
        return f"{won.opening} won: {lost.name} {how}."
    scores = f"{won.score:,} to {lost.score:,}"
    if not won.is_summit:
        return f"{won.opening} won on points, {scores}{f': nobody made {goal}' if goal else ''}."
    summit = feat(*won[1:], goal)
    if not lost.is_summit:
        return f"{won.opening} won with {summit}: {lost.name} did not get there."
    if won.moves < lost.moves:
        margin = counted(lost.moves - won.moves, "move")
        return f"{won.opening} won by {margin}: {summit}, against {lost.moves}."
    return f"{won.opening} won on points, {scores}: both made {summit}."


def _draw(either: End, goal: int | None) -> str:
    if either.is_summit:
        return f"A draw: both made {feat(*either[1:], goal)}, with the same score."
    return f"A draw, at {counted(either.score, 'point')} each."
