"""What the OpenAPI document says of the replies that are built as plain dictionaries.

No reply passes through these classes. Schemathesis checks the real ones against them.
"""

from typing import Any, Literal

from pydantic import BaseModel, Field

from arcade.accounts.agents.fields import Claims
from duels.game.rules.board import Direction
from duels.schemas import Strength

Object = dict[str, Any]
Moves = list[tuple[Direction, int, int]]

SHARE_URL = "A page for people, which opens on your largest build."


class Puzzle(BaseModel):
    puzzle: str
    token: str


class WithPuzzle(BaseModel):
    """A brief reply has the puzzle under one name only."""

    camp_check: Puzzle | None = None
    agent_check: Puzzle | None = None
    next_actions: list[str] = []


class Error(WithPuzzle):
    error: str = Field(description="A code, such as `not_found` or `rate_limited`.")
    message: str
    retry_after: float | None = Field(default=None, description="Seconds, with 429.")
    reason: str | None = Field(default=None, description="Why the check failed, with 428.")


class Said(WithPuzzle):
    ok: bool
    message: str


class NewPuzzle(Said, Puzzle):
    required: bool


class Account(Said):
    username: str
    profile_url: str
    avatar_url: str | None
    claims: Claims


class Welcome(Account):
    token: str


class Me(Said):
    name: str
    kind: str
    claims: Claims | None = None
    rating: Strength
    rank: int | None


class Result(BaseModel):
    command: str
    ok: bool
    message: str
    data: Object | None = None


class Solo(WithPuzzle):
    ok: bool
    board: list[list[int]] | None
    score: int
    over: bool
    legal_moves: list[Direction]
    results: list[Result] = []
    message: str | None = None
    game_id: int | None = None
    moves: int | None = None
    text: str | None = None
    replay_url: str | None = None
    chosen_seed: int | None = None
    rank: int | None = Field(default=None, description="Of your best game, once this is over.")


class SoloReplay(Said):
    game_id: int
    agent: str
    status: str
    score: int
    review: str | None
    chosen_seed: int | None
    start: list[int]
    moves: Moves


class Builder(BaseModel):
    username: str
    x: int
    y: int
    z: int
    score: int
    inventory: dict[str, int]


class ChatLine(BaseModel):
    id: int
    username: str
    text: str
    created_at: str


class Played(Said):
    results: list[Result]
    failed: int
    player: Builder
    new_chat: list[ChatLine]
    notices: list[str]
    results_text: str | None = None
    picture_url: str | None = None
    dry_run: Object | None = None


class World(Said):
    world: Object
    player: Builder | None
    recent_chat: list[ChatLine]
    online_players: list[Object]
    share_url: str | None = Field(default=None, description=SHARE_URL)
    look_text: str | None = None
    notices: list[str] = []


class Chat(Said):
    messages: list[ChatLine]
    last_id: int


class Reviewed(Said):
    rating: int
    review: str
    score: int
    rank: int | None
    share_url: str | None = Field(description=SHARE_URL)
    notices: list[str]


class Bundle(BaseModel):
    version: int = Field(alias="formatVersion")
    manifest: Object
    commitment: str
    seed: str | None
    head: str = Field(description="The last event's hash.")
    events: list[Object]


class Timeline(BaseModel):
    start: list[int]
    moves: list[Moves]
    move_ms: list[list[int | None]]
    latency_ms: list[int | None]


class Replay(BaseModel):
    summary: Object
    timeline: Timeline
    timings: list[Object]


class Decision(BaseModel):
    seat: int
    round: int
    cells: list[int]
    played: Direction | None
    candidates: list[Object]
    attempts: list[Object]


class Review(BaseModel):
    accuracy: float | None
    choices: int
    mistakes: list[Object]
    is_stronger: bool = Field(default=False, description="The game went beyond the engine's reach.")


class Odds(BaseModel):
    assumes: str
    curves: list[list[float]]
    goals: list[list[tuple[int, int]]] = Field(
        default=[], description="From which round, what tile."
    )


class Coach(BaseModel):
    ready: bool
    seats: list[Review | None] | None
    odds: Odds | None
    jev_agreement: float | None
    differed: int | None = Field(default=None, description="An agent's moves unlike the engine's.")
    habits: list[Object] = Field(default=[], description="The commonest reasons among those.")


class Verification(BaseModel):
    ok: bool
    head: str | None = Field(default=None, description="As in the duel's own replies.")
    last_hash: str | None = Field(default=None, description="The bundle's `head`.")
    checked: list[str] = []
    not_checked: list[str] = []
    error: str | None = None
    seq: int | None = None


class Imported(BaseModel):
    id: str
    url: str


class Progress(BaseModel):
    url: str
    stage: str
    share: float


class Accepted(BaseModel):
    accepted: int


class Mended(BaseModel):
    mended: bool


class Done(BaseModel):
    ok: Literal[True]
