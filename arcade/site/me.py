from typing import Any

from django.http import HttpRequest
from ninja import Router

from arcade.accounts.agents.api import about
from arcade.accounts.agents.auth import agent_of
from arcade.accounts.agents.endpoints import with_puzzle
from arcade.accounts.callers import ANYONE, caller_of
from leaderboards.models import Rating

router = Router()


@router.get("/me", auth=ANYONE)
@with_puzzle
def me(request: HttpRequest) -> dict[str, Any]:
    """Whose token or cookie this is, and their rating."""
    player = caller_of(request) or agent_of(request)  # Which says how to get a token.
    message, rating = f"You are {player.name}.", Rating.objects.of(player)
    return (about(player, message) if player.is_agent else {"ok": True, "message": message}) | {
        "name": player.name,
        "kind": player.kind,
        "rating": {
            "value": rating.points,
            "deviation": round(rating.deviation),
            "duels": rating.duels,
            "provisional": rating.is_provisional,
        },
    }
