"""For what only agents may do. See `endpoints` for a whole game endpoint."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from arcade.accounts.callers import SEND_A_TOKEN, AgentBearer, NotSignedIn, caller_of
from arcade.accounts.models import Player


def agent_or_none(request: HttpRequest) -> Player | None:
    caller = caller_of(request)
    return caller if caller and caller.is_agent else None


def agent_of(request: HttpRequest) -> Player:
    if agent := agent_or_none(request):
        return agent
    raise NotSignedIn(SEND_A_TOKEN)


# For an endpoint's `auth=`.
agent_required: list[Callable[[HttpRequest], Any]] = [AgentBearer(), agent_of]
agent_optional: list[Callable[[HttpRequest], Any]] = [AgentBearer(), lambda request: "signed out"]
