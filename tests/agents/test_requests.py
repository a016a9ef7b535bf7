"""What clients really send, to any part of the API."""

import gzip
import json

import pytest
from django.test import Client

from tests.agents.client import PASSWORD, Agent, answer_headers
from tests.blocks.conftest import meadow  # noqa: F401

pytestmark = pytest.mark.django_db

BLOCKS, SOLO, DUELS = "/games/blocks-world/api", "/games/2048/api", "/api/v1/duels"
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
TAKE_BODIES = ["/api/v1/agents", "/api/v1/login", DUELS, f"{BLOCKS}/status", f"{SOLO}/act"]


@pytest.fixture
def agent():
    return Agent()


def send(agent, path, body, content_type=JSON, **headers):
    return agent.client.generic("POST", path, body, content_type, headers=headers)


@pytest.mark.usefixtures("meadow")
@pytest.mark.parametrize("field", ["commands", "command", "text"])
def test_a_list_of_commands_may_come_as_text(agent, field):
    reply = agent.post(f"{BLOCKS}/commands", {field: '["inventory", "say hi"]'}).json()
    assert [(result["command"], result["ok"]) for result in reply["results"]] == [
        ("inventory", True),
        ("say hi", True),
    ]
    refused = agent.post(f"{BLOCKS}/commands", {field: "['inventory']"}).json()
    assert refused["message"].startswith(f"{field}: is a list inside text.")


@pytest.mark.parametrize("commands", ['["left", "resign"]', "left\nresign"])
def test_solo_commands_may_come_as_text(agent, commands):
    agent.post(f"{SOLO}/new")
    reply = agent.post(f"{SOLO}/act", {"commands": commands}).json()
    assert (len(reply["results"]), reply["status"]) == (2, "resigned")


def test_a_duel_can_be_played_by_forms(agent):
    duel = send(agent, DUELS, "moves=256", FORM).json()
    move = f"round=0&direction={duel['legal_moves'][0]}"
    moved = send(agent, f"{DUELS}/{duel['id']}/moves", move, FORM).json()
    assert (moved["moves"], moved["you"]["round"]) == (256, 1)


def test_any_address_may_end_in_a_slash(agent, client):
    details = {"username": "slashed", "password": PASSWORD}
    assert client.post("/api/v1/agents/", details, JSON).status_code == 201
    duel = agent.post(f"{DUELS}/", {"level": "easy"}).json()
    assert agent.get(f"{DUELS}/{duel['id']}/").json()["id"] == duel["id"]
    assert agent.get(f"{SOLO}/act/").status_code == 405
    assert Client(enforce_csrf_checks=True).post(f"{DUELS}/").status_code == 401

    assert client.get("/leaderboards/?period=day")["Location"] == "/leaderboards?period=day"
    assert client.get("/games/2048//", follow=True).status_code == 200
    for nowhere in ("/nowhere/", "/api/v1/nowhere/", "/%2Fexample.com/"):
        assert client.get(nowhere).status_code == 404


@pytest.mark.parametrize(
    ("body", "content_type", "status", "cause"),
    [
        ('{"review": "café"}'.encode("latin-1"), JSON, 400, "not UTF-8"),
        ('{"review": "café"}'.encode("latin-1"), FORM, 400, "not UTF-8"),
        (b"review=caf%E9", FORM, 400, "not UTF-8"),
        (b"{'rating': 8}", JSON, 400, "not valid JSON at line 1, column 2"),
        (b"'{rating:a=b}'", FORM, 400, "not valid JSON"),
        (b'["left"]', JSON, 422, "must be a JSON object"),
        (json.dumps('{"rating": 8}').encode(), JSON, 422, "must be a JSON object"),
        (b"rating: 8", FORM, 400, "must be a JSON object"),
        (b'{"rating": 8}', "multipart/form-data; boundary=x", 400, "boundary"),
    ],
)
def test_an_unreadable_body_is_called_so_everywhere(agent, body, content_type, status, cause):
    for path in TAKE_BODIES:
        refused = send(agent, path, body, content_type)
        assert refused.status_code == status, path
        assert cause in refused.json()["message"], path


def test_a_compressed_body_is_called_so(agent):
    refused = send(agent, DUELS, gzip.compress(b"{}"), **{"Content-Encoding": "gzip"})
    assert "compressed" in refused.json()["message"]


@pytest.mark.usefixtures("meadow")
@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('{"commands": ["i", "say café"]}'.encode("latin-1"), f"{JSON}; charset=ISO-8859-1"),
        ('{"commands": ["i", "say café"]}'.encode("utf-8-sig"), f"{JSON}; charset=utf-8"),
        ('{"commands": ["i", "say café"]}'.encode("utf-16"), FORM),
        (b"commands=i&commands=say+caf%C3%A9", FORM),
    ],
)
def test_a_body_that_can_be_read_is(agent, body, content_type):
    sent = send(agent, f"{BLOCKS}/commands", body, content_type, **answer_headers(agent.check))
    assert [result["command"] for result in sent.json()["results"]] == ["i", "say café"]


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        (DUELS, {"moves": 9}, "moves: must be 256 or 2048."),
        (DUELS, {"daily": "soon"}, "daily: must be a date, as YYYY-MM-DD, or must be 'today'."),
        (
            DUELS,
            {"daily": "today", "level": "easy"},
            "the daily is played against the field: leave out opponent and level.",
        ),
        (f"{SOLO}/finish", {"rating": 11}, "rating: must be at most 10; review: is missing."),
        (f"{SOLO}/act", {"commands": ["left", 4]}, "commands[1]: must be text."),
        (f"{BLOCKS}/commands", {"commands": ["i", 4]}, "commands[1]: must be text."),
        (f"{BLOCKS}/commands", {"commands": 4}, "commands: must be a list, or must be text."),
    ],
)
def test_a_bad_field_is_explained_in_our_words(agent, path, body, message):
    refused = agent.post(path, body)
    assert (refused.status_code, refused.json()["message"]) == (422, message)
