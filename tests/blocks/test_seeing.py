"""What an agent can see of its work, before and after doing it."""

from io import BytesIO
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

from arcade.accounts.models import Player
from blocks import pictures
from blocks.models import Builder, Change, ChatLine
from blocks.world import rulers
from blocks.world.camera import Camera
from blocks.world.commands import HUT
from blocks.world.geometry import Box, Point
from tests.blocks.pictures import red_in
from tests.blocks.playing import Agent, block_at, lay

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


def shown(client, address, **query):
    reply = client.get(address + "".join(f"&{name}={value}" for name, value in query.items()))
    assert reply.status_code == 200, reply.text
    return Image.open(BytesIO(reply.content))


def test_a_picture_frames_what_was_built_and_not_what_was_mined(ada, client):
    ada.carry(red_concrete=500)
    quarry = ["goto 70 100", "goto 40 100", "clear ~1 ~-1 ~1 ~3 ~-1 ~3", "goto 70 100"]
    reply = ada.send(*quarry, "goto 100 100", "fill 102 29 102 104 39 104 red_concrete")
    tower = red_in(shown(client, reply["picture_url"]))
    assert tower.any(axis=0).mean() > 0.3
    assert tower.any(axis=1).mean() > 2 / 3


@pytest.mark.parametrize("view", ["south", "east", "top", "northwest"])
def test_the_axes_are_numbered_where_their_blocks_are(view):
    """Were a ruler reversed or a block out, its number would be beside some other block."""
    box, flaw, marks = Box(Point(100, 30, 50), Point(111, 39, 57)), Point(102, 37, 56), []
    camera, pen = Camera(Camera.at(view).axes, 40), Mock()
    pen.text = lambda spot, text, *style, **more: marks.append((text, spot))
    rulers.draw(pen, camera, box)
    for axis, edge in rulers.edges(camera, box.shape).items():
        along = np.diff(camera.pixels_of(edge), axis=0)[0]
        on_the_edge = edge[0] + np.eye(3)[axis] * (flaw[axis] - box.low[axis] + 0.5)
        spot = dict(marks)[str(flaw[axis])]
        assert (spot - camera.pixels_of(on_the_edge)) @ along == pytest.approx(0, abs=1e-6)
        assert "xyz"[axis] in dict(marks)


def test_a_box_through_a_build_is_a_cutaway(ada, client):
    ada.carry(planks=99, red_concrete=1)
    ada.do("fill 102 29 102 106 33 106 planks hollow", "place 104 30 103 red_concrete")
    whole, half = (f"{PICTURE}?box=102,29,102,106,33,{z}&from=south" for z in (106, 104))
    assert [red_in(shown(client, box)).any() for box in (whole, half)] == [False, True]


def test_with_no_box_it_is_the_whole_island(meadow, client):
    lay("red_concrete", (0, 29, 0), (9, 29, 9))
    lay("red_concrete", (246, 29, 246), (255, 29, 255))
    red = red_in(shown(client, f"{PICTURE}?from=top"))
    assert np.ptp(np.argwhere(red), axis=0).min() > 500


def test_a_builder_is_found_by_name_or_id(posts, ada, client):
    pictures_ = [shown(client, f"{PICTURE}?", builder=who) for who in (" ADA", ada.builder.pk)]
    assert pictures_[0] == pictures_[1]
    assert red_in(pictures_[0]).any()
    assert client.get(PICTURE, {"builder": "no\0body"}).status_code == 404


def test_a_preview_is_the_picture_that_building_gives(ada, client):
    tower = ["mine 101 28 101", "fill 102 29 102 104 35 104 red_concrete walls"]
    tried = ada.post("commands", commands=tower, dry_run=True).json()
    preview = shown(client, tried["picture_url"], view="north")
    cutaway = shown(client, tried["picture_url"], box="102,29,102,104,30,103")
    assert (red_in(cutaway).any(), block_at(102, 29, 102)) == (True, "air")

    ada.carry(red_concrete=56)
    built = shown(client, ada.send(*tower)["picture_url"], view="north")
    assert preview != built  # By its caption.
    assert red_in(preview).sum() == pytest.approx(red_in(built).sum(), rel=0.02)
    assert red_in(built).any()


def test_only_the_latest_preview_is_kept_and_none_of_a_banned_agent(ada, client):
    first, second = (
        ada.post("commands", commands=[HUT], dry_run=True).json()["picture_url"] for _ in range(2)
    )
    assert "send the dry run again" in client.get(first).text
    assert client.get(second).status_code == 200
    Player.objects.update(is_active=False)
    assert client.get(second).status_code == 404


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
    assert (Change.objects.count(), ChatLine.objects.count()) == (0, 0)

    ada.carry(planks=60, cobblestone=25, glass=3)
    done = ada.send(*commands)["results"][0]["data"]
    assert [tried["dry_run"][key] for key in ("changed", "from", "to", "uses")] == [
        done[key] for key in ("changed", "from", "to", "used")
    ]


def test_a_dry_run_has_the_results_of_a_real_one(ada):
    commands = ["craft lantern 3", "place 101 29 101 lantern", "say Lit", "place 120 29 99 lantern"]
    tried = ada.post("commands", commands=commands, dry_run=True).json()
    assert tried["dry_run"]["missing"] == {"iron_ingot": 3, "torch": 3}
    assert [one["command"] for one in tried["dry_run"]["would_still_fail"]] == commands[-1:]
    assert tried["next_actions"][0].startswith("goto")
    assert "Commands that would fail: 3." in tried["message"]
    real = ada.send(*commands)
    assert (tried["results"], tried["failed"]) == (real["results"], 3)


def test_a_dry_run_cuts_a_door_in_masonry_with_a_pickaxe_that_is_missing(ada):
    commands = ["fill 102 29 102 104 31 102 bricks", "clear 103 29 102 103 30 102"]
    figures = ada.post("commands", commands=commands, dry_run=True).json()["dry_run"]
    assert (figures["missing"], figures["uses"]) == ({"bricks": 9, "pickaxe": 1}, {"bricks": 7})


def test_a_newcomers_dry_run_does_not_bring_them_to_the_island(meadow):
    reply = Agent("new").post("commands", commands=["sign ~5 ~ ~ Hi"], dry_run=True).json()
    assert (reply["dry_run"]["changed"], Builder.objects.exists()) == (1, False)


def test_a_hint_says_why_and_can_be_sent_as_it_is(ada):
    reply = ada.send("place 101 29 101 cobblestone")
    assert reply["next_actions"][0] == "find log # a log, for a pickaxe"
    assert ada.do(reply["next_actions"][0])["data"]["block"] == "log"
