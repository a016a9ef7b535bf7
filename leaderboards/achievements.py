"""What an ended duel means to one of its players: their best, rank and rating, and what next."""

from django.urls import reverse
from pydantic import BaseModel, Field

from arcade.accounts.models import Player
from arcade.base.languages import in_query, translated
from duels.errors import StillPlaying
from duels.game.record.manifest import levels_of
from duels.game.rules import stars
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Status
from duels.heats import daily_board
from duels.heats.models import Finish
from duels.learn import progress
from duels.learn.models import Ascent
from duels.models import Duel, DuelKind, Seat
from duels.viewing.field import place_of
from leaderboards.models import Pool, RatedDuel, Rating
from leaderboards.ratings import boards as rating_boards
from leaderboards.scores import reading, standings

FIRST_FAMOUS_TILE = 2048


class Best(BaseModel):
    value: int
    unit: str = Field(description="`moves` to a summit, or `points`.")
    is_new: bool


class Rank(BaseModel):
    rank: int
    players: int
    url: str


class RatingChange(BaseModel):
    value: int
    change: int
    provisional: bool


class NextLevel(BaseModel):
    opponent: str
    level: str
    format: str
    goal: int | None
    moves: int


class Climbed(BaseModel):
    progress: int = Field(description="How far up the peak your board came, in percent.")
    is_furthest: bool = Field(description="No earlier climb of yours came so far.")
    stars: list[str] = Field(description="The titles of those that this climb earns.")
    picture: str | None = Field(description="The path of one to share, after a first summit.")


class Achievements(BaseModel):
    best: Best | None = Field(description="In this format, as of this duel.")
    climb: Climbed | None = Field(description="Of a person's Summit.")
    rank: Rank | None = Field(description="Yours now, on the board that this duel counts for.")
    rating: RatingChange | None
    is_void: bool = Field(description="It was to be rated, but the site was down during it.")
    share_text: str | None = Field(description="Of a daily that counts. It spoils nothing.")
    next: NextLevel | None = Field(description="After a win: the terms of a harder duel.")


def of(duel: Duel, player: Player | None) -> Achievements:
    seat = duel.seating[duel.own_seat(player)]
    if not duel.is_over:
        raise StillPlaying
    assert player is not None
    line = RatedDuel.objects.filter(duel=duel, player=player).first()
    finish = Finish.objects.filter(duel=duel, heat__day__isnull=False).first()
    if finish:
        rank = _rank_in_daily(duel)
    else:
        rank = _rank_by_rating(player) if line else _rank_by_score(duel, player)
    return Achievements(
        best=_best(duel, seat),
        climb=_climbed(duel, seat),
        rank=rank,
        share_text=daily_board.share_text(finish) if finish else None,
        rating=_change(line) if line else None,
        is_void=duel.match.paired and duel.status == Status.FINISHED and not duel.is_rated,
        next=_next_level(duel) if seat.outcome == "win" else None,
    )


def _best(duel: Duel, seat: Seat) -> Best | None:
    alike = Seat.objects.filter(
        player=seat.player,
        duel__rules=duel.rules,
        duel__move_cap=duel.move_cap,
        duel__guided=duel.guided,
        duel__verified=True,
        duel__chosen_seed=None,
        duel__ended_at__lte=duel.ended_at,
    )
    unit, order = ("moves", "moves") if duel.format.goal else ("points", "-score")
    if duel.format.goal:
        alike = alike.filter(ending=BoardStatus.SUMMIT)
    elif duel.is_endless:  # Resigning keeps the score.
        alike = alike.filter(in_counted_game=True, moves__gt=0)
    else:
        alike = alike.exclude(ending__in=[Status.RESIGNED, Status.EXPIRED, BoardStatus.PLAYING])
    top = dict(alike.exclude(score=None).order_by(order).values_list("pk", order.lstrip("-"))[:2])
    if not top:
        return None
    best = next(iter(top.values()))
    is_new = [key for key in top if top[key] == best] == [seat.pk]
    return Best(value=best, unit=unit, is_new=is_new)


def _climbed(duel: Duel, seat: Seat) -> Climbed | None:
    goal, end = duel.format.goal, duel.match.seats[seat.number].board
    if not goal or not progress.counts(duel, seat):
        return None
    is_furthest = Ascent.objects.filter(player=seat.player, furthest_in=duel.id).exists()
    earned = stars.earned(duel.format, end)
    is_event = is_furthest and earned and goal >= FIRST_FAMOUS_TILE
    return Climbed(
        progress=duel.format.progress(end),
        is_furthest=is_furthest,
        stars=[translated(title) for title in stars.titles(goal)[:earned]],
        picture=reverse("summit-picture", args=[goal, end.round], query=in_query())
        if is_event
        else None,
    )


def _rank_by_score(duel: Duel, player: Player) -> Rank | None:
    if duel.is_endless and not Finish.objects.standing().filter(duel=duel).exists():
        return None
    result = standings.visible_results().filter(duel=duel, player=player).first()
    page = reading.read_page(result.partition if result else None, viewer=player, size=0)
    url = reverse("board-of-duel", args=[duel.id])
    return Rank(rank=page.own.rank, players=page.players, url=url) if page.own else None


def _rank_in_daily(duel: Duel) -> Rank | None:
    place, url = place_of(duel), reverse("daily", args=[duel.day], fragment="you")
    return Rank(rank=place.rank, players=place.players, url=url) if place else None


def _rank_by_rating(player: Player) -> Rank | None:
    pool = Pool.name_for(player)
    page = rating_boards.read_page(pool, viewer=player, size=0)
    url = reverse("ratings", query={"pool": pool}, fragment="you")
    return Rank(rank=page.own.rank, players=page.players, url=url) if page.own else None


def _change(line: RatedDuel) -> RatingChange:
    provisional = Rating.objects.of(line.player).is_provisional
    return RatingChange(value=round(line.value_after), change=line.change, provisional=provisional)


def _next_level(duel: Duel) -> NextLevel | None:
    if duel.kind != DuelKind.PICKED or not duel.opponent:
        return None
    if duel.level not in (levels := levels_of(duel.opponent, duel.rules))[:-1]:
        return None
    level = levels[levels.index(duel.level) + 1]
    return NextLevel(
        opponent=duel.opponent,
        level=level,
        format=duel.format.name,
        goal=duel.format.goal,
        moves=duel.move_cap,
    )
