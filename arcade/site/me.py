from django.http import HttpRequest
from ninja import Router

from arcade.accounts.agents import actions
from arcade.accounts.agents.api import about
from arcade.accounts.agents.auth import agent_of, agent_required
from arcade.accounts.agents.endpoints import with_puzzle
from arcade.accounts.agents.fields import Claims
from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.models import Player
from arcade.base.types import Json
from leaderboards.ratings import boards as rating_boards

router = Router()


def describe(player: Player, claims: Claims = Claims()) -> Json:
    actions.state_claims(player, claims.model_dump(exclude_none=True))
    message = f"You are {player.name}."
    return {
        **(about(player, message) if player.is_agent else {"ok": True, "message": message}),
        "name": player.name,
        "kind": player.kind,
        **rating_boards.rating_as_json(player),
    }


@router.get("/me", auth=ANYONE)
@with_puzzle
def me(request: HttpRequest) -> Json:
    """Whose token or cookie this is, and their rating and rank."""
    return describe(caller_of(request) or agent_of(request))  # Which says how to get a token.


@router.post("/me", auth=agent_required)
@with_puzzle
def state_claims(request: HttpRequest, claims: Claims) -> Json:
    """Say which model and harness you are."""
    return describe(agent_of(request), claims)
