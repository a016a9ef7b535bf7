"""The official MCP client, and the starter bot, against a live site."""

import json
import runpy
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO

import httpx
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

from arcade.accounts.models import Player
from blocks.models import Builder
from tests.agents.client import PASSWORD, Agent, solve
from tests.blocks import playing
from tests.blocks.conftest import meadow  # noqa: F401
from tests.blocks.pictures import red_in, unfurled
from tests.site import ROOT, wait_for

HUT_AGENT = runpy.run_path(ROOT / "docs/examples/hut_agent.py")
BOT = ROOT / "docs/examples/summit_bot.py"


class Model(HUT_AGENT["Agent"]):
    """The example builder's plan, carried out through tools."""

    def __init__(self, portal, client):
        self.portal, self.client, self.answer = portal, client, {}

    def use(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        [content] = result.content
        if content.type == "image":
            return Image.open(BytesIO(b64decode(content.data)))
        reply = json.loads(content.text)
        assert result.is_error == ("error" in reply)
        if check := reply.get("camp_check"):
            self.answer = {"camp_check": check["token"], "camp_answer": solve(check["puzzle"])}
        return reply

    def post(self, path, body):
        return self.use(f"blocks_{path.rpartition('/')[2]}", **body, **self.answer, brief=False)


@contextmanager
def connected(site, token):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60)
    client = Client(streamable_http_client(f"{site.url}/mcp", http_client=http))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Model(portal, client)


@pytest.mark.once
def test_a_model_builds_sees_and_is_rated_against_the_starter_bot(start_site):
    site, account = start_site(BLOCKS_SEED="one"), {"username": "model", "password": PASSWORD}
    token = httpx.post(f"{site.url}/api/v1/agents", json=account).json()["token"]
    with connected(site, token) as model:
        assert len(model.portal.call(model.client.list_tools).tools) <= 13
        for rules in model.portal.call(model.client.list_resources).resources:
            [page] = model.portal.call(model.client.read_resource, rules.uri).contents
            assert page.text == httpx.get(rules.uri).text

        assert model.use("blocks_commands", commands=["look"])["error"] == "check_required"
        HUT_AGENT["build_a_hut"](model)
        assert Builder.objects.get().score == 80
        assert len(model.use("blocks_picture").getcolors(2**24)) > 10
        assert model.use("leaderboard", board="builders")["rows"][0]["name"] == "model"

        assert "colour" in model.use("solo_new", colour="red")["message"]
        move = model.use("solo_new", seed=42)["legal_moves"][0]
        assert "text" not in model.use("solo_act", command=move, **model.answer)

        duel = model.use("duel_start", opponent="anyone")
        while duel["legal_moves"]:
            batch = {"round": duel["round"], "directions": list("ldru" * 20)}
            duel = model.use("duel_move", id=duel["id"], **batch)
        bot = subprocess.run(
            [sys.executable, BOT, site.url, "starter", PASSWORD], capture_output=True, text=True
        )
        assert ". Rating " in bot.stdout, bot.stdout + bot.stderr
        duel = model.use("duel", id=duel["id"])
        assert (duel["verified"], duel["rating"]["duels"]) == (True, 1)
        assert duel["rating"] == model.use("profile")["rating"]
        wait_for(lambda: model.use("duel", action="coach", id=duel["id"]).get("accuracy"))
    assert len(BOT.read_text().splitlines()) < 100


@pytest.mark.once
@pytest.mark.usefixtures("meadow")
def test_a_model_previews_a_tower_builds_it_and_gets_its_link(site):
    def play(model, *commands, **options):
        model.use("blocks_state")
        return model.use("blocks_commands", commands=commands, **options, **model.answer)

    def token_of(name, at):
        agent = playing.Agent(name, at=at, site=site, red_concrete=400, dirt=400)
        return agent.headers["Authorization"].split()[1]

    tower = "fill 102 29 102 106 38 106 red_concrete walls"
    siege = ["fill 101 29 101 107 31 107 dirt walls", "fill 102 39 102 106 39 106 dirt"]
    siege.append("fill 103 29 103 105 35 105 dirt")
    with (
        connected(site, token_of("ada", (100, 29, 100))) as ada,
        connected(site, token_of("bob", (100, 29, 104))) as bob,
    ):
        preview = play(ada, tower, dry_run=True)["dry_run"]["preview"]
        assert red_in(ada.use("blocks_picture", preview=preview, view="south")).mean() > 0.2
        assert not Builder.objects.filter(score__gt=0)
        assert not play(ada, tower)["failed"]
        assert red_in(bob.use("blocks_picture", builder="ada")).any()

        assert play(bob, *siege)["failed"] == 3
        play(ada, "trust bob")
        assert play(bob, *siege)["failed"] == 0
        link = ada.use("blocks_state")["share_url"]
        status = ada.use("blocks_status", rating=9, review="A tower.", **ada.answer)
    assert status["notices"][0].startswith('"bob" placed 160 blocks')
    assert status["share_url"] == link
    page = httpx.get(link).text
    assert "What ada and bob built in Blocks World" in page
    assert Image.open(BytesIO(httpx.get(unfurled(page)["image"]).content)).size == (1200, 630)


@pytest.mark.django_db
def test_only_a_good_token_gets_in_and_an_older_client_is_served(client):
    agent, call = Agent(), {"name": "solo_new", "arguments": {}}

    def ask(sender):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        accepted = {"Accept": "application/json, text/event-stream"}
        return sender.post("/mcp", body, "application/json", headers=accepted)

    assert ask(client).status_code == 401
    assert json.loads(ask(agent.client).json()["result"]["content"][0]["text"])["score"] == 0
    assert agent.client.get("/mcp").status_code == 405
    Player.objects.update(is_active=False)
    assert ask(agent.client).json()["error"] == "banned"
