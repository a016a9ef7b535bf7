"""What language models really type."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blocks import actions
from blocks.models import ChatLine
from blocks.world import batch
from blocks.world.commands import BY_NAME
from blocks.world.words import THINGS, thing_named
from tests.blocks.playing import block_at


@pytest.mark.parametrize(
    "command",
    [
        "PLACE 101 29 100 Stone_Bricks",
        "/put (101, 29, 100) stone bricks",
        "place [101,29,100] minecraft:stone_brick",
        "place stone-bricks at 101 29 100",
        "place x=101 y=29 z=100 stone_bricks",
        "place(101, 29, 100, 'stone_bricks')",
        '!place("stone_bricks", 101, 29, 100);',
        "`place ~+1 ~ ~0 stone_bricks`",
        "\ufeff  place\t~1 ~ ~  stone_bricks\r\n",
        "fill (101, 29, 100) to (101, 29, 100) with stone bricks",
        "build (101, 29, 100) k = stone bricks, P=planks k",
        "build(101, 29, 100, 'k=stone_bricks', 'k')",
        "2. `setblock 101 29 100 stone_bricks`",
        "- place a stone brick block at 101 29 100.",
        "place ~1 ~ ~ stone_bricks # the first; look at it later",
        "# the floor\nplace ~1 ~ ~ stone_bricks",
        "inventory\r\nplace ~1 ~ ~ stone_bricks",
        "build ~1 ~ ~\nk=stone_bricks\nk",
    ],
)
def test_ways_to_place_a_block(ada, command):
    ada.carry(stone_bricks=1)
    ada.do(command)
    assert block_at(101, 29, 100) == "stone_bricks"


@pytest.mark.parametrize(
    "command", ["craft('planks', 8)", "make 8 oak_planks", "craft plank x8", "Craft: all planks"]
)
def test_ways_to_craft(ada, command):
    ada.carry(log=2)
    assert ada.do(command)["data"]["count"] == 8


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ('say("Hello, you")', "Hello, you"),
        ("chat It's (nearly) done", "It's (nearly) done"),
        ('say "a" and "b"', '"a" and "b"'),
        ("say a\x00b\ud800\u202ec\n> look", "abc > look"),
        ("say 👩‍👩‍👧 你好", "👩‍👩‍👧 你好"),
    ],
)
def test_chat_is_kept_as_typed_on_one_line(ada, typed, kept):
    ada.do(typed)
    assert ChatLine.objects.get().text == kept


def test_a_command_with_a_control_character_is_saved_like_any_other(ada):
    ada.carry(planks=1)
    ada.do("look")  # Once online, a request that only reads takes no lock and saves nothing.
    ada.do("\x00place ~1 ~ ~ planks")
    assert block_at(101, 29, 100) == "planks"


@pytest.mark.parametrize(
    ("command", "y"), [("scan radius=2", 29), ("scan radius 2", 29), ("scan radius=2 y=20", 20)]
)
def test_a_named_radius_is_not_taken_for_the_level(ada, command, y):
    [layer] = ada.do(command)["data"]["layers"]
    assert (layer["y"], len(layer["rows"])) == (y, 5)


def test_fields_left_null_are_left_out(ada):
    assert len(ada.post("commands", commands=None, text="inv", command=None).json()["results"]) == 1


def test_true_is_not_a_rating(ada):
    assert ada.post("status", rating=True, review="Good. Very good.").status_code == 422


def test_familiar_names():
    typed = [
        "oak_log",
        "wood",
        "Cobble",
        "wooden_pickaxe",
        "brick",
        "coal ore",
        "torches",
        "glasses",
    ]
    meant = ["log", "log", "cobblestone", "pickaxe", "bricks", "coal_ore", "torch", "glass"]
    assert list(map(thing_named, typed)) == meant
    assert list(map(thing_named, THINGS)) == THINGS


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("lok", "Did you mean look?"),
        ("find cobbelstone", "Did you mean cobblestone?"),
        ("mine 1 2", "Usage: mine x y z"),
        ("mine log", "Try: find log"),
        ("status", '"status". Try: help'),
        ("goto z=110 x=100", "in the order x y z"),
        ("clear x1=101 x2=102 y1=28 y2=28 z1=100 z2=100", "in the order x y z"),
        ("sign z=101 y=29 x=100 Hello", "Start with three coordinates"),
        ("look; map", "a line of its own"),
        ("craft planks && craft stick", "a line of its own"),
        ("go north 5", "~ ~-5 is 5 blocks north"),
        ("smelt raw_iron", "what you want to make: iron_ingot"),
        ("place ~1 ~ ~ stick", "cannot be placed"),
        ("build ~1 ~ ~ P=planks PX", '"X", which is not in the legend'),
        ("build ~1 ~ ~ P=planks " + "P" * 200 + "|P" * 200, "9,261 cells"),
        ("say " + "x" * 20_000, "12,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_failures_say_why(ada, command, advice):
    assert advice in ada.fail(command)


PIECES = st.one_of(
    st.sampled_from(
        [*THINGS, "bob", "all", "to", "replace", "hollow", "walls", "P=planks", "P|_/P"]
    ),
    st.sampled_from(["keep", "with", "@s", "facing", "[axis=y]", '["color":"red"]', "~.5", "1."]),
    st.from_regex(r"~-?[0-9]?|-?[0-9]{1,3}|[0-9]{9,12}", fullmatch=True),
    st.text("~-+(),'\"`=|/._#:; ", max_size=4),
    st.text(st.characters(exclude_categories=()), max_size=8),
)
COMMAND_LIKE = st.builds(
    lambda name, where, gap, pieces: name + where + gap.join(["", *pieces]),
    st.sampled_from(sorted(BY_NAME)),
    st.sampled_from(["", " ~1 ~ ~", " ~1 ~-1 ~1 ~3 ~2 ~3", "("]),
    st.sampled_from([" ", ", ", ""]),
    st.lists(PIECES, max_size=6),
)


def test_no_text_crashes_the_parser(ada, bob, meadow):
    ada.carry(planks=50, pickaxe=1)
    builder = ada.builder

    @settings(max_examples=300)
    @given(st.lists(COMMAND_LIKE | st.text(st.characters(exclude_categories=())), min_size=8))
    def check(entries):
        lines = batch.command_lines(entries)
        batch.only_reads(lines)
        results = batch.run_batch(actions.begin_turn(builder, meadow), lines)
        assert len(results) == len(lines)
        assert all(result.message for result in results)
        json.dumps([vars(result) for result in results], ensure_ascii=False).encode()

    check()
