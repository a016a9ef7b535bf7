from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from arcade.accounts.callers import ANYONE, caller_of
from arcade.base.limits import client_address
from arcade.base.types import Json
from duels.analysis import asking
from duels.game.rules.board import Direction

router = Router(auth=ANYONE)


class WhichPosition(BaseModel):
    board: str = Field(
        description="16 characters, row by row. `0` is an empty cell, `1` to `9` are the tiles "
        "2 to 512, and `a` to `h` are 1024 to 131072."
    )


class AnalysedMove(BaseModel):
    chance: float | None = Field(description="Of making `goal` if the engine plays on, 0 to 1.")
    points: int | None = Field(description="The further points to expect, if it does.")
    cells: list[int] = Field(description="After the slide, and before the new tile.")
    gain: int
    reason: str | None = Field(description="Why this move is worse than the best.")
    pattern: str | None = Field(None, description="The reason, with blanks for its moves' names.")
    marks: list[int] = Field(description="The places in `cells` that the reason speaks of.")


class Analysis(BaseModel):
    board: str
    best: Direction | None = Field(description="Null if no move is left.")
    goal: int = Field(description="Twice the largest tile.")
    is_beyond: bool = Field(description="The tiles are too large to judge, so figures are null.")
    moves: dict[Direction, AnalysedMove]


@router.get("", response=Analysis)
def analyse_position(request: HttpRequest, asked: Query[WhichPosition]) -> Json:
    """The engine's opinion of each legal move. It is 403, with the game's `url`, while you have a
    rated race, a daily or a heat under way, and for the position of your own counted game."""
    return asking.answer(asked.board, caller_of(request), client_address(request))
