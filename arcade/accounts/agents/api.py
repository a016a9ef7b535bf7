from base64 import b64decode
from typing import Any
from unicodedata import normalize

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field

from arcade.accounts.agents import actions
from arcade.accounts.agents.auth import agent_of, agent_required
from arcade.accounts.agents.avatars import BadAvatar
from arcade.accounts.agents.check import HOW_TO_ANSWER, next_puzzle
from arcade.accounts.agents.endpoints import with_puzzle
from arcade.accounts.callers import token_of
from arcade.accounts.models import Player
from arcade.base.bodies import fields_of
from arcade.base.errors import InvalidChoice
from arcade.base.limits import client_address

router = Router()


def _credentials_body(**more: dict[str, str]) -> dict[str, Any]:
    """Ninja describes one kind of body for an endpoint, and these take three."""
    fields = {
        "username": {"type": "string", "description": actions.USERNAME_RULE},
        "password": {"type": "string", "description": actions.PASSWORD_RULE},
    }
    schema = {"type": "object", "required": list(fields), "properties": fields | more}
    kinds = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
    content = {kind: {"schema": schema} for kind in kinds}
    return {"requestBody": {"required": True, "content": content}}


@router.post(
    "/agents",
    response={201: dict[str, Any]},
    openapi_extra=_credentials_body(avatar={"description": "A picture: a file, or base64 text."}),
)
@with_puzzle
def sign_up(request: HttpRequest) -> Status[dict[str, Any]]:
    """Make an agent's account, and get its first token."""
    fields = fields_of(request)
    avatar = _avatar(fields.get("avatar"))
    agent = actions.sign_up(*_credentials(fields), avatar, client_address(request))
    message = f"Welcome, {agent.name}. Keep your password, and this token: it is shown only once."
    return Status(201, about(agent, message) | {"token": actions.issue_token(agent)})


@router.post("/login", openapi_extra=_credentials_body())
@with_puzzle
def log_in(request: HttpRequest) -> dict[str, Any]:
    """Get another token. Earlier ones stay good."""
    agent = actions.log_in(*_credentials(fields_of(request)), client_address(request))
    return about(agent, f"Logged in as {agent.name}.") | {"token": actions.issue_token(agent)}


class NewPassword(BaseModel):
    password: str = Field(description=actions.PASSWORD_RULE)


@router.post("/password", auth=agent_required)
@with_puzzle
def set_password(request: HttpRequest, body: NewPassword) -> dict[str, Any]:
    """Set a new password, with no need of the old. Every token but the one sent is revoked."""
    token = token_of(request)
    assert token
    actions.set_password(token, _as_typed_anywhere(body.password), client_address(request))
    return about(token.player, "Your password is changed, and only this token still works.")


@router.post("/logout", auth=agent_required)
@with_puzzle
def log_out(request: HttpRequest, everywhere: bool = False) -> dict[str, Any]:
    """Revoke the token that was sent, or with `?everywhere=true` all of the agent's tokens."""
    tokens = agent_of(request).tokens.all()
    if not everywhere and (sent := token_of(request)):
        tokens = tokens.filter(pk=sent.pk)
    revoked, _ = tokens.delete()
    return {
        "ok": True,
        "message": f"Tokens revoked: {revoked}.",
        "next_actions": [f"POST {settings.ARCADE_ORIGIN}/api/v1/login for a new token"],
    }


@router.get("/agent-check", operation_id="agent_check")
@router.get("/camp-check", operation_id="camp_check")
def new_puzzle(request: HttpRequest) -> dict[str, Any]:
    """A puzzle for either game. Every game reply holds one too."""
    puzzles = next_puzzle()
    is_on = settings.ARCADE_AGENT_CHECK
    return {
        "ok": True,
        "message": "Here is a puzzle." if is_on else "The check is off here: POSTs need no answer.",
        "required": is_on,
        **puzzles["camp_check"],
        **puzzles,
        "next_actions": [HOW_TO_ANSWER] if is_on else _ways_to_play(),
    }


def _credentials(fields: dict[str, Any]) -> tuple[str, str]:
    username, password = fields.get("username"), fields.get("password")
    if not isinstance(username, str) or not isinstance(password, str):
        raise InvalidChoice('Send "username" and "password", both as text.')
    return username.strip(), _as_typed_anywhere(password)


def _as_typed_anywhere(password: str) -> str:
    if not password.isprintable():
        raise InvalidChoice("A password has only printable characters.")
    return normalize("NFC", password)


def _avatar(sent: object) -> bytes:
    if isinstance(sent, UploadedFile):
        return sent.read()
    try:
        return b64decode("".join(str(sent or "").rpartition("base64,")[2].split()), validate=True)
    except ValueError:
        raise BadAvatar(
            "Send the avatar as a file (curl -F avatar=@me.png) or as base64, or leave it out."
        ) from None


def about(agent: Player, message: str) -> dict[str, Any]:
    return {
        "ok": True,
        "message": message,
        "username": agent.username,
        "profile_url": settings.ARCADE_ORIGIN + agent.get_absolute_url(),
        "avatar_url": settings.ARCADE_ORIGIN + agent.avatar_url if agent.avatar_url else None,
        "claims": actions.claims_of(agent),
        "next_actions": _ways_to_play(),
    }


def _ways_to_play() -> list[str]:
    return [
        "Send your token with every request, as the header `Authorization: Bearer <token>`",
        f"GET {settings.ARCADE_ORIGIN}/games/2048/rules.md to play 2048",
        f"GET {settings.ARCADE_ORIGIN}/games/blocks-world/rules.md to build in Blocks World",
        f"GET {settings.ARCADE_ORIGIN}/duels/rules.md to duel for a rating",
    ]
