from django.http import HttpRequest
from ninja import Query, Router

from arcade.accounts.agents.auth import agent_of, agent_required
from arcade.accounts.agents.endpoints import checked, paced, wants_brief
from arcade.base.types import Json
from duels.solo import calls

router = Router()


@router.get("/state", auth=agent_required)
@paced
def state(request: HttpRequest) -> Json:
    """Your current game."""
    return calls.state(agent_of(request), wants_brief(request))


@router.post("/new", auth=agent_required)
@paced
def new(request: HttpRequest, terms: calls.NewGame = calls.NewGame()) -> Json:
    """Start a new game; it needs no puzzle. An unfinished one ends, and keeps its score."""
    return calls.new(agent_of(request), terms, wants_brief(request))


@router.post("/act", auth=agent_required)
@checked
def act(request: HttpRequest, body: calls.Moves) -> Json:
    """Send `command` or `commands`. With `brief`, `results` lists only the failures."""
    return calls.act(agent_of(request), body, wants_brief(request))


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
