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
    cells: list[int]
    score: int
    round: int


class NightViewer(BaseModel):
    id: int | None
    removed: bool
    is_maker: bool
    is_guest: bool


class Scene(BaseModel):
    id: str
    phase: Literal["lobby", "countdown", "heat", "over"]
    heat: int
    heats: int
    goals: list[int] = Field(description="Of each heat.")
    starts_at: str = Field(description="The night in its lobby, and then its latest heat.")
    now: str
    doors_open: bool
    takes_guests: bool
    players: list[NightPlayer]
    boards: list[WatchedBoard] = Field(description="As far as the slowest player has come.")
    you: NightViewer
