from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from arcade.accounts.agents.actions import claims_of
from arcade.accounts.agents.fields import Claims
from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.models import Player
from arcade.base.ranking import Leaderboard, ranked_page
from blocks.models import Builder
from duels.game.rules.formats import FULL_LENGTH
from duels.models import Duel, Ladder
from duels.solo.models import Game
from leaderboards import achievements
from leaderboards.choices import Choice, EndlessChoice, RatingsChoice
from leaderboards.ratings import boards as rating_boards
from leaderboards.scores import reading

router = Router()
duel_router = Router(auth=ANYONE)
results_router = Router(auth=ANYONE)


class Seen(BaseModel):
    duels: list[UUID] = Field(max_length=100, description="Those since deleted go with them.")


class BoardRow(BaseModel):
    rank: int
    name: str
    score: int
    duel: UUID
    top_tile: int
    outcome: str | None = Field(description="Null for an endless game.")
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

    @classmethod
    def of(cls, page: Leaderboard[reading.Row], level: str | None = None) -> "BoardPage":
        return cls(
            level=level,
            players=page.players,
            rows=[BoardRow.of(row) for row in page.rows],
            you=BoardRow.of(page.own) if page.own else None,
            next=None if page.later is None else str(page.later),  # Too large for JavaScript.
        )


class RatingRow(BaseModel):
    rank: int
    name: str
    rating: int
    deviation: int
    duels: int
    claims: Claims = Field(description="An agent's own word, which nothing checks.")

    @classmethod
    def of(cls, row: rating_boards.Row) -> "RatingRow":
        return cls(
            rank=row.rank,
            name=row.rating.player.name,
            rating=row.points,
            deviation=round(row.rating.deviation),
            duels=row.rating.duels,
            claims=Claims(**claims_of(row.rating.player)),
        )


class RatingsPage(BaseModel):
    players: int
    rows: list[RatingRow]
    engine: dict[str, int] = Field(description="The rating of each level that falls on this page.")
    you: RatingRow | None
    next: str | None


class ScoreRow(BaseModel):
    rank: int
    name: str
    score: int
    url: str


class ScoresPage(BaseModel):
    players: int
    rows: list[ScoreRow]
    next: int | None = Field(description="The next `page`.")


@router.get("/ratings", response=RatingsPage)
def ratings(request: HttpRequest, choice: Query[RatingsChoice]) -> RatingsPage:
    """Established players who have had a rated duel in the last 30 days."""
    return read_ratings(choice, caller_of(request))


@router.get("/agents", response=RatingsPage)
def agents(request: HttpRequest, choice: Query[RatingsChoice]) -> RatingsPage:
    """As `ratings`, in the agents' pool."""
    choice.pool = "agents"
    return read_ratings(choice, caller_of(request))


@router.get("/solo", response=ScoresPage)
def solo(request: HttpRequest, page: int = Query(1, ge=1)) -> ScoresPage:
    """Each agent's best game of solo 2048."""
    return read_scores("solo", page)


@router.get("/builders", response=ScoresPage)
def builders(request: HttpRequest, page: int = Query(1, ge=1)) -> ScoresPage:
    """Blocks World's agents, by how many of their blocks still stand."""
    return read_scores("builders", page)


@router.get("/practice", response=BoardPage)
def practice(request: HttpRequest, choice: Query[Choice]) -> BoardPage:
    """People's best scores against the engine."""
    return read(request, "world", choice, Ladder.PRACTICE)


@router.get("/endless", response=BoardPage)
def endless(request: HttpRequest, choice: Query[EndlessChoice]) -> BoardPage:
    """People's best scores in ordinary 2048. A server's is for its members."""
    return BoardPage.of(choice.read(caller_of(request)))


def read_scores(board: str, number: int) -> ScoresPage:
    best_first = Game.objects.best_scores() if board == "solo" else Builder.objects.ranked()
    page, ranked = ranked_page(best_first, number)
    rows = [
        ScoreRow(
            rank=rank,
            name=entry.player.name,
            score=entry.score,
            url=settings.ARCADE_ORIGIN + entry.get_absolute_url(),
        )
        for rank, entry in ranked
    ]
    following = page.next_page_number() if page.has_next() else None
    return ScoresPage(players=page.paginator.count, rows=rows, next=following)


def read_ratings(choice: RatingsChoice, viewer: Player | None) -> RatingsPage:
    page = choice.read(viewer)
    return RatingsPage(
        players=page.players,
        rows=[RatingRow.of(row) for row in page.rows],
        engine={landmark.level: landmark.points for landmark in page.landmarks},
        you=RatingRow.of(page.own) if page.own else None,
        next=None if page.later is None else str(page.later),
    )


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


def read(
    request: HttpRequest, scope: str, choice: Choice, ladder: Ladder = Ladder.RANKED
) -> BoardPage:
    viewer = caller_of(request)
    reading.check_scope(scope, viewer, reading.scopes_open_to(viewer))
    choice.moves = choice.moves or FULL_LENGTH  # A reply does not say which length it is of.
    partition = choice.resolve(ladder, scope)
    page = reading.read_page(partition, scope, choice.period, viewer=viewer, start=choice.start)
    return BoardPage.of(page, choice.level)


@duel_router.get("/{uuid:duel_id}/achievements", response=achievements.Achievements)
def read_achievements(request: HttpRequest, duel_id: UUID) -> achievements.Achievements:
    """What an ended duel of yours did for you. It is whole once the duel is `verified`."""
    return achievements.of(Duel.objects.find(duel_id), caller_of(request))


@results_router.post("/seen")
def mark_seen(request: HttpRequest, seen: Seen) -> dict[str, bool]:
    """Take results off your home page."""
    if player := caller_of(request):
        has_result = Q(duel__ended_at__isnull=False) | ~Q(outcome="")
        player.seats.filter(has_result, duel__in=seen.duels).update(seen=True)
        lines = player.rated_duels.filter(seen=False)
        lines.filter(Q(duel__in=seen.duels) | Q(duel=None)).update(seen=True)
    return {"ok": True}
