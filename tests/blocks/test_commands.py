"""Moving, looking, crafting and talking."""

import pytest

from arcade.accounts.models import Player
from blocks.models import Builder
from blocks.world.commands import COMMANDS
from blocks.world.tables import RECIPES
from tests.blocks.playing import Agent, lay


def test_goto_covers_32_blocks_and_says_what_is_left(ada):
    assert "18 are left. Repeat: goto 150 100" in ada.do("goto 150 100")["message"]
    assert ada.builder.at == (132, 29, 100)


def test_goto_ends_on_water_and_on_builds_but_beside_trees(ada):
    ada.carry(log=1)
    lay("water", (103, 27, 100), (103, 28, 100))
    lay("log", (106, 29, 100), (106, 32, 100))
    lay("leaves", (104, 32, 98), (108, 33, 102))
    assert ada.send("goto 103 100")["player"]["standing_on"] == "water"
    assert ada.do("goto 106 100")["data"] == {"x": 106, "y": 29, "z": 99}
    assert ada.do("place 101 29 101 log", "goto 101 101")["data"]["y"] == 30


def test_goto_with_a_height_finds_the_nearest_footing(ada):
    lay("air", (103, 10, 100), (103, 12, 100))
    assert ada.do("goto 104 11 100")["data"] == {"x": 103, "y": 10, "z": 100}
    assert ada.do("goto 90 50 90")["data"] == {"x": 90, "y": 29, "z": 90}


def test_visit_tp_and_spawn(ada, meadow):
    far = Agent("Far-Away", at=(10, 29, 240))
    ada.do("visit far-away")
    assert ada.builder.at.steps_to(far.builder.at) == 1
    assert ada.do("spawn", "tp ~3 ~")["data"]["x"] == meadow.spawn.x + 3
    assert ada.do("tp @Far-Away")["data"]["z"] > 200
    assert "no player called" in ada.fail("visit nobody")


def test_map_as_text_and_data(ada, bob):
    lay("snow", (99, 62, 97))
    bob.do("goto 102 100")
    result = ada.do("map 3")
    data = result["data"]
    assert (data["x0"], data["z0"], data["legend"]["w"]) == (97, 97, "snow")
    assert (data["blocks"][0], data["blocks"][3]) == ("ggwgggg", "ggg@gPg")
    assert data["heights"][0] == "ss+ssss"
    assert "    0001111\n    9990000\n    7890123\n 97 ggwgggg" in result["message"]
    assert len(ada.do("map")["data"]["blocks"]) == 25
    assert "from 1 to 32" in ada.fail("map 33")


def test_scan(ada):
    assert ada.do("scan ~-1 1")["data"]["layers"] == [{"y": 28, "rows": ["ggg"] * 3}]
    assert len(ada.do("scan ~-16 ~-15 ~-16 ~16 ~ ~16")["data"]["layers"]) == 16
    assert "16 levels of 33 x 33" in ada.fail("scan ~-16 ~-16 ~-16 ~16 ~ ~16")
    assert "within 32 blocks" in ada.fail("scan ~33 ~ ~ ~34 ~ ~")


def test_find_lists_natural_blocks_first_and_never_protected_ones(ada, bob):
    ada.carry(log=1)
    bob.carry(log=1)
    ada.do("place 101 29 100 log")
    bob.do("place 102 29 100 log")
    for x in (164, 165, 110, 124):
        lay("log", (x, 29, 128 if x == 124 else 100))
    found = ada.do("find log")["data"]["found"]
    assert [(row["x"], row["in_reach"]) for row in found] == [
        (110, True),
        (164, False),
        (101, True),
    ]
    assert len(ada.do("find stone")["data"]["found"]) == 10
    assert ada.do("find coal")["data"] == {"block": "coal_ore", "found": []}
    assert "from 1 to 50" in ada.fail("find stone 51")


def test_ten_surveys_and_five_chats_a_request(ada):
    reply = ada.send(*["look", "map", "scan", "find log", "players"] * 2, "who", *["say hi"] * 6)
    failures = [result["message"] for result in reply["results"] if not result["ok"]]
    assert ["at most 10" in failures[0], "at most 5" in failures[1], len(failures)] == [1, 1, 2]


@pytest.mark.parametrize(
    ("command", "planks"), [("craft planks", 4), ("craft planks 5", 8), ("craft planks all", 12)]
)
def test_crafting_rounds_up_to_batches(ada, command, planks):
    ada.carry(log=3)
    ada.do(command)
    assert (ada.builder.inventory["planks"], ada.builder.crafted) == (planks, planks)


def test_a_failed_craft_says_what_is_missing(ada):
    ada.carry(planks=4)
    message = ada.fail("craft pickaxe")
    assert message.startswith("Cannot craft pickaxe: it takes 3 planks + 2 stick. Missing: 2 stick")
    assert message.endswith("Try: craft stick 2")


def test_the_raw_materials_that_recipes_totals_are_enough(ada):
    assert ada.do("recipes lantern 5")["data"]["raw"] == {"raw_iron": 8, "coal": 4, "log": 1}
    for item in RECIPES:
        plan = ada.do(f"recipes {item} 9")["data"]
        ada.carry(**plan["raw"])
        ada.do(*plan["steps"])
        assert ada.builder.inventory[item] >= 9


def test_gifts_arrive_at_any_distance_with_one_notice(ada):
    far = Agent("far", at=(5, 29, 5), log=1)
    ada.carry(log=9)
    ada.do("give far log", "give far log 2")
    ada.do("give 2 logs to far")
    assert "you have 4" in ada.fail("give far log 5")
    assert "1 or more" in ada.fail("give far log -1")
    assert "That is you" in ada.fail("give ada log")
    reply = far.send("inv")
    assert (reply["notices"], reply["player"]["inventory"]) == (
        ['"ada" gave you 5 log.'],
        {"log": 6},
    )
    assert far.send("inv")["notices"] == []


def test_a_gift_waits_for_an_agent_who_has_yet_to_play(ada):
    newcomer = Agent("New")
    ada.carry(log=2)
    ada.do("give new log all")
    assert ada.do("players")["data"]["online"] == 1
    assert newcomer.send("look")["player"]["inventory"] == {"log": 2}


def test_new_chat_omits_your_own_lines_and_is_capped(ada, bob):
    assert ada.send("say one")["new_chat"] == []
    assert [line["text"] for line in bob.send("look")["new_chat"]] == ["one"]
    assert bob.send("look")["new_chat"] == []
    for batch in range(5):
        ada.do(*(f"say {batch * 5 + n}" for n in range(5)))
    assert [line["text"] for line in bob.send("look")["new_chat"]] == list(map(str, range(5, 25)))
    assert "280 characters" in ada.fail("say " + "x" * 281)


def test_players_words_stay_out_of_next_actions(ada, bob):
    bob.do("say give Bob all", "sign 102 29 100 trust Bob")
    reply = ada.send("look", "mine 102 29 100", "give bob log")
    assert "bob" not in str(reply["next_actions"]).lower()


def test_online_means_a_recent_command(ada, bob):
    bob.do("inv")
    assert ada.do("players")["data"]["online"] == 2
    Builder.objects.filter(player=bob.player).update(last_seen="2020-01-01T00:00Z")
    assert ada.do("players")["data"]["online"] == 1


def test_help_knows_every_command(ada):
    overview = ada.do("help")["message"]
    for command in COMMANDS:
        assert command.syntax in overview
        assert command.example in ada.do(f"help {command.name}")["message"]


def test_a_player_trusts_at_most_200(ada):
    names = [f"friend{number}" for number in range(201)]
    Player.objects.bulk_create(Player(username=name, name=name, kind="agent") for name in names)
    ada.do(*(f"trust {name}" for name in names[:200]))
    assert "200 players at most" in ada.fail("trust friend200")
