"""Calls to Discord's API. Their addresses and headers hold tokens, so errors quote neither."""

import time
from importlib.metadata import version
from typing import Any

import httpx
from django.conf import settings

API_VERSION = 10
MOST_ATTEMPTS = 3
LONGEST_WAIT_SECONDS = 60
TIMEOUT_SECONDS = 10
TRIAL_GRANT = {"grant_type": "client_credentials", "scope": "identify"}  # Tests a client secret.


class DiscordError(Exception):
    def __init__(self, message: str, status: int | None = None, **details: Any) -> None:
        super().__init__(message)
        self.status = status
        self.code: int | None = details.get("code")  # Discord's own.
        self.wait: int = details.get("wait", 0)
        self.may_have_arrived: bool = details.get("may_have_arrived", (status or 0) >= 500)


def url(path: str, base: str = "") -> str:
    return f"{base or settings.DISCORD_BASE_URL}/api/v{API_VERSION}{path}"


def user_agent(origin: str = "") -> dict[str, str]:
    """Discord may block a call that lacks one in this form."""
    origin = origin or settings.ARCADE_ORIGIN
    return {"User-Agent": f"DiscordBot ({origin}, {version('tile-arcade')})"}


def call(method: str, path: str, headers: dict[str, str] | None = None, **content: Any) -> Any:
    return request(method, url(path), user_agent() | (headers or {}), **content)


def request(
    method: str,
    address: str,
    headers: dict[str, str],
    attempts: int = MOST_ATTEMPTS,
    **content: Any,
) -> Any:
    """The reply's JSON, after waiting out a short rate limit. It needs no settings."""
    for attempts_left in reversed(range(attempts)):
        try:
            reply = httpx.request(
                method, address, headers=headers, timeout=TIMEOUT_SECONDS, **content
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise DiscordError(
                f"Could not reach Discord ({type(error).__name__}). Check the network, and "
                "DISCORD_BASE_URL.",
                may_have_arrived=not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout),
            ) from None
        if reply.status_code != 429:
            break
        if (wait := _wait_asked(reply)) > LONGEST_WAIT_SECONDS or not attempts_left:
            raise DiscordError(
                f"Discord is limiting this address. Try again in {wait} s.", 429, wait=wait
            )
        time.sleep(wait)
    try:
        answer = None if reply.status_code == 204 else reply.json()
    except ValueError:
        raise DiscordError(
            f"Discord answered {reply.status_code}, but not in JSON. It may be down, or blocking "
            "this address: try again later.",
            reply.status_code,
            may_have_arrived=not reply.is_client_error,
        ) from None
    if not reply.is_success:
        raise DiscordError(
            f"Discord answered {reply.status_code}: {str(answer)[:300]}",
            reply.status_code,
            code=answer.get("code") if isinstance(answer, dict) else None,
        )
    return answer


def call_as_bot(method: str, path: str, **content: Any) -> Any:
    try:
        return call(method, path, {"Authorization": f"Bot {settings.DISCORD_BOT_TOKEN}"}, **content)
    except DiscordError as error:
        if error.status != 401:
            raise
        raise DiscordError(
            "Discord did not accept DISCORD_BOT_TOKEN. Copy a new one from Bot, Reset Token.", 401
        ) from None


def _wait_asked(reply: httpx.Response) -> int:
    """By the header, since a 429 from the CDN in front of Discord has a page for its body."""
    seconds = reply.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 1
