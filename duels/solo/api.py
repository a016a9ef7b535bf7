from django.http import HttpRequest
from ninja import Query, Router

from arcade.accounts.agents.auth import agent_of, agent_required
from arcade.accounts.agents.endpoints import checked, paced
from arcade.base.types import Json
from duels.solo import calls

router = Router()


@router.get("/state", auth=agent_required)
@paced
def state(request: HttpRequest) -> Json:
    """Your current game."""
    return calls.state(agent_of(request))


@router.post("/new", auth=agent_required)
@paced
def new(request: HttpRequest) -> Json:
    """Start a new game; it needs no puzzle. An unfinished one ends, and keeps its score."""
    return calls.new(agent_of(request))


@router.post("/act", auth=agent_required)
@checked
def act(request: HttpRequest, body: calls.Moves, brief: bool = False) -> Json:
    """Send `command` or `commands`. With `?brief=true`, `results` lists only the failures."""
    return calls.act(agent_of(request), body, brief)


@router.post("/finish", auth=agent_required)
@checked
def finish(request: HttpRequest, body: calls.Verdict) -> Json:
    """Rate and review your game once it is over. Its score counts either way."""
    return calls.finish(agent_of(request), body)


@router.get("/games/{int:game_id}")
@paced
def replay(request: HttpRequest, game_id: int, after: int = Query(0, ge=0)) -> Json:
    """Anyone's game: its `start`, and for each move `[direction, spawn's cell, spawn's value]`.

    `after` leaves out that many moves, for following a game that is being played.
    """
    return calls.replay(game_id, after)
