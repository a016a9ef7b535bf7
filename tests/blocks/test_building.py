import pytest

from blocks.models import Builder, Sign
from blocks.world.commands import HUT
from tests.blocks.playing import Agent, assert_consistent, block_at, lay


def remedy(message):
    return message.rpartition("Try: ")[2]


def test_mining_gives_the_drop_and_placing_scores(ada):
    lay("log", (101, 29, 100))
    assert ada.do("mine 101 29 100")["message"] == "Mined log at (101, 29, 100): +1 log."
    ada.do("place ~2 ~ ~ log")
    assert (block_at(102, 29, 100), ada.builder.score, ada.builder.inventory) == ("log", 1, {})
    ada.do("mine ~2 ~ ~")
    assert (ada.builder.score, ada.builder.mined, ada.builder.placed) == (0, 2, 1)


@pytest.mark.parametrize(
    ("block", "drop"),
    [("stone", {"cobblestone": 1}), ("coal_ore", {"coal": 1}), ("lapis_ore", {"lapis": 4})],
)
def test_rock_needs_a_pickaxe(ada, block, drop):
    lay(block, (101, 29, 100))
    assert "needs a pickaxe. Try: find log" in ada.fail("mine 101 29 100")
    ada.carry(pickaxe=1)
    ada.do("mine 101 29 100")
    assert ada.builder.inventory == {"pickaxe": 1, **drop}


def test_only_natural_leaves_drop_saplings(ada):
    lay("leaves", (101, 29, 95), (110, 38, 104))
    assert 50 < ada.do("clear 101 29 95 110 38 104")["data"]["gained"]["sapling"] < 160
    again = ada.do("fill 101 29 95 110 38 104 leaves", "clear 101 29 95 110 38 104")
    assert again["data"]["gained"] == {"leaves": 1000}


def test_out_of_reach_gives_the_goto_that_helps(ada):
    ada.do("mine ~10 ~-1 ~10")
    ada.do(remedy(ada.fail("mine 111 28 100")), "mine 111 28 100")


def test_advice_leads_down_to_deep_ore(ada):
    ada.carry(pickaxe=1)
    lay("iron_ore", (120, 4, 100))
    for _ in range(5):
        [result] = ada.send("mine 120 4 100")["results"]
        if not result["ok"]:
            ada.do(remedy(result["message"]))
        else:
            break
    assert ada.builder.inventory["raw_iron"] == 1


def test_the_spawn_and_bedrock_cannot_be_changed(ada):
    ada.do("spawn", "mine ~4 ~-1 ~")
    assert "within 3 columns of the spawn" in ada.fail("mine ~3 ~-1 ~-3")
    assert "within 3 columns of the spawn" in ada.fail("place ~1 ~9 ~ dirt")
    lay("bedrock", (130, 29, 128))
    assert "cannot be mined" in ada.fail("mine 130 29 128")


def test_trust_is_one_way_and_can_be_ended(ada, bob):
    ada.carry(planks=3)
    bob.carry(glass=2)
    ada.do("fill 102 29 100 102 31 100 planks")
    bob.do("place 102 29 102 glass")
    assert 'belongs to "ada"' in bob.fail("mine 102 29 100")

    assert ada.do("trust BOB", "trust")["data"] == {"trusted": ["Bob"]}
    assert bob.send("fill 102 29 100 102 29 100 glass replace")["notices"] == [
        '"ada" now trusts you to change their blocks.'
    ]
    assert (ada.builder.score, bob.builder.score) == (2, 2)
    assert 'belongs to "Bob"' in ada.fail("mine 102 29 100")
    ada.do("untrust bob")
    assert "protected" in bob.fail("mine 102 30 100")


@pytest.mark.parametrize(
    ("mode", "changed"),
    [("", 48), ("keep", 48), ("replace", 64), ("hollow", 40), ("walls", 36), ("walls replace", 48)],
)
def test_fill_modes(ada, mode, changed):
    ada.carry(planks=64)
    assert ada.do(f"fill ~1 ~-1 ~1 ~4 ~2 ~4 planks {mode}")["data"]["changed"] == changed
    assert ada.builder.score == changed


def test_clear_skips_and_counts(ada, bob):
    bob.carry(planks=1)
    bob.do("place 102 29 100 planks")
    result = ada.do("clear 102 25 100 102 29 100")
    assert (result["data"]["changed"], result["data"]["skipped"]) == (3, 2)
    assert "1 protected, 1 needing a pickaxe" in result["message"]


@pytest.mark.parametrize(
    ("only", "left"),
    [
        ("dirt", ["air", "grass", "planks", "air", "glass"]),
        ("own", ["dirt", "grass", "planks", "air", "air"]),
        ("only my own Dirt", ["dirt", "grass", "planks", "air", "glass"]),
        ("natural", ["air", "air", "planks", "dirt", "glass"]),
    ],
)
def test_clear_can_be_limited_to_a_kind_or_an_owner(ada, bob, only, left):
    ada.carry(planks=1)
    bob.carry(dirt=1, glass=1)
    ada.do("place 102 29 100 planks", "trust bob")
    bob.do("place 102 30 100 dirt", "place 102 31 100 glass", f"clear 102 27 100 102 31 100 {only}")
    assert [block_at(102, y, 100) for y in range(27, 32)] == left


def test_whoever_takes_anothers_blocks_is_told_whose(ada, bob):
    ada.carry(planks=4)
    bob.carry(glass=1)
    ada.do("fill 102 29 100 102 32 100 planks", "trust bob")
    for command in ("mine 102 32 100", "fill 102 31 100 102 31 100 glass replace"):
        assert 'Took 1 placed by "ada".' in bob.do(command)["message"]
    cleared = bob.do("clear 102 28 100 102 32 100")
    assert cleared["data"]["taken_from"] == [{"username": "ada", "count": 2}]
    assert "stick is not a block" in bob.fail("clear 102 28 100 102 32 100 sticks")


def test_the_hut_takes_exactly_its_materials(ada):
    ada.carry(cobblestone=25, planks=51, glass=3)
    assert "Missing: 1 planks" in ada.fail(HUT)
    ada.carry(cobblestone=25, planks=52, glass=3)
    assert "Changed 80 blocks at (102, 28, 102) to (106, 31, 106)" in ada.do(HUT)["message"]
    assert set(ada.builder.inventory) <= {"dirt", "flower"}
    layers = ada.do("scan 102 30 102 106 30 106")["data"]["layers"]
    assert layers == [{"y": 30, "rows": ["ppopp", "p...p", "o...o", "p...p", "pp.pp"]}]
    assert ada.do(HUT)["data"]["changed"] == 0


def test_a_blueprint_is_all_or_nothing(ada, bob):
    ada.carry(planks=9)
    bob.carry(glass=1)
    bob.do("place 103 29 102 glass")
    assert "protected" in ada.fail("build 101 29 102 P=planks PPP")
    assert "Missing: 1 dirt" in ada.fail("build 101 28 102 D=dirt _D")  # Its own drops don't count.
    ada.do("build 101 29 102 P=planks PP.")


def test_a_hole_beside_water_fills_but_a_walled_room_does_not(ada):
    ada.carry(glass=30)
    lay("water", (105, 26, 95), (109, 28, 99))
    ada.do("clear 102 28 97 104 28 97", "mine 102 28 99")
    assert (block_at(102, 28, 97), block_at(102, 28, 99)) == ("water", "air")
    ada.do("place 106 29 96 glass", "mine 106 29 96")
    assert block_at(106, 29, 96) == "air"
    ada.do("build 106 27 96 G=glass GGG|G_G|GGG / GGG|G_G|GGG")
    assert block_at(107, 27, 97) == "air"
    assert "only water" in ada.fail("mine 105 28 95")


def test_online_players_cannot_be_built_over_and_offline_ones_come_back_on_top(ada, bob):
    ada.carry(planks=5, torch=1)
    bob.do("look")
    assert '"Bob" is standing' in ada.fail("place 104 30 100 planks")
    assert "you are standing" in ada.fail("place ~ ~ ~ planks")
    ada.do("place ~ ~ ~ torch")
    Builder.objects.filter(player=bob.player).update(last_seen=None)
    ada.do("fill 104 29 100 104 32 100 planks")
    assert bob.send("look")["player"]["y"] == 33


def test_players_drop_when_their_ground_is_mined(ada, bob):
    bob.do("look")
    assert "You dropped to (100, 27, 100)" in ada.do("clear 100 27 100 104 28 100")["message"]
    assert bob.builder.at == (104, 27, 100)


def test_signs(ada, bob):
    ada.do("sign 102 29 100 first", 'sign 102 29 100 Say "hi",\n  <b>Friend</b>')
    assert 'by "ada": "Say \\"hi\\", <b>Friend</b>"' in bob.do("look")["message"]
    assert (ada.builder.score, ada.builder.inventory) == (0, {})
    refusal = bob.fail("sign 102 29 100 mine now")
    assert ('belongs to "ada"' in refusal, remedy(refusal).split()[0]) == (True, "goto")
    assert "120 characters" in ada.fail("sign 101 29 100 " + "x" * 121)
    ada.do("mine 102 29 100")
    assert (Sign.objects.count(), ada.builder.inventory) == (0, {})


def test_a_player_has_at_most_200_signs(ada):
    ada.do(*(f"sign ~{n % 20 - 10} ~3 ~{n // 20} number {n}" for n in range(200)))
    ada.do(remedy(ada.fail("sign ~ ~5 ~ one more")), "sign ~ ~5 ~ one more")
    assert_consistent()


def test_limits_on_changed_blocks(ada):
    ada.carry(planks=2000)
    assert "up to 1,000 blocks" in ada.fail("fill ~1 ~ ~1 ~10 ~10 ~10 planks")
    assert "up to 1,000 blocks" in ada.fail("clear 0 0 0 255 63 255")
    assert "9,261 cells" in ada.fail("fill 0 30 0 250 30 250 planks walls")
    fill, clear = "fill ~1 ~ ~1 ~10 ~9 ~10 planks", "clear ~1 ~ ~1 ~10 ~9 ~10"
    results = ada.send(fill, clear, fill, clear, fill, "mine ~1 ~ ~1", "inv")["results"]
    assert [result["ok"] for result in results] == [True] * 5 + [False, True]
    assert "at most 5,000 blocks" in results[5]["message"]


def test_building_at_the_corners_of_the_world(meadow):
    for name, x, z in [("west", 0, 0), ("east", 255, 255)]:
        agent = Agent(name, at=(x, 29, z), planks=5)
        lay("stone", (x, 29, z), (x, 62, z))
        agent.do(f"goto {abs(x - 1)} 63 {z}", "map 32", "scan", "look")
        lay("stone", (x, 63, z))
        assert (
            agent.do(f"goto {x} {z}", "look", "scan", "find grass", "goto ~ ~ ~")["data"]["y"] == 64
        )
        assert "outside the world" in agent.fail("place ~ ~ ~ planks")
