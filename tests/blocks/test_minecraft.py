"""What language models bring from Minecraft's Java and Bedrock commands."""

import time
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blocks import actions
from blocks.world import batch
from blocks.world.geometry import Box, Point
from blocks.world.limits import COMMAND_LENGTH
from tests.blocks.playing import assert_consistent, block_at, lay

CELL = "102 28 100"  # Grass.
COLUMN = "102 26 100 102 30 100"  # Dirt, dirt, grass, air, air.
CUBE = "102 27 102 105 30 105"
STOCK = dict.fromkeys(["dirt", "log", "planks", "torch", "red_concrete", "white_concrete"], 99)


def column():
    return [block_at(102, y, 100) for y in range(26, 31)]


def effect(builder, island, command):
    """All that a command says and does, without storing any of it."""
    turn = actions.begin_turn(builder, island)
    turn.rng = Random(0)
    [result] = batch.run_batch(turn, [command])
    blocks = turn.grid.blocks(Box.around(Point(100, 29, 100), 10)).tobytes()
    return result.ok, result.message, result.data, turn.me.at, turn.carried, blocks


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("goto 110.5 118.5", "goto 110 118"),
        ("goto ~-0.5 ~ ~.9", "goto 99 29 100"),
        ("goto 100.99999999999999999999 101.", "goto 100 101"),
        ("mine x=102.7, y=28.0, z=100.2", f"mine {CELL}"),
        ("scan 28.5 radius 2.5", "scan 28 2"),
        ("side south 101.5 28 99.5 103.5 30 101.5", "side south 101 28 99 103 30 101"),
        ("sign 102.5 29.5 ~-0.5 1.5 km", "sign 102 29 99 1.5 km"),
        ("build ~2.5~~ L=oak_log[axis=y],P=planks LP", "build 102 29 100 L=log,P=planks LP"),
        ('build ~2 ~ ~ R=concrete ["color":"red"] R', "build 102 29 100 R=red_concrete R"),
        ("/tp @s 110.5 29 118.5 -90.0 ~", "goto 110 29 118"),
        ("/teleport @p ~~~5 facing entity Bob eyes", "goto 100 29 105"),
        ("/tp Ada 110 29 118 facing 0 0 0 true", "goto 110 29 118"),
        ("/tp @s Bob", "visit bob"),
        ("/minecraft:setblock ~2~~ minecraft:oak_log[axis=y]", "place 102 29 100 log"),
        ("setblock ~2 ~ ~ dark_oak_log[axis = x, waterlogged=false] keep", "place ~2 ~ ~ log"),
        ('setblock ~2 ~ ~ log ["old_log_type"="birch","pillar_axis"="z"]', "place ~2 ~ ~ log"),
        ("setblock ~2 ~ ~ log variant=oak,axis=y", "place ~2 ~ ~ log"),
        ("setblock ~2 ~ ~ wall_torch[facing=north]", "place ~2 ~ ~ torch"),
        ("setblock ~2 ~ ~ torch 5", "place ~2 ~ ~ torch"),
        ("setblock ~2 ~ ~ dirt [] replace", "place ~2 ~ ~ dirt"),
        ("setblock ~2 ~ ~ concrete 14", "place ~2 ~ ~ red_concrete"),
        ("setblock ~2 ~ ~ concrete:14", "place ~2 ~ ~ red_concrete"),
        ("setblock ~2 ~ ~ concrete 0", "place ~2 ~ ~ white_concrete"),
        ("setblock ~2 ~ ~ red_concrete 0", "place ~2 ~ ~ red_concrete"),
        (f"setblock {CELL} air", f"mine {CELL}"),
        (f"setblock {CELL} minecraft:air 0 destroy", f"mine {CELL}"),
        (f"setblock {CELL} planks destroy", f"place {CELL} planks replace"),
        (f"fill {CUBE} dirt 0 hollow", f"fill {CUBE} dirt hollow"),
        (f"fill {CUBE} air hollow", f"fill {CUBE} air hollow replace"),
        (f"fill {CUBE} planks outline", f"fill {CUBE} planks hollow"),
        (f"fill {CUBE} planks strict", f"fill {CUBE} planks replace"),
        (f"fill {CUBE} replace with planks", f"fill {CUBE} planks replace"),
        (f"fill {CUBE} air replace dirt", f"clear {CUBE} dirt"),
        (f"fill {CUBE} air 0 replace dirt -1", f"clear {CUBE} dirt"),
        (f"fill {CUBE} air replace grass_block[snowy=false]", f"clear {CUBE} grass"),
        (f"fill {CUBE} air destroy", f"clear {CUBE}"),
        ("give Bob minecraft:oak_log[axis=y] 5", "give bob log 5"),
        ("give Bob concrete:14 5", "give bob red_concrete 5"),
    ],
)
def test_it_does_what_the_clean_form_does(ada, bob, meadow, typed, clean):
    ada.carry(**STOCK)
    done = effect(ada.builder, meadow, typed)
    assert done[0], done[1]
    assert done == effect(ada.builder, meadow, clean)


def test_setting_air_to_air_is_no_failure(ada, meadow):
    is_ok, message, *_ = effect(ada.builder, meadow, "setblock 102 30 100 air")
    assert is_ok
    assert message.startswith("Nothing changed")


@pytest.mark.parametrize(
    ("rest", "left"),
    [
        ("planks replace dirt", "planks planks grass air air"),
        ("planks replace air", "dirt dirt grass planks planks"),
        ("planks replace grass hollow", "dirt dirt planks air air"),
        ("planks replace dirt destroy", "planks planks grass air air"),
        ("planks 0 keep", "dirt dirt grass planks planks"),
        ("air replace dirt", "air air grass air air"),
        ("air replace dirt outline", "air air grass air air"),
        ("air replace air", "dirt dirt grass air air"),
        ("stone replace bricks", "dirt dirt grass air air"),
    ],
)
def test_a_filter_or_keep_is_obeyed(ada, rest, left):
    ada.carry(planks=5, stone_bricks=5)
    ada.do(f"fill {COLUMN} {rest}")
    assert column() == left.split()
    assert_consistent()


def test_water_can_be_the_filter(ada):
    ada.carry(planks=1)
    lay("water", (102, 27, 100))
    ada.do(f"fill {COLUMN} planks replace water")
    lay("water", (102, 26, 100))
    ada.do(f"fill {COLUMN} air replace water")
    assert column() == ["air", "planks", "grass", "air", "air"]


def test_replacing_one_block_collects_the_old_one_and_is_free_to_repeat(ada):
    ada.carry(planks=2)
    assert "Collected +1 dirt" in ada.do("setblock 102 27 100 planks replace dirt")["message"]
    assert "already holds" in ada.do("setblock 102 27 100 planks replace")["message"]
    assert (ada.builder.inventory, ada.builder.score) == ({"planks": 1, "dirt": 1}, 1)


def test_hollow_says_how_to_empty_what_it_left_inside(ada):
    ada.carry(planks=99)
    message = ada.do(f"fill {CUBE} planks hollow")["message"]
    assert "Left 4 inside" in message
    assert ada.do(message.rpartition(": ")[2])["data"]["changed"] == 4


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("goto -0.5 100", "(-1, 29, 100) is outside the world"),
        ("tp ^ ^ ^5", "Use ~"),
        ("sign ^ ^ ^1 Hello", "Use ~"),
        ("tp Bob 110 29 110", "moves only you"),
        ("tp @a ~ ~ ~", "moves only you"),
        ("tp 1 2 3 4 5 6", "found 6 coordinates"),
        ("give @s planks 64", "Nothing is free"),
        ("give @a planks 64", "Name another player"),
        ("setblock ~2 ~ ~ oak_stairs[facing=east]", "use planks"),
        ("//set dirt", "Did you mean fill?"),
        ("setblock ~2 ~ ~ wool 14", "Try: recipes red_concrete"),
        ("setblock ~2 ~ ~ stone 1", "Leave the number out"),
        ("setblock ~2 ~ ~ concrete 9", '"cyan concrete"'),
        ('setblock ~2 ~ ~ stone ["stone_type"="granite"]', '"granite stone"'),
        ("setblock ~2 ~ ~ dirt[replace=air]", "Leave replace=air out"),
        ('setblock ~2 ~ ~ oak_sign{Text1:"Hi"}', "no NBT data"),
        ("setblock 102 29 dirt 0", "Expected 3 coordinates, but found 2"),
        ("setblock ~2 ~ ~ dirt hollow", "use fill"),
        (f"setblock {CELL} planks", "Add replace"),
        (f"setblock {CELL} planks keep", "there is grass"),
        (f"setblock {CELL} air keep", "leave keep out"),
        (f"setblock {CELL} air replace dirt", "holds grass"),
        (f"fill {COLUMN} air keep", "leave keep out"),
        (f"fill {COLUMN} air replace #minecraft:logs", "no block tags"),
        (f"fill {COLUMN} air replace #logs", "no block tags"),
        (f"fill {COLUMN} air replace dirt 1", "data value 1"),
        (f"fill {COLUMN} air replace 3", "Name a block"),
        (f"fill {COLUMN} air replace obsidian", '"obsidian"'),
        (f"fill {COLUMN} air replace stick", "not a block"),
        (f"fill {COLUMN} planks keep replace", "Give one of them"),
        (f"fill {COLUMN} planks hollow walls", "one shape"),
        (f"fill {COLUMN} planks keep dirt", "Only replace"),
        (f"fill {COLUMN} replace stone with bricks", "new block first"),
        ("mine log 5", "Try: find log"),
    ],
)
def test_what_has_no_meaning_here_is_refused_with_advice(ada, command, advice):
    ada.carry(**STOCK, stone=9, stone_bricks=9, concrete=9)
    assert advice in ada.fail(command)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("setblock 102 29 100 air", "protected"),
        ("setblock 102 29 100 planks destroy", "protected"),
        (f"fill {COLUMN} planks replace glass", "protected"),
        (f"fill {COLUMN} planks replace dirt", "Missing: 1 planks"),
        ("setblock 102 25 100 planks replace", "needs a pickaxe"),
        ("setblock 111.5 28 100 planks replace", "Try: goto"),
        ("fill 0 0 0 99 9 99 planks replace dirt", "up to 1,000 blocks"),
    ],
)
def test_the_rules_still_hold(ada, bob, command, reason):
    ada.carry(planks=1)
    bob.carry(glass=1)
    bob.do("place 102 29 100 glass")
    assert reason in ada.fail(command)


def test_a_dry_run_counts_only_what_the_filter_matches(ada):
    reply = ada.post("commands", text=f"fill {COLUMN} log 0 replace dirt", dry_run=True).json()
    assert (reply["dry_run"]["missing"], column()[0]) == ({"log": 2}, "dirt")


@st.composite
def spelt_point(draw):
    clean, typed = [], []
    for origin in (100, 29, 100):
        step, hundredths = draw(st.integers(-3, 3)), draw(st.integers(0, 99))
        exact = step + hundredths / 100
        clean.append(str(origin + step))
        typed.append(draw(st.sampled_from([f"~{step}", f"~{exact:.2f}", f"{origin + exact:.2f}"])))
    return " ".join(typed), " ".join(clean)


@st.composite
def spelt_block(draw):
    name = draw(st.sampled_from(["air", "dirt", "grass", "log", "red_concrete"]))
    tails = ["", " 0", " []", "[axis=y]", "[facing = east, lit=true]", ' ["pillar_axis":"x"]']
    return draw(st.sampled_from(["", "minecraft:"])) + name + draw(st.sampled_from(tails)), name


MODES = [("", ""), ("keep", "keep"), ("destroy", "replace"), ("outline", "hollow")]


def test_any_spelling_does_what_the_clean_form_does(ada, meadow):
    ada.carry(**STOCK)
    builder = ada.builder
    filters = spelt_block().map(lambda pair: [f"replace {name}" for name in pair])

    @settings(max_examples=150)
    @given(
        st.lists(spelt_point(), min_size=1, max_size=2),
        spelt_block(),
        st.sampled_from(MODES) | filters,
    )
    def check(points, block, mode):
        command = ("/setblock", "place") if len(points) == 1 else ("/fill", "fill")
        typed, clean = map(" ".join, zip(command, *points, block, mode, strict=True))
        ok, _, *outcome = effect(builder, meadow, typed)  # A refusal of ~ says more.
        clean_ok, _, *clean_outcome = effect(builder, meadow, clean)
        assert (ok, outcome) == (clean_ok, clean_outcome)

    check()


@pytest.mark.parametrize("start", ["fill ~ ~ ~ ~ ~ ~ log", "build ~ ~ ~ L=log", "tp ", "sign 1."])
def test_the_longest_commands_are_read_quickly(ada, meadow, start):
    turn = actions.begin_turn(ada.builder, meadow)
    pieces = ["[", "[a=", "{", '":', "~", "9", "1.", " 0", " a 0", " axis=y", " replace", "#", "a"]
    lines = [(start + piece * COMMAND_LENGTH)[:COMMAND_LENGTH] for piece in pieces]
    began = time.process_time()
    batch.run_batch(turn, lines)
    assert time.process_time() - began < 1
