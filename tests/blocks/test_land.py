"""Who may build where, and what an owner is told."""

import re
from random import Random

import numpy as np
import pytest
from django.db import transaction

from arcade.accounts.models import HiddenPlayer
from blocks import actions, storage
from blocks.world.commands import HUT
from blocks.world.footprints import Claim, footprint_of
from blocks.world.geometry import Box, Point
from blocks.world.land import neighbourhood
from blocks.world.tables import ID
from tests.blocks.playing import Agent, assert_consistent

# It stands on the corner of four chunks, with no floor and no roof.
TOWER = ["fill 94 29 94 98 36 98 planks walls", "clear 96 29 98 96 30 98"]
SIEGE = {
    "fill it": "fill 95 29 95 97 33 97 dirt",
    "block its door": "place 96 29 98 dirt",
    "wall it in": "fill 93 29 93 99 31 99 dirt walls",
    "wall it in loosely": "fill 91 29 91 101 31 101 dirt walls",
    "wall it in from outside its land": "fill 90 29 90 102 31 102 dirt walls",
    "roof it over": "fill 92 39 92 100 39 100 dirt",
    "sign it": "sign 96 31 99 Mine now",
    "pave its ground": "build 96 28 96 P=planks P",
    "plant in it": "place 96 29 96 sapling",
}
STOCK = {"planks": 2000, "dirt": 2000, "sapling": 1, "cobblestone": 25, "glass": 3}


@pytest.fixture
def ada(meadow):
    ada = Agent("ada", at=(103, 29, 96), **STOCK)
    ada.do(*TOWER, "goto 104 97")
    return ada


@pytest.fixture
def bob(meadow):
    return Agent("Bob", at=(96, 29, 100), **STOCK)


@transaction.atomic
def stands_already(agent, low, high):
    """As builds were stored before they had land."""
    world, grid, box = storage.lock(), storage.open_grid(), Box(Point(*low), Point(*high))
    planks = np.full(box.shape, ID["planks"], np.uint8)
    grid.write(box, planks, np.full(box.shape, agent.builder.pk, np.int32))
    storage.save_and_announce(world, storage.Edit(grid))


@pytest.mark.parametrize("attack", SIEGE.values(), ids=SIEGE)
def test_only_the_trusted_can_build_in_or_against_a_build(ada, bob, attack):
    assert 'a build by "ada", who would have to trust you' in bob.fail(attack)
    ada.do("trust bob")
    bob.do(attack)
    assert_consistent()


def test_a_wall_cannot_be_closed_round_a_build_piece_by_piece(ada, bob):
    sides = ["88 29 88 104 30 88", "88 29 89 88 30 104", "89 29 104 104 30 104"]
    ada.do("goto 100 96")
    bob.do("goto 96 96", *(f"fill {side} dirt" for side in sides))
    assert "would wall in" in bob.fail("fill 104 29 89 104 30 95 dirt")


def test_the_refusal_names_free_ground_and_its_goto_leads_there(ada, bob):
    refusal = bob.fail("fill 97 29 99 99 31 100 dirt")
    assert "starts at (97, 29, 102): add 0 to each x and 3 to each z" in refusal
    bob.do("fill 97 29 102 99 31 103 dirt", "goto 90 90")
    bob.do(bob.send(HUT)["next_actions"][0], HUT)


def test_a_wide_yard_is_inside_and_land_goes_with_its_build(meadow):
    ada, bob = (Agent(name, at=(60, 29, 60), **STOCK) for name in ("ada", "bob"))
    for x, z, far_x, far_z in [
        (45, 45, 76, 45),
        (45, 76, 76, 76),
        (45, 45, 45, 76),
        (76, 45, 76, 76),
    ]:
        stands_already(ada, (x, 29, z), (far_x, 30, far_z))
    assert "inside" in bob.fail("place 61 29 61 dirt")
    ada.do("goto 60 48", "clear 50 29 45 70 30 45")
    bob.do("place 61 29 61 dirt")


@pytest.mark.parametrize("seed", range(5))
def test_scattered_blocks_claim_nothing(seed):
    chance = np.random.default_rng(seed)
    apart = np.indices((48, 64, 48)).sum(axis=0) % 2 == 0
    assert not Claim(footprint_of(apart & (chance.random(apart.shape) < 0.5))).land.any()


def test_signs_lines_and_small_heaps_claim_nothing(meadow, bob):
    ada = Agent("ada", at=(103, 29, 96), **STOCK)
    ada.do("fill 93 29 97 112 29 97 dirt", "fill 96 29 90 98 29 92 dirt")
    ada.do(*(f"sign 96 {y} 99 Keep off" for y in range(29, 40)))
    bob.do("place 96 29 98 dirt", "place 97 30 91 dirt", "place 97 29 99 dirt")


def test_the_ground_round_the_spawn_is_nobodys(meadow, bob):
    ada, spawn = Agent("ada", at=(130, 29, 134), **STOCK), meadow.spawn
    built = ada.do("fill 129 29 124 133 31 132 planks walls")
    assert "common" in built["message"]
    bob.do("spawn", "fill 130 29 126 132 29 128 dirt", f"place {spawn.x + 10} 29 128 dirt")
    bob.do("goto 128 136")
    assert "ada" in bob.fail(f"place {spawn.x + 11} 29 128 dirt")
    assert '"Bob" placed 10 blocks' in ada.send("inv")["notices"][0]


def test_builds_that_already_touch_can_both_go_on_but_neither_swallow_the_other(ada, bob):
    stands_already(bob, (99, 29, 94), (101, 31, 98))
    ada.do("fill 94 37 94 98 37 98 planks", "place 97 29 96 dirt", "place 97 29 99 dirt")
    bob.do("fill 99 32 94 101 35 98 dirt", "fill 100 29 99 102 30 99 dirt")
    assert "ada" in bob.fail("place 97 29 95 dirt")
    assert "Bob" in ada.fail("place 100 36 96 dirt")


def test_a_touching_build_cannot_creep_to_its_neighbours_walls(ada, bob):
    stands_already(bob, (99, 29, 94), (101, 31, 98))
    columns = [(x, z) for x in range(90, 103) for z in range(90, 103)]
    for round_ in range(6):
        Random(round_).shuffle(columns)
        bob.send(*(f"fill {x} 32 {z} {x} 35 {z} dirt" for x, z in columns))
    by_the_tower = storage.open_grid().owners(Box(Point(93, 0, 93), Point(98, 63, 99)))
    assert bob.builder.score > 200
    assert bob.builder.pk not in by_the_tower


def test_a_helpers_work_stays_part_of_the_hosts_build(ada, bob):
    ada.do("trust bob")
    bob.do("fill 92 37 92 100 38 100 dirt", "fill 95 28 95 97 28 97 planks replace")
    ada.do("place 96 29 96 planks", "place 99 30 96 planks", "untrust bob")
    bob.do("trust ada")
    ada.do("place 96 39 96 planks")
    assert "ada" in bob.fail("place 95 30 95 dirt")
    bob.do("clear 92 37 92 100 38 100")


def test_land_is_the_same_from_wherever_it_is_looked_at(ada, bob):
    chance = Random(1)
    for _ in range(40):
        corner = Point(chance.randrange(30, 150), 29, chance.randrange(30, 150))
        size = chance.choice([(20, 1, 0), (0, 1, 20), (2, 2, 2)])
        stands_already(ada, corner, corner.moved(*size))
    turn = actions.begin_turn(bob.builder, storage.island())
    whole = neighbourhood(turn, Box.columns(90, 90, 90))
    for x in range(32, 160, 16):
        for z in range(32, 160, 16):
            plot = Box(Point(x, 0, z), Point(x + 15, 0, z + 15))
            near = neighbourhood(turn, plot)
            assert (near.over(plot, near.closed) == whole.over(plot, whole.closed)).all()


def test_an_owner_is_told_who_changed_their_build_and_where(ada, bob):
    ada.do("trust bob")
    bob.do("mine 94 29 98", "place 96 33 96 dirt")
    bob.do("mine 98 31 98")
    told = [
        '"Bob" took 2 of your blocks at (94, 29, 98) to (98, 31, 98).',
        '"Bob" placed 1 block in or by your build at (96, 33, 96).',
    ]
    assert sorted(ada.get("state").json()["notices"], reverse=True) == told
    assert sorted(ada.send("inv")["notices"], reverse=True) == told
    assert ada.send("inv")["notices"] == []


def test_digging_by_a_build_is_told_but_not_a_mine_far_below_or_a_dry_run(ada, bob):
    bob.carry(pickaxe=1)
    bob.do("clear 94 19 94 98 22 98", "mine 105 28 105", "mine 96 28 96")
    bob.post("commands", commands=["mine 95 28 95"], dry_run=True)
    told = ['"Bob" dug 1 block of ground in or by your build at (96, 28, 96).']
    assert ada.send("inv")["notices"] == told


def test_a_hidden_player_keeps_their_land_and_is_named_nowhere(ada, bob):
    HiddenPlayer.objects.create(player=ada.player, reason="A test")
    assert "a build by another player" in bob.fail(SIEGE["fill it"])
    ada.do("trust bob")
    taken = bob.send("mine 94 29 98")
    assert not re.search(r"\bada\b", str(taken))

    HiddenPlayer.objects.update(player=bob.player)
    assert ada.send("inv")["notices"] == ["Another player took 1 of your blocks at (94, 29, 98)."]


def test_an_erased_builders_land_is_free(ada, bob):
    bob.do("mine 96 28 96")
    ada.player.delete()
    bob.do(SIEGE["fill it"])
