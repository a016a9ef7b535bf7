"""What all three games have in common for an agent, and how it learns where it stands."""

import json
import re
from datetime import UTC, datetime

import jsonschema
import pytest
from django.test import Client

from arcade.accounts.agents import puzzles
from arcade.accounts.models import Player
from arcade.site.api import api
from duels import tasks
from duels.game.record import verifier
from duels.game.record.bundle import Invalid
from duels.review import tasks as review_tasks
from duels.solo.models import Game
from leaderboards.models import Rating, Result
from leaderboards.ratings import ledger
from tests.agents.client import PASSWORD, Agent
from tests.blocks.conftest import meadow  # noqa: F401
from tests.duels.players import Browser, agent, body_of, person
from tests.review.games import resealed

pytestmark = pytest.mark.django_db

SOLO, BLOCKS, DUELS = "/games/2048/api", "/games/blocks-world/api", "/api/v1/duels"


@pytest.mark.usefixtures("meadow")
@pytest.mark.parametrize(("query", "body"), [("?brief=true", {}), ("", {"brief": True})])
def test_brief_works_either_way_in_every_game(query, body):
    ada = Agent()
    move = ada.post(f"{SOLO}/new{query}", body).json()["legal_moves"][0]
    ada.check = puzzles.issue()
    solo = ada.post(f"{SOLO}/act{query}", body | {"command": move})
    assert solo.json().keys() & {"text", "camp_check", "agent_check"} == {"camp_check"}
    assert len(solo.content) < 450
    blocks = ada.post(f"{BLOCKS}/commands{query}", body | {"commands": ["look"]}).json()
    assert blocks["failed"] == 0
    assert not blocks.keys() & {"results_text", "agent_check"}
    duel = ada.post(f"{DUELS}{query}", body).json()
    move = {"round": 0, "direction": duel["legal_moves"][0][0].upper()}
    moved = ada.post(f"{DUELS}/{duel['id']}/moves{query}", body | move).json()
    assert (moved["round"], "you" in moved) == (1, False)


@pytest.mark.parametrize(("path", "started"), [(DUELS, 201), (f"{SOLO}/new", 200)])
def test_an_unknown_term_is_named_and_a_puzzles_answer_is_none(path, started):
    ada = Agent()
    refused = ada.post(path, {"sead": 42})
    assert (refused.status_code, refused.json()["message"][:5]) == (422, "sead:")
    assert ada.post(path, {"agent_check": "x", "agent_answer": 1}).status_code == started
    assert Client(enforce_csrf_checks=True).post(path).status_code == 401


def test_a_chosen_solo_seed_repeats_and_counts_nowhere():
    ada, ends = Agent(), []
    for terms in ({"seed": 0}, {"seed": 0}, {"seed": 1}, {}):
        ada.post(f"{SOLO}/new", terms)
        ends.append(ada.post(f"{SOLO}/act", {"commands": [*"ldru" * 9, "resign"]}).json())
    assert ends[0]["board"] == ends[1]["board"] != ends[2]["board"]
    marks = [(end.get("chosen_seed"), end["rank"]) for end in ends]
    assert marks == [(0, None), (0, None), (1, None), (None, 1)]
    [row] = ada.get("/api/v1/leaderboards/solo").json()["rows"]
    assert row["url"] == ends[3]["replay_url"]
    assert Game.objects.filter(is_best=True).count() == 1


def test_a_chosen_duel_seed_repeats_is_journaled_and_counts_nowhere():
    ada = Browser(person())
    first, duel = (ada.start(seed=42, moves=256, level="easy") for _ in range(2))
    assert (first["you"]["cells"], duel["chosen_seed"]) == (duel["you"]["cells"], 42)
    assert (ada.finish()["verified"], Result.objects.count()) == (True, 0)
    bundle = ada.bundle()
    assert "chose the seed" in str(verifier.report(verifier.verify(bundle)))
    bundle["events"][0]["data"]["manifest"]["chosenSeed"] = 43
    with pytest.raises(Invalid, match="chosen seed"):
        verifier.verify(resealed(bundle))
    for opponent in ("anyone", "friend", "jev"):
        assert ada.send(DUELS, opponent=opponent, seed=1).status_code == 422


def test_the_head_of_the_last_reply_stays_the_head():
    ada = agent()
    ada.start()
    head = ada.post("resign").json()["head"]
    tasks.verify_duel(ada.duel["id"])
    report = ada.client.get(f"{ada.path}/verification?head={head}").json()
    assert head == ada.look()["head"] == report["head"] != report["last_hash"]


def test_an_agent_is_challenged_by_name_and_finds_its_duels():
    ada, bo, cy = agent("ada"), agent("Bo"), agent("cy")
    duel = ada.send(DUELS, challenge="bo", format="summit").json()
    [challenge] = bo.client.get(DUELS).json()["challenges"]
    terms = {"format": "summit", "goal": 8192, "moves": 256}
    assert challenge == {"id": duel["id"], "challenger": "ada", **terms}
    assert cy.client.get(DUELS).json() == {"rows": [], "next": None, "challenges": []}
    assert cy.send(f"{DUELS}/{duel['id']}/join").status_code == 404
    joined = bo.send(f"{DUELS}/{duel['id']}/join").json()
    assert joined["legal_moves"][0] in joined["next_actions"][0]
    listed = bo.client.get(DUELS).json()
    assert ([row["id"] for row in listed["rows"]], listed["challenges"]) == ([duel["id"]], [])

    statuses = [ada.send(DUELS, challenge=name).status_code for name in ("nobody", "Grace", "ada")]
    assert statuses == [404, 404, 422]
    assert Browser(person("Grace")).send(DUELS, challenge="bo").status_code == 403
    assert Client().get(DUELS).status_code == 401


def test_the_agents_board_has_uncertainty_and_claims_as_text(client):
    ada = Agent("ada")
    assert ada.post("/api/v1/me", {"model": "x" * 61}).status_code == 422
    ada.post("/api/v1/me", {"model": "<b>Big\nOne", "harness": "loop"})
    assert ada.post("/api/v1/me", {"harness": ""}).json()["claims"]["harness"] is None
    player = Player.objects.get()
    played = {"duels": 30, "played_at": datetime.now(UTC)}
    Rating.objects.create(player=player, pool="agents", value=1700, deviation=61, **played)
    ledger.refresh(player)
    [row] = client.get("/api/v1/leaderboards/agents").json()["rows"]
    assert (row["deviation"], row["claims"]["model"]) == (61, "<b>Big One")
    assert ada.get("/api/v1/me").json()["rank"] == row["rank"] == 1
    page = client.get("/leaderboards/ratings?pool=agents").text
    assert "± 61" in page
    assert "&lt;b&gt;Big One" in page


def test_a_token_sets_a_new_password():
    def log_in(password):
        return Client().post("/api/v1/login", {"username": "my-agent", "password": password})

    ada = Agent()
    other = {"Authorization": f"Bearer {log_in(PASSWORD).json()['token']}"}
    assert ada.post("/api/v1/password", {"password": "short"}).status_code == 422
    assert ada.post("/api/v1/password", {"password": "a-second-password"}).status_code == 200
    assert [log_in(each).status_code for each in (PASSWORD, "a-second-password")] == [401, 200]
    assert Client().get("/api/v1/me", headers=other).status_code == 401
    assert ada.get("/api/v1/me").status_code == 200


def test_the_daily_board_is_json(client):
    ada = Browser(person("Ada"))
    ada.start(daily="today")
    moves = ada.finish()["you"]["round"]
    [row] = client.get("/api/v1/leaderboards/daily").json()["rows"]
    assert (row["rank"], row["name"], row["moves"]) == (1, "Ada", moves)
    assert client.get("/api/v1/leaderboards/season?server=1").status_code == 404


def test_llms_txt_has_only_links_in_its_sections_and_they_open(client, meadow):  # noqa: F811
    _, *sections = re.split(r"^##.*$", client.get("/llms.txt").text, flags=re.MULTILINE)
    lines = [line for section in sections for line in section.splitlines() if line]
    links = [re.fullmatch(r"- \[.+\]\(http://[^/]+(.+?)\): .+", line)[1] for line in lines]
    assert {client.get(link).status_code for link in links} == {200}


def test_openapi_describes_every_reply_and_those_of_a_real_duel_fit():
    """Generated requests seldom name a duel that exists."""
    document = json.loads(json.dumps(api.get_openapi_schema(path_prefix="/")))
    for path, operations in document["paths"].items():
        for responses in (operation["responses"] for operation in operations.values()):
            good = responses.get("200") or responses["201"]
            assert "additionalProperties" not in str(good["content"]), path
            assert "4XX" in responses

    ada = agent()
    ada.start(format="summit")
    ada.finish()
    review_tasks.coach_waiting()
    parts = ("", "?brief=true", "/bundle", "/replay", "/lab?round=0", "/coach", "/verification")
    for part in parts:
        reply, name = ada.client.get(ada.path + part), part.partition("?")[0]
        path = f"{DUELS}/{{duel_id}}{name}"
        described = (
            document["paths"].get(path) or document["paths"][f"/api/v1/{{kind}}/{{id}}{name}"]
        )
        shape = described["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        body = json.loads(body_of(reply)) if reply.streaming else reply.json()
        jsonschema.validate(body, shape | {"components": document["components"]})
