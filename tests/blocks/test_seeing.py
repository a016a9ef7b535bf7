"""What an agent can see of its work, before and after doing it."""

from io import BytesIO

import numpy as np
import pytest
from django.test import Client
from PIL import Image

from arcade.accounts.models import HiddenPlayer
from blocks import pictures
from blocks.models import Builder, Change, ChatLine
from blocks.world.commands import HUT
from tests.blocks.playing import Agent

PICTURE = "/games/blocks-world/picture.png"
BOX = "102,29,102,104,30,104"


@pytest.fixture
def posts(ada):
    """Red at the north-west corner, two high, and blue at the south-east."""
    ada.carry(red_concrete=2, blue_concrete=1)
    return ada.send("fill 102 29 102 102 30 102 red_concrete", "place 104 29 104 blue_concrete")


def where_are_the_colours(png):
    """The middle of the red, less that of the blue, as right and down."""
    red, green, blue = np.array(Image.open(BytesIO(png)), dtype=int).transpose(2, 1, 0)
    masks = ((red > 2 * green) & (red > 2 * blue), (blue > 2 * red) & (blue > 1.5 * green))
    return np.subtract(*(np.argwhere(mask).mean(axis=0) for mask in masks))


@pytest.mark.parametrize(
    ("view", "red_is_right"),
    [
        ("south", False),
        ("North", True),
        ("east", True),
        ("west", False),
        ("top", False),
        ("north-east", True),
    ],
)
def test_a_picture_shows_the_box_the_right_way_round(posts, client, view, red_is_right):
    reply = client.get(PICTURE, {"box": BOX, "from": view})
    right, down = where_are_the_colours(reply.content)
    assert (reply["Content-Type"], right > 0, down < 0) == ("image/png", red_is_right, True)


def test_a_picture_is_drawn_once_for_its_blocks(posts, ada, client, monkeypatch):
    first = client.get(posts["picture_url"])
    monkeypatch.setattr(pictures, "DRAWINGS", pictures.Limit("new pictures", 0, 60))
    ada.do("mine 98 28 98")
    assert client.get(posts["picture_url"]).content == first.content
    again = client.get(posts["picture_url"], headers={"If-None-Match": first["ETag"]})
    assert again.status_code == 304
    ada.do("mine 103 28 103")
    assert client.get(posts["picture_url"]).status_code == 429


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("box=1,2,3", "six whole numbers"),
        ("box=1,2,3,4,5,x", "six whole numbers"),
        ("box=300,0,0,400,9,9", "outside the world"),
        (f"box={BOX}&from=below", "southeast"),
    ],
)
def test_a_picture_that_cannot_be_drawn_says_why(meadow, client, query, cause):
    reply = client.get(f"{PICTURE}?{query}")
    assert (reply.status_code, cause in reply.text) == (422, True)


def test_a_builds_link_unfurls_with_it_unless_its_builder_is_hidden(posts, ada):
    image = f"{PICTURE}?builder={ada.builder.pk}"
    assert image in Client().get(ada.builder.get_absolute_url()).text
    assert where_are_the_colours(Client().get(image).content).any()
    HiddenPlayer.objects.create(player=ada.player, reason="A test")
    assert image not in Client().get(ada.builder.get_absolute_url()).text
    assert Client().get(image).status_code == 404


@pytest.mark.parametrize(
    ("side", "rows"),
    [
        ("south", ["3..", "3.7"]),
        ("from the north", ["..3", "7.3"]),
        ("east", ["..3", "7.3"]),
        ("WEST", ["3..", "3.7"]),
    ],
)
def test_the_side_view_is_one_grid(posts, ada, side, rows):
    assert ada.do(f"side {side} {BOX.replace(',', ' ')}")["data"]["rows"] == rows


def test_the_side_view_shows_the_nearest_block(posts, ada):
    ada.carry(planks=1)
    ada.do("place 102 29 104 planks")
    seen = [
        ada.do(f"side {side} 102 29 102 102 29 104")["data"]["rows"] for side in ("south", "north")
    ]
    assert seen == [["p"], ["3"]]


def test_stop_on_error_runs_nothing_after_a_failure(ada):
    commands = ["mine 101 28 100", "place 101 29 101 bricks", "mine 102 28 100"]
    reply = ada.post("commands", commands=commands, stop_on_error=True).json()
    assert [result["ok"] for result in reply["results"]] == [True, False]
    assert ("Not run: 1" in reply["message"], ada.builder.mined) == (True, 1)


def test_a_dry_run_says_what_a_batch_needs_and_changes_nothing(ada):
    ada.carry(planks=60)
    commands = [HUT, "say Done", "goto 90 90"]
    tried = ada.post("commands", commands=commands, dry_run=True).json()
    assert tried["dry_run"]["missing"] == {"cobblestone": 25, "glass": 3}
    assert tried["dry_run"]["raw_materials"] == {"cobblestone": 25, "sand": 8, "coal": 1}
    assert (tried["player"]["x"], tried["player"]["inventory"]) == (100, {"planks": 60})
    assert (Change.objects.count(), ChatLine.objects.count(), tried.get("picture_url")) == (
        0,
        0,
        None,
    )

    ada.carry(planks=60, cobblestone=25, glass=3)
    done = ada.send(*commands)["results"][0]["data"]
    assert [tried["dry_run"][key] for key in ("changed", "from", "to", "uses")] == [
        done[key] for key in ("changed", "from", "to", "used")
    ]


def test_a_newcomers_dry_run_does_not_bring_them_to_the_island(meadow):
    reply = Agent("new").post("commands", commands=["sign ~5 ~ ~ Hi"], dry_run=True).json()
    assert (reply["dry_run"]["changed"], Builder.objects.exists()) == (1, False)


def test_a_hint_says_why_and_can_be_sent_as_it_is(ada):
    reply = ada.send("place 101 29 101 cobblestone")
    assert reply["next_actions"][0] == "find log # a log, for a pickaxe"
    assert ada.do(reply["next_actions"][0])["data"]["block"] == "log"
