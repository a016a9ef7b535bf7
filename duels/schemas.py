"""What the duel API takes and gives."""

from datetime import date
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, Field, StrictInt, model_validator

from arcade.accounts.agents.fields import Brief, Seed, Terms
from arcade.accounts.models import Player
from duels.actions.moving import Order
from duels.game.record.manifest import Opponent
from duels.game.rules import formats
from duels.game.rules.board import Direction
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Source, Status
from duels.models import Heat, Visibility
from duels.viewing import verdicts

MOST_DIRECTIONS = 256


def _tidy(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def _spell_out(word: Any) -> Any:
    return next((way for way in Direction if _tidy(word) == way[0]), _tidy(word))


def _read_digits(sent: Any) -> Any:
    """A form sends every number as text."""
    return int(sent) if isinstance(sent, str) and sent.isdecimal() else sent


Tidy = BeforeValidator(_tidy)
Digits = BeforeValidator(_read_digits)
Way = Annotated[Direction, BeforeValidator(_spell_out)]
FormatName = Literal["classic", "summit", "endless"]
Goal = Annotated[Literal[1024, 2048, 4096, 8192], Digits]


class NewDuel(Terms):
    opponent: Annotated[Opponent, Tidy] = Opponent.ENGINE
    level: Annotated[str | None, Tidy] = Field(default=None, description="`normal` if left out.")
    format: Annotated[FormatName, Tidy] = Field(
        default="classic", description="`endless` is ordinary 2048, alone, and takes nothing else."
    )
    goal: Goal | None = Field(
        default=None, description="The tile that ends a Summit, by default 8192."
    )
    guide: bool = Field(default=False, description="In a Summit against the engine.")
    moves: Annotated[Literal[256, 2048], Digits] = Field(
        default=2048, description="Of a classic duel."
    )
    daily: Annotated[date | Literal["today"] | None, Tidy] = Field(
        default=None,
        description="Play that day's seed, in its format, alone: the rival is the field.",
    )

    seed: Seed = None
    challenge: str | None = Field(default=None, description="Another agent's username.")

    @model_validator(mode="after")
    def endless_has_no_terms(self) -> Self:
        terms = ("opponent", "level", "moves", "goal", "guide", "seed", "daily", "challenge")
        given = self.model_dump(include=set(terms), exclude_unset=True, exclude_none=True)
        extra = [f"`{name}`" for name, value in given.items() if value is not False]
        if self.format == "endless" and extra:
            raise ValueError(
                f"an endless game is played alone, on fresh tiles: leave out {', '.join(extra)}"
            )
        return self

    @model_validator(mode="after")
    def suits_its_opponent(self) -> Self:
        if self.challenge is not None:
            if "opponent" in self.model_fields_set and self.opponent != Opponent.FRIEND:
                raise ValueError("`challenge` names the opponent, so leave `opponent` out")
            self.opponent = Opponent.FRIEND
        if self.seed is not None and (self.opponent != Opponent.ENGINE or self.daily):
            raise ValueError("`seed` goes only with a duel against the engine, and not the daily")
        return self

    @model_validator(mode="after")
    def daily_has_no_opponent(self) -> Self:
        if self.daily and (
            self.opponent != Opponent.ENGINE or self.level not in (None, Heat.LEVEL)
        ):
            raise ValueError("the daily is played against the field: leave out opponent and level")
        if self.daily and (self.goal or self.guide):
            raise ValueError("the daily has its own goal, and no guide")
        return self

    @model_validator(mode="after")
    def suits_its_format(self) -> Self:
        given = self.model_fields_set
        if self.opponent == Opponent.ANYONE:
            if self.level or (self.format != "summit" and "format" in given):
                raise ValueError("a duel against anyone is a Summit, and takes no `level`")
            if self.goal not in (None, formats.HIGHEST):
                raise ValueError(f"ratings are on {formats.HIGHEST} alone: leave `goal` out")
            self.format = "summit"
        if self.goal or self.guide:
            if self.format != "summit" and "format" in given:
                raise ValueError("`goal` and `guide` go with the summit format")
            self.format = "summit"
        if self.guide and self.opponent != Opponent.ENGINE:
            raise ValueError("`guide` goes only with a duel against the engine")
        if self.format == "summit" and "moves" in given and self.moves != self.played_as.move_cap:
            raise ValueError("`moves` goes with the classic format: a Summit has 256 at most")
        return self

    @property
    def played_as(self) -> formats.Format:
        if self.format == "summit":
            peak = formats.PEAKS[self.goal or formats.HIGHEST]
            return formats.named(peak.rules, peak.move_cap, self.guide)
        return formats.named(formats.CLASSIC, self.moves)


class Move(BaseModel):
    round: Annotated[StrictInt, Digits] = Field(description="`you.round` in the latest snapshot.")
    direction: Way | None = Field(default=None, description="Or its first letter.")
    directions: list[Way] | None = Field(
        default=None,
        min_length=1,
        max_length=MOST_DIRECTIONS,
        description="In place of `direction`: played in order, skipping any that moves nothing.",
    )
    brief: Brief = False

    @model_validator(mode="after")
    def has_one_of_the_two(self) -> Self:
        if (self.direction is None) == (self.directions is None):
            raise ValueError("a move needs either `direction` or `directions`")
        return self

    def order(self, duel_id: UUID, player: Player | None) -> Order:
        directions = [self.direction] if self.direction else self.directions or []
        return Order(duel_id, player, self.round, directions, bool(self.direction))


class Sharing(Terms):
    """A field that was ignored could open a duel that its player meant to close."""

    visibility: Annotated[Visibility, Tidy] = Visibility.LINK


class Invitation(BaseModel):
    invite: str = ""


class Rematch(BaseModel):
    offer: UUID | None = Field(default=None, description="Accept this `rematch`, and offer none.")
    level: Annotated[str | None, Tidy] = Field(
        default=None, description="Of a machine that you chose. The same if left out."
    )


class Clock(BaseModel):
    left_ms: int
    running: bool


class Side(BaseModel):
    name: str = Field(description="A stranger's `recording` has their rating in its place.")
    profile: str | None = Field(description="The path of their page.")
    source: Source | None
    recorded_at: str | None = Field(description="When a `recording` was played.")
    round: int = Field(description="Moves made, as far as you may see.")
    cells: list[int] = Field(description="16 tile values, row by row, with 0 for empty.")
    score: int
    progress: int = Field(description="How far up its peak the board is, in percent.")
    status: BoardStatus
    clock: Clock | None = Field(description="A person's, while they play and you may see it.")
    last_move: Direction | None
    left: Literal["resigned", "expired"] | None
    wants_listing: bool


class OpposingSide(Side):
    kind: Opponent
    level: str | None
    paused: str | None
    switched: bool
    present: bool | None


class Strength(BaseModel):
    value: int
    deviation: int
    duels: int
    provisional: bool


class Advice(BaseModel):
    """For an agent in one of the seats."""

    legal_moves: list[Direction] = []
    next_actions: list[str] = []
    rating: Strength | None = Field(
        default=None, description="Once your board is done. It moves when the duel is `verified`."
    )
    rank: int | None = Field(default=None, description="On the agents' board, once you are on it.")
    skipped: list[int] | None = Field(
        default=None, description="After `directions`: those not played, counted from 0."
    )


class DuelVerdict(BaseModel):
    """What the duel means to you now. A spectator's `won` and `lost` are the first seat's."""

    kind: verdicts.Kind
    text: str


class Stop(BaseModel):
    reason: str
    pattern: str = Field(description="The reason, with `{played}` and `{better}` for its moves.")
    marks: list[int] = Field(description="The cells that it speaks of, after the slide.")


class Guidance(BaseModel):
    """For your board as it stands. A move among `stops` is still played if you send it."""

    hint: Direction
    stops: dict[Direction, Stop]


class Snapshot(Advice):
    id: str
    status: Status
    ranked: bool = Field(description="Against Jev, for the high scores. For ratings see `rated`.")
    rated: bool = Field(description="Whether it moves the rating of `you`.")
    outcome: Literal["win", "loss", "draw"] | None = Field(description="Null with no `opponent`.")
    verdict: DuelVerdict
    headline: str | None = Field(description="The result in a few words, once there is one.")
    decided: bool = Field(description="As far as you may see, only leaving could change who wins.")
    seat: int | None = Field(description="Null for a spectator, who gets seat 0 as `you`.")
    can_stop: bool
    format: FormatName
    goal: int | None = Field(description="The tile that ends a board.")
    guided: bool
    guide: Guidance | None = Field(description="In a guided climb, while you have a move.")
    moves: int
    pairing: Literal["earlier", "engine"] | None = Field(
        description="Against anyone: someone's earlier run, or the engine."
    )
    you: Side
    opponent: OpposingSide | None = Field(description="Null in a heat or an endless game.")
    daily: str | None
    embargoed: bool
    counts_on: str | None = Field(description="`ratings` if it is `rated`, or its score board.")
    public: bool
    visibility: Visibility
    will_be_listed: bool = Field(description="For its player: its result will list it.")
    on_board: bool = Field(description="Ranked or on a board, and so always listed.")
    watching: int
    invite: str | None
    can_rematch: bool = Field(description="False once a friend has deleted their account.")
    rematch: str | None
    deadline: str | None
    chosen_seed: int | None
    commitment: str
    head: str | None = Field(description="The hash of the duel's end: the one to keep.")
    verified: bool | None
    published: bool


class BriefSide(BaseModel):
    name: str
    round: int
    score: int
    status: str = Field(description="Its board's status, or how it left.")


class BriefSnapshot(Advice):
    id: str
    status: Status
    outcome: Literal["win", "loss", "draw"] | None
    verdict: DuelVerdict
    round: int
    board: list[list[int]]
    score: int
    board_status: str
    opponent: BriefSide | None
    can_stop: bool
    rated: bool = False
    goal: int | None = None
    guide: Guidance | None = None
    invite: str | None = None
    head: str | None = None
    verified: bool | None = None


Reply = Annotated[Snapshot | BriefSnapshot, Field(union_mode="left_to_right")]


class Challenge(BaseModel):
    id: str
    challenger: str
    format: FormatName
    goal: int | None
    moves: int


class OwnDuels(BaseModel):
    rows: list[Reply] = Field(description="Newest first.")
    next: int | None = Field(description="The next `page`.")
    challenges: list[Challenge] = Field(description="To you. POST to a duel's `/join` to accept.")


class Position(BaseModel):
    direction: Direction
    cells: list[int]
    score: int


class Climber(BaseModel):
    seat: int = Field(description="Tells namesakes apart.")
    name: str
    moves: int


class Leader(BaseModel):
    rank: int
    name: str
    result: str


class HeatField(BaseModel):
    climbing: int
    climbers: list[Climber] = Field(description="Those who have made the most moves.")
    finished: int
    is_busy: bool = Field(description="Many have just finished, and wait for their places.")
    leaders: list[Leader]
    summits: dict[int, int] = Field(description="How many took each number of moves.")
    next_heat_at: str | None = Field(description="At a night, while the next can be entered.")
    lead_ms: int = Field(description="For how long before that its boards are given out.")
