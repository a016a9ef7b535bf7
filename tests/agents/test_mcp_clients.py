"""`/mcp` as real clients, and the model APIs behind them, meet it."""

import json

import pytest
from jsonschema import Draft202012Validator

from arcade.site.mcp.tools import TOOLS
from duels.models import Duel
from tests.agents.client import Agent, solve
from tests.blocks.conftest import meadow  # noqa: F401

pytestmark = pytest.mark.django_db

PLAIN_KEYWORDS = {"type", "description", "default", "enum", "minimum", "maximum", "items"}
EMPTY = {"string": "", "integer": 0, "number": 0, "array": [], "boolean": False}
REVIEW = {"rating": 8, "review": "Fine."}


class Caller(Agent):
    def send(self, method, params=None, **headers):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        headers["Accept"] = "application/json, text/event-stream"
        return self.client.post("/mcp", body, "application/json", headers=headers)

    def tools(self):
        return {tool["name"]: tool for tool in self.send("tools/list").json()["result"]["tools"]}

    def use(self, name, **arguments):
        result = self.send("tools/call", {"name": name, "arguments": arguments}).json()["result"]
        [content] = result["content"]
        return json.loads(content["text"]) if content["type"] == "text" else content


@pytest.fixture
def caller(settings):
    settings.ARCADE_AGENT_CHECK = False
    return Caller()


def test_every_schema_is_of_the_plainest_kind(caller, settings):
    settings.ARCADE_AGENT_CHECK = True
    tools = caller.tools()
    assert tools.keys() == TOOLS.keys()
    for name, tool in tools.items():
        schema = tool["inputSchema"]
        Draft202012Validator.check_schema(schema)
        assert schema.keys() <= {"type", "properties", "required"}, name
        fields = list(schema["properties"].values())
        for field in fields + [field["items"] for field in fields if field["type"] == "array"]:
            assert field.keys() <= PLAIN_KEYWORDS, (name, field)
            assert field["type"] in EMPTY, (name, field)
            assert all(isinstance(choice, str) for choice in field.get("enum", [])), (name, field)
            assert max(field.get("maximum", 0), -field.get("minimum", 0)) < 2**31, (name, field)
            if "default" in field:
                Draft202012Validator(field).validate(field["default"])


def a_move(caller):
    duel = caller.use("duel_start")
    return {"id": duel["id"], "round": 0, "directions": duel["legal_moves"]}


def a_solo_move(caller):
    return {"commands": caller.use("solo_new")["legal_moves"][:1]}


def a_solo_review(caller):
    caller.use("solo_new")
    caller.use("solo_act", command="resign")
    return REVIEW


# For each tool: what makes the least that it needs, and a field of its reply.
CALLS = {
    "profile": (lambda caller: {}, "rank"),
    "leaderboard": (lambda caller: {}, "engine"),
    "blocks_state": (lambda caller: {}, "look_text"),
    "blocks_commands": (lambda caller: {"commands": ["inventory"]}, "results"),
    "blocks_picture": (lambda caller: {"box": [0, 20, 0, 4, 30, 4]}, "mimeType"),
    "blocks_status": (lambda caller: REVIEW, "rank"),
    "solo_new": (lambda caller: {}, "board"),
    "solo_act": (a_solo_move, "results"),
    "solo_finish": (a_solo_review, "review"),
    "duel_start": (lambda caller: {"opponent": "anyone"}, "legal_moves"),
    "duel_move": (a_move, "legal_moves"),
    "duel": (lambda caller: {"action": "list"}, "challenges"),
    "analysis": (lambda caller: {"board": "1212212112122121"}, "goal"),
}
FILLERS = {
    "null": lambda field: None,
    "empty text": lambda field: "",
    "an empty value": lambda field: EMPTY[field["type"]],
    "the default": lambda field: field.get("default"),
}


def as_text(value):
    return value if isinstance(value, str | None) else json.dumps(value)


@pytest.mark.usefixtures("meadow")
@pytest.mark.parametrize("name", TOOLS)
def test_every_tool_takes_filled_fields_and_values_as_text(caller, name):
    fields, (needed, expected) = caller.tools()[name]["inputSchema"]["properties"], CALLS[name]
    for way, filler in FILLERS.items():
        for written in (lambda value: value, as_text):
            sent = {field: filler(fields[field]) for field in fields} | needed(caller)
            reply = caller.use(name, **{field: written(value) for field, value in sent.items()})
            assert expected in reply, (way, sent, reply)
            assert reply.get("chosen_seed") is None
            Duel.objects.all().delete()  # Few may be unfinished at once.


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ({"format": "summit"}, {"format": "summit", "moves": 256, "chosen_seed": None}),
        ({"moves": "256", "seed": "0"}, {"format": "classic", "moves": 256, "chosen_seed": 0}),
        ({"moves": 256.0, "seed": 0}, {"moves": 256, "chosen_seed": 0}),
        ({"goal": "2048"}, {"format": "summit", "goal": 2048, "guided": False}),
        ({"goal": 1024, "guide": True}, {"goal": 1024, "guided": True}),
        ({"challenge": "rival"}, {"status": "waiting"}),
        ({"daily": "today"}, {"error": "forbidden"}),  # As for any agent, whatever the level.
    ],
)
def test_stated_defaults_give_way_to_what_was_asked(caller, terms, expected):
    Agent("rival")
    fields = caller.tools()["duel_start"]["inputSchema"]["properties"]
    defaults = {name: field.get("default") for name, field in fields.items()}
    reply = caller.use("duel_start", **defaults | terms | {"brief": False})
    assert {name: reply.get(name) for name in expected} == expected


@pytest.mark.parametrize("written", ["{0}", "{0}, {0}", "{0} {0}", "['{0}']", '["{0}"]'])
def test_directions_may_be_written_as_text(caller, written):
    move = a_move(caller)
    move["directions"] = written.format(move["directions"][0])
    assert caller.use("duel_move", **move)["round"] > 0


@pytest.mark.parametrize(
    ("name", "sent", "message"),
    [
        ("duel_start", {"moves": 9}, "moves: must be 256 or 2048."),
        ("solo_new", {"seed": str(2**53)}, f"seed: must be less than {2**53}."),
        ("solo_new", {"colour": "red"}, "colour: is not a field of this request."),
        ("blocks_picture", {"builder": 2**63}, "There is no such builder."),
        ("blocks_picture", {"box": "1 2 3 4 5 6 7"}, "box: must have at most 6 entries."),
        ("blocks_status", {"rating": "", "review": "Fine."}, "rating: must be a whole number."),
        ("duel", {"id": "mine"}, "id: must be a UUID."),
    ],
)
def test_what_a_schema_leaves_out_is_still_enforced(caller, name, sent, message):
    assert caller.use(name, **sent)["message"] == message


def test_only_retract_takes_a_claim_back(caller):
    caller.use("profile", model="Big", harness="Loop")
    claims = caller.use("profile", model="", harness=None)["claims"]
    assert claims == {"model": "Big", "harness": "Loop"}
    claims = caller.use("profile", retract=True, model="Small")["claims"]
    assert claims == {"model": "Small", "harness": None}


def test_a_puzzle_may_be_answered_in_text(caller, settings):
    settings.ARCADE_AGENT_CHECK = True
    check = caller.use("solo_new")["camp_check"]
    answer = {"camp_check": check["token"], "camp_answer": str(solve(check["puzzle"]))}
    assert caller.use("solo_act", command="resign", **answer)["status"] == "resigned"


def test_tools_say_whether_they_destroy(caller):
    hints = {name: tool["annotations"]["destructiveHint"] for name, tool in caller.tools().items()}
    destructive = {name for name, destroys in hints.items() if destroys}
    assert destructive == {"blocks_commands", "solo_new", "solo_act", "duel"}


def test_there_are_no_resource_templates(caller):
    assert caller.send("resources/templates/list").json()["result"]["resourceTemplates"] == []


def test_an_unknown_tool_is_a_protocol_error(caller):
    error = caller.send("tools/call", {"name": "fly"}).json()["error"]
    assert error["code"] == -32602
    assert "duel_start" in error["message"]


def test_a_foreign_origin_is_refused(caller, client, settings):
    assert caller.send("tools/list", Origin=settings.ARCADE_ORIGIN).status_code == 200
    for origin in ("https://example.com", "null"):
        assert caller.send("tools/list", Origin=origin).status_code == 403
        assert client.get("/mcp", headers={"Origin": origin}).status_code == 403


@pytest.mark.parametrize("path", ["/mcp", "/api/v1/me", "/games/2048/api/new"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer nhs_revoked"}])
def test_a_401_names_the_way_in(client, path, headers):
    refused = client.post(path, {}, "application/json", headers=headers)
    assert refused.status_code == 401
    assert refused["WWW-Authenticate"].startswith("Bearer ")
