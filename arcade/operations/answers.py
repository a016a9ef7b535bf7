"""Tests each answer to `setup`, with whoever can judge it. Each function reads its setting from the
environment, as the site will, and gives the form in which to store it."""

import os
import re
import socket
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx
from django.core.exceptions import ImproperlyConfigured

from arcade.base import environment as env
from arcade.discord import rest

LONGEST_CONTACT = 200


class WorthRetrying(ImproperlyConfigured):
    """The same answer may pass in a while."""


class Untested(WorthRetrying):
    """A service gave no verdict, so the answer may well be right."""


def origin(name: str) -> str:
    if "://" not in env.text(name):
        os.environ[name] = f"https://{env.text(name)}"
    try:
        address = env.origin(name, "")
    except ImproperlyConfigured:
        raise ImproperlyConfigured("Give the name alone, with no space or path.") from None
    if not address.startswith("https://"):
        raise ImproperlyConfigured("Discord takes only an https address.")
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        if not ip_address(host).is_loopback:
            raise ImproperlyConfigured("HTTPS needs a name that leads here, and not an IP address.")
    try:
        found = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise WorthRetrying(
            f"{host} leads nowhere. Check its spelling, and that its DNS has an A record with this "
            "server's IP address. A new record can take some minutes."
        ) from None
    # It is only a doubt: many rented servers, and any behind a CDN, do not hold their own address.
    if not any(_is_this_machine(family, place) for family, *_, place in found):
        print(f"{host} leads to {found[0][-1][0]}. That should be this server's address.")
    return address


def _is_this_machine(family: socket.AddressFamily, place: Any) -> bool:
    with suppress(OSError), socket.socket(family) as trial:
        trial.bind(place)
        return True
    return False


def bot_token(name: str) -> str:
    os.environ[name] = env.text(name).removeprefix("Bot ")
    application(env.token(name))
    return env.token(name)


@cache
def application(token: str) -> dict[str, Any]:
    """The one that this bot token belongs to."""
    refusal = "Discord did not accept that token. Copy it from the Bot page, and not from OAuth2."
    return _ask_discord("GET", "/applications/@me", {"Authorization": f"Bot {token}"}, refusal)


def client_secret(name: str) -> str:
    refusal = (
        "Discord did not accept that secret. Copy it from the OAuth2 page of the same application "
        "as the bot token."
    )
    client = (application(env.token("DISCORD_BOT_TOKEN"))["id"], env.token(name))
    _ask_discord("POST", "/oauth2/token", {}, refusal, data=rest.TRIAL_GRANT, auth=client)
    return env.token(name)


def _ask_discord(
    method: str, path: str, headers: dict[str, str], refusal: str, **content: Any
) -> Any:
    url = rest.url(path, env.discord_url())
    agent = rest.user_agent(env.text("ARCADE_ORIGIN"))
    try:
        return rest.request(method, url, agent | headers, **content)
    except rest.DiscordError as error:
        if error.status in (400, 401):
            raise ImproperlyConfigured(refusal) from None
        raise Untested(f"{error} Your answer may well be right.") from None


def contact(name: str) -> str:
    typed = env.text(name)
    if len(typed) > LONGEST_CONTACT or not re.fullmatch(r"(\S+@|https://)[^\s,.]+\.[^\s,]+", typed):
        raise ImproperlyConfigured("Give an email address, or a link that starts with https://.")
    return env.token(name)


def typesafe_key(name: str) -> str:
    """By asking for the list of models, which costs nothing. `doctor` goes on to try a move."""
    url = env.typesafe_url() + "/v1/models"
    with suppress(httpx.HTTPError):
        reply = httpx.get(url, headers={"Authorization": f"Bearer {env.token(name)}"})
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            raise ImproperlyConfigured("TypeSafe did not accept that key.")
    return env.token(name)
