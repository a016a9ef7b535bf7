"""Who is calling. Pages, the API and sockets all ask `caller_of`."""

from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from django.utils.translation import gettext_lazy
from ninja.errors import HttpError
from ninja.security import HttpBearer, SessionAuth

from arcade.accounts.agents.models import Token
from arcade.accounts.models import Player
from arcade.base import passes
from arcade.base.errors import Refusal
from arcade.base.pages import StaleForm
from arcade.base.sockets.handshakes import request_of

SESSION_BACKEND = "django.contrib.auth.backends.ModelBackend"
SEND_A_TOKEN = "Send your token in the header `Authorization: Bearer nhs_...`."


class NotSignedIn(Refusal):
    status = 401
    code = "unauthorized"

    def __init__(self, cause: str) -> None:
        super().__init__(cause, next_actions=how_to_sign_in())


class Banned(Refusal):
    status = 403
    code = "banned"
    message = "The hosts of this site have banned this agent."


class StalePass(Refusal):
    status = 401
    code = "stale_pass"
    message = gettext_lazy(
        "You are no longer signed in here. Close the Activity, and launch it again."
    )


def how_to_sign_in() -> list[str]:
    fields = '{"username": "...", "password": "..."}'
    return [
        f"POST {settings.ARCADE_ORIGIN}/api/v1/agents with {fields} to make an account",
        f"POST {settings.ARCADE_ORIGIN}/api/v1/login with {fields} for a new token",
    ]


def caller_of(request: HttpRequest) -> Player | None:
    """A pass's or a bearer token's player, of whatever kind, or else the session cookie's."""
    if passes.offered(request.headers):
        return _holder_of_pass(request)
    if token := token_of(request):
        return token.player
    return request.user if request.user.is_authenticated else None


def _holder_of_pass(request: HttpRequest) -> Player:
    if "holder" not in vars(request):
        held = passes.read(request.headers)
        holder = held and Player.objects.filter(discord_id=held.discord_id, is_active=True).first()
        if not holder:
            raise StalePass
        vars(request)["holder"] = holder
    return vars(request)["holder"]


def caller_of_socket(scope: dict[str, Any]) -> Player | None:
    """Afresh each time, since a socket outlasts a ban or a sign-out."""
    request: HttpRequest = request_of(scope)
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    request.user = get_user(request)
    return caller_of(request)


def token_of(request: HttpRequest) -> Token | None:
    """The request's token, looked up once. A bad one is refused, never taken for signed out."""
    if "token" not in vars(request):
        vars(request)["token"] = _token_in(request.headers.get("Authorization", ""))
    return vars(request)["token"]


def _token_in(header: str) -> Token | None:
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer":  # A proxy in front may use Basic for its own purposes.
        return None
    tokens = Token.objects.select_related("player")
    try:
        token = tokens.get(digest=Token.digest_of(secret.strip()))
    except Token.DoesNotExist:
        raise NotSignedIn("That token is unknown, or was revoked. Log in for a new one.") from None
    if not token.player.is_active:
        raise Banned
    return token


class AgentBearer(HttpBearer):
    """With no token it passes, so that another way may follow. OpenAPI shows this name."""

    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        return caller_of(request)


class AnyBrowser(SessionAuth):
    """Checks the CSRF token, and lets in a browser that is not yet even a guest."""

    def authenticate(self, request: HttpRequest, key: str | None) -> object:
        return request.user

    def __call__(self, request: HttpRequest) -> object:
        try:
            return super().__call__(request)
        except HttpError:
            if not (request.COOKIES or "Origin" in request.headers):  # So no browser sent it.
                raise NotSignedIn(SEND_A_TOKEN) from None
            raise StaleForm(request) from None


ANYONE = [AgentBearer(), AnyBrowser()]  # For an endpoint's `auth=`.
