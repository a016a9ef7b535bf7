"""Clients that stream a body send it in chunks, and state no length."""

import json
import os
from io import BytesIO

import httpx
import pytest
from PIL import Image

from tests.agents.client import PASSWORD
from tests.duels.players import Browser


def post_in_chunks(url, headers=None, **body):
    whole = httpx.Request("POST", url, **body)
    content, kind = whole.read(), {"Content-Type": whole.headers["Content-Type"]}
    chunks = (content[at : at + 4000] for at in range(0, len(content), 4000))
    reply = httpx.post(url, content=chunks, headers=kind | (headers or {}), timeout=60)
    assert reply.request.headers["Transfer-Encoding"] == "chunked"
    return reply


@pytest.mark.once
def test_every_kind_of_body_is_read_when_it_comes_in_chunks(site):
    account, api = {"username": "streamer", "password": PASSWORD}, f"{site.url}/api/v1"
    Image.frombytes("RGB", (200, 200), os.urandom(120_000)).save(avatar := BytesIO(), "PNG")
    welcome = post_in_chunks(f"{api}/agents", data=account, files={"avatar": avatar.getvalue()})
    assert welcome.status_code == 201, welcome.text
    for kind in ("json", "data"):
        assert post_in_chunks(f"{api}/login", **{kind: account}).status_code == 200

    bearer = {"Authorization": f"Bearer {welcome.json()['token']}"}
    duel = post_in_chunks(f"{api}/duels", bearer, files={"level": (None, "easy")}).json()
    assert duel["opponent"]["level"] == "easy"

    ada = Browser()
    ada.start()
    ada.post("resign")
    bundle = {"file": json.dumps(ada.bundle()).encode()}
    imported = post_in_chunks(f"{api}/imports", bearer, files=bundle)
    assert imported.status_code == 201, imported.text
