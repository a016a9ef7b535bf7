from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel

from arcade.accounts.callers import caller_of
from duels.game.rules.formats import FULL_LENGTH
from duels.models import Ladder
from leaderboards import reading
from leaderboards.choices import Choice

router = Router()


class BoardRow(BaseModel):
    rank: int
    name: str
    score: int
    duel: UUID
    top_tile: int
    outcome: str
    date: datetime

    @classmethod
    def of(cls, row: reading.Row) -> "BoardRow":
        return cls(
            rank=row.rank,
            name=row.player.name,
            score=row.result.score,
            duel=row.result.duel_id,
            top_tile=row.result.top_tile,
            outcome=row.result.outcome,
            date=row.result.achieved_at,
        )


class BoardPage(BaseModel):
    level: str | None
    players: int
    rows: list[BoardRow]
    you: BoardRow | None
    next: str | None


@router.get("/world", response=BoardPage)
def world(request: HttpRequest, choice: Query[Choice]) -> BoardPage:
    return read(request, "world", choice)


@router.get("/{kind}/{discord_id}", response=BoardPage)
def community(
    request: HttpRequest,
    kind: Literal["server", "channel"],
    discord_id: Annotated[str, Path(pattern=r"^[0-9]{1,20}$")],
    choice: Query[Choice],
) -> BoardPage:
    return read(request, f"{kind}/{discord_id}", choice)


def read(request: HttpRequest, scope: str, choice: Choice) -> BoardPage:
    viewer = caller_of(request)
    reading.check_scope(scope, viewer, reading.scopes_open_to(viewer))
    choice.moves = choice.moves or FULL_LENGTH  # A reply does not say which length it is of.
    partition = choice.resolve(Ladder.RANKED, scope)
    page = reading.read_page(partition, scope, choice.period, viewer=viewer, start=choice.start)
    return BoardPage(
        level=choice.level,
        players=page.players,
        rows=[BoardRow.of(row) for row in page.rows],
        you=BoardRow.of(page.own) if page.own else None,
        next=None if page.later is None else str(page.later),  # Too large for a JavaScript number.
    )
