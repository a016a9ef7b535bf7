import pytest

from blocks import actions
from blocks.models import Builder, Change, ChatLine, StatusUpdate
from blocks.world.commands import COMMANDS
from blocks.world.tables import BLOCKS, RECIPES
from tests.blocks.playing import API, Agent, block_at


def test_a_newcomer_appears_at_the_spawn_and_gets_the_documented_reply(island):
    reply = Agent("new").post("commands", text="# a comment\r\n\r\nlook\r\ncraft pickaxe").json()
    assert (reply["ok"], reply["failed"], reply["new_chat"], reply["notices"]) == (True, 1, [], [])
    assert [(r["command"], r["ok"]) for r in reply["results"]] == [
        ("look", True),
        ("craft pickaxe", False),
    ]
    assert reply["results_text"].startswith("> look\nYou are at")
    expected = {"username": "new", "standing_on": "grass", "score": 0, "inventory": {}}
    assert reply["player"].items() >= (expected | island.spawn._asdict()).items()
    assert reply["next_actions"][0] == "find log # a log, for planks"
    assert set(reply["camp_check"]) == {"puzzle", "token"}


def test_the_brief_form(ada):
    reply = ada.post("commands", commands=["map"], brief=True).json()
    assert "results_text" not in reply
    assert set(reply["results"][0]) == {"command", "ok", "message"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"commands": ["say hi"] + ["inv"] * 200}, 400, "at most 200 commands"),
        ({"text": "say hi\n" + "inv\n" * 200}, 400, "at most 200 commands"),
        ({}, 400, '{"commands"'),
        ({"commands": [1]}, 422, "must be text"),
    ],
)
def test_refused_requests_run_nothing(ada, body, status, cause):
    response = ada.post("commands", **body)
    assert (response.status_code, ChatLine.objects.count()) == (status, 0)
    assert cause in response.json()["message"]
    assert response.json()["camp_check"]


@pytest.mark.parametrize("endpoint", ["commands", "status"])
def test_posts_need_a_token_and_an_answer(ada, client, endpoint):
    post = {
        "data": {"text": "say hi", "rating": 5, "review": "Hm."},
        "content_type": "application/json",
    }
    assert client.post(f"{API}/{endpoint}", **post).status_code == 401
    assert client.post(f"{API}/{endpoint}", **post, headers=ada.headers).status_code == 428
    assert not ChatLine.objects.exists()
    assert not StatusUpdate.objects.exists()


def test_a_crash_undoes_the_whole_request(ada, monkeypatch):
    monkeypatch.setattr(actions, "_finish", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        actions.run_commands(ada.player, ["mine ~1 ~-1 ~", "say done"])
    assert (block_at(101, 28, 100), Change.objects.count(), ada.builder.mined) == ("grass", 0, 0)


def test_state_signed_in_and_out(ada, client):
    ada.do("say hello")
    signed_out = client.get(f"{API}/state").json()
    assert (signed_out["player"], signed_out["world"]["sea_level"]) == (None, 24)
    assert signed_out["online_players"][0]["username"] == "ada"
    assert signed_out["recent_chat"][0]["text"] == "hello"

    newcomer = Agent("new").get("state").json()
    assert "standing on grass" in newcomer["look_text"]
    assert (newcomer["player"]["score"], Builder.objects.count()) == (0, 1)


def test_chat_pages_forward_from_an_id(ada, client):
    ada.do(*(f"say {word}" for word in "abcde"))

    def texts(query):
        return "".join(
            line["text"] for line in client.get(f"{API}/chat?{query}").json()["messages"]
        )

    first = ChatLine.objects.earliest("id").pk
    assert [texts(""), texts("limit=2"), texts(f"limit=2&after={first}")] == ["abcde", "de", "bc"]
    assert client.get(f"{API}/chat?after=x").status_code == 422


def test_status_records_the_games_own_figures(ada):
    ada.do("mine ~1 ~-1 ~", "place ~2 ~ ~ dirt")
    reply = ada.post("status", rating=8, review="Good.\x00 Very good.", score=999).json()
    assert (reply["score"], reply["mined"], reply["placed"], reply["crafted"]) == (1, 1, 1, 0)
    assert StatusUpdate.objects.get().text == "Good. Very good."
    for bad in [{"rating": 11}, {"review": " "}, {"review": "x" * 1001}]:
        assert ada.post("status", **{"rating": 5, "review": "Fine.", **bad}).status_code == 422


def test_the_board_ranks_by_standing_blocks_without_the_banned(ada, bob):
    cheat = Agent("cheat", at=(50, 29, 50))
    for agent, count in [(ada, 1), (bob, 2), (cheat, 3)]:
        agent.carry(dirt=count)
        agent.do(f"fill ~1 ~1 ~ ~1 ~{count} ~ dirt")
    cheat.player.is_active = False
    cheat.player.save()
    assert [str(builder) for builder in Builder.objects.ranked()] == ["Bob", "ada"]


@pytest.mark.parametrize("form", ["rules", "rules.md", "rules.json"])
def test_the_rules_come_from_the_tables_with_this_sites_address(db, client, settings, form):
    settings.ARCADE_ORIGIN = "https://arcade.example"
    text = client.get(f"/games/blocks-world/{form}").content.decode()
    names = [*(block.name for block in BLOCKS), *RECIPES, *(command.name for command in COMMANDS)]
    assert [name for name in names if name not in text] == []
    assert "curl -s https://arcade.example/games/blocks-world/api/commands" in text
