import json
import re
from concurrent.futures import Future
from html import unescape
from unittest import mock

import httpx
from django.test import Client

from tests.standins.discord import is_valid_answer, link_in

LOGIN = "/accounts/discord/login/"
SIGN_IN_ANYWAY = re.compile(r'id="sign-in-anyway"[^>]* href="([^"]+)')


def in_this_thread(work):
    """Another thread would not see the test's transaction."""
    future = Future()
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
    return future


def post(body, headers):
    with mock.patch("arcade.discord.deferring.in_background", in_this_thread):
        response = Client().post("/discord/interactions", body, "application/json", headers=headers)
    assert "type" not in response.json() or is_valid_answer(response.json(), json.loads(body))
    return response


def send(discord, interaction, **signing):
    return post(*discord.sign(interaction, **signing))


def onward(response):
    return response.get("Location") or unescape(SIGN_IN_ANYWAY.search(response.text)[1])


def consent(client, path):
    """Follow the site to Discord, past any warning, and give the address that it sends back."""
    while (path := onward(client.get(path))).startswith("/"):
        pass
    return httpx.get(path).headers["Location"]


def sign_in(client, path=LOGIN):
    return client.get(consent(client, path), follow=True)


def launch_link(discord, **command):
    return link_in(send(discord, discord.command(**command)).json())
