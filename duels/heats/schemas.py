"""What the API gives of a night."""

from typing import Literal

from pydantic import BaseModel, Field


class HeatFinish(BaseModel):
    number: int = Field(description="Of the heat.")
    ending: str
    moves: int
    score: int
    points: int | None = Field(description="Null until the heat is over.")
    replay: str | None = Field(description="The duel's id, once it is open.")


class NightPlayer(BaseModel):
    id: int
    name: str
    guest: bool
    rank: int
    points: int
    finishes: list[HeatFinish]
    moves: int | None = Field(description="In the heat that is on, if they have entered it.")
    playing: bool


class WatchedBoard(BaseModel):
    player: int
    name: str
    cells: list[int]
    score: int
    round: int


class RemovedPlayer(BaseModel):
    id: int
    name: str


class NightViewer(BaseModel):
    id: int | None
    name: str = Field(description="The one that you chose here as a guest.")
    removed: bool
    is_maker: bool
    is_guest: bool
    may_run: bool = Field(description="As its maker, or a moderator of its server.")
    may_admit: list[RemovedPlayer] = Field(description="Even once the night is over.")
    is_visitor: bool = Field(description="No member of its server, so not in that one's season.")


class Scene(BaseModel):
    id: str
    title: str
    phase: Literal["lobby", "countdown", "heat", "over"]
    heat: int
    heats: int
    goals: list[int] = Field(description="Of each heat.")
    starts_at: str = Field(description="The night in its lobby, and then its latest heat.")
    now: str
    lead_ms: int = Field(description="For how long before a heat its boards are given out.")
    doors_open: bool
    takes_guests: bool
    weekly: bool
    next_week: str | None = Field(description="Once a weekly night is over, the next one's id.")
    finalists: int = Field(description="For a final, how many of the season's best may play.")
    player_count: int
    playing_count: int
    winner_count: int
    players: list[NightPlayer] = Field(description="The leaders and you, or with `all` everyone.")
    boards: list[WatchedBoard] = Field(description="As far as the slowest player has come.")
    you: NightViewer
