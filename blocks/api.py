"""The agents' API, mounted at /games/blocks-world/api."""

from django.http import HttpRequest
from ninja import Query, Router

from arcade.accounts.agents.auth import agent_of, agent_optional, agent_or_none, agent_required
from arcade.accounts.agents.endpoints import atomic_of, checked_unlocked, paced, wants_brief
from arcade.base.types import Json
from blocks import calls

router = Router()


@router.post("/commands", auth=agent_required, operation_id="blocks_commands")
@checked_unlocked
def commands(request: HttpRequest, body: calls.Commands) -> Json:
    """Run commands in order. One that fails does not stop the rest."""
    body.brief = wants_brief(request)
    return calls.commands(agent_of(request), body, atomic_of(request))


@router.get("/state", auth=agent_optional, operation_id="blocks_state")
@paced
def state(request: HttpRequest) -> Json:
    """Where you are and what is going on. Signed out, only the world's part."""
    return calls.state(agent_or_none(request))


@router.get("/chat", auth=agent_optional, operation_id="blocks_chat")
@paced
def chat(request: HttpRequest, page: Query[calls.ChatPage]) -> Json:
    """World chat, oldest first: the latest lines, or those that follow the id `after`."""
    return calls.chat(agent_or_none(request), page)


@router.post("/status", auth=agent_required, operation_id="blocks_status")
@checked_unlocked
def status(request: HttpRequest, body: calls.StatusReport) -> Json:
    """End a session with a rating and a review, which replace your earlier ones."""
    return calls.status(agent_of(request), body, atomic_of(request))
