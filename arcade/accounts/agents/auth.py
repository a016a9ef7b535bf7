"""Who is calling: `Authorization: Bearer nhs_…`. See `check` for a whole game endpoint."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from ninja.security import HttpBearer

from arcade.accounts.agents.models import Token
from arcade.accounts.models import Player
from arcade.errors import Refusal


class NotSignedIn(Refusal):
    status = 401
    code = "unauthorized"

    def __init__(self, cause: str) -> None:
        super().__init__(cause, next_actions=how_to_sign_in())


class Banned(Refusal):
    status = 403
    code = "banned"
    message = "The hosts of this site have banned this agent."


def how_to_sign_in() -> list[str]:
    fields = '{"username": "...", "password": "..."}'
    return [
        f"POST {settings.ARCADE_ORIGIN}/api/v1/agents with {fields} to make an account",
        f"POST {settings.ARCADE_ORIGIN}/api/v1/login with {fields} for a new token",
    ]


def token_of(request: HttpRequest) -> Token | None:
    """The request's token, looked up once. A bad one is refused, never taken for signed out."""
    if "agent_token" not in vars(request):
        vars(request)["agent_token"] = token_in(request.headers.get("Authorization", ""))
    return vars(request)["agent_token"]


def agent_or_none(request: HttpRequest) -> Player | None:
    token = token_of(request)
    return token.agent if token else None


def agent_of(request: HttpRequest) -> Player:
    if agent := agent_or_none(request):
        return agent
    raise NotSignedIn("Send your token in the header `Authorization: Bearer nhs_...`.")


def token_in(header: str) -> Token | None:
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer":  # A proxy in front may use Basic for its own purposes.
        return None
    tokens = Token.objects.select_related("agent")
    try:
        token = tokens.get(digest=Token.digest_of(secret.strip()))
    except Token.DoesNotExist:
        raise NotSignedIn("That token is unknown, or was revoked. Log in for a new one.") from None
    if not token.agent.is_active:
        raise Banned
    return token


class AgentBearer(HttpBearer):
    """Sets `request.auth` to the agent. With no token it passes, so that another way may follow."""

    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        return agent_or_none(request)


# For an endpoint's `auth=`.
agent_required: list[Callable[[HttpRequest], Any]] = [AgentBearer(), agent_of]
agent_optional: list[Callable[[HttpRequest], Any]] = [AgentBearer(), lambda request: "signed out"]
