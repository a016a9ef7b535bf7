"""The daily's board and a server's season, as JSON."""

from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from arcade.accounts.callers import caller_of
from arcade.base.ranking import PAGE_SIZE, ranked_page
from arcade.discord.models import Server
from duels.heats.models import Finish
from duels.models import today
from leaderboards.seasons import table

router = Router()


class DailyRow(BaseModel):
    rank: int
    name: str
    ending: str
    moves: int
    score: int


class SeasonRow(BaseModel):
    rank: int
    name: str
    points: int


class DailyPage(BaseModel):
    rows: list[DailyRow]
    next: int | None = Field(description="The next `page`.")


class SeasonPage(BaseModel):
    rows: list[SeasonRow]
    next: int | None = Field(description="The next `page`.")


@router.get("/daily", response=DailyPage)
def read_daily(
    request: HttpRequest, day: date | None = None, page: int = Query(1, ge=1)
) -> DailyPage:
    """A day's, or else today's."""
    finishes = Finish.objects.filter(heat__day=day or today()).standing().select_related("player")
    shown, ranked = ranked_page(finishes, page, "merit")
    rows = [
        DailyRow(rank=rank, name=each.name, ending=each.ending, moves=each.moves, score=each.score)
        for rank, each in ranked
    ]
    return DailyPage(rows=rows, next=page + 1 if shown.has_next() else None)


@router.get("/season", response=SeasonPage)
def read_season(
    request: HttpRequest, server: str, day: date | None = None, page: int = Query(1, ge=1)
) -> SeasonPage:
    """Of the month that has that day, or else this one. For the server's members."""
    lines = table.table(Server.objects.open_to(caller_of(request), server), day or today())
    shown = Paginator(lines, PAGE_SIZE).get_page(page)
    rows = [
        SeasonRow(rank=line.rank, name=line.player.name, points=line.points)
        for line in table.with_players(shown)
    ]
    return SeasonPage(rows=rows, next=page + 1 if shown.has_next() else None)
