"""Following a hint makes progress: an agent that only ever obeys them gets its command done."""

from collections import Counter
from random import Random

import pytest

from blocks import actions
from blocks.world import batch
from blocks.world.commands import HUT
from blocks.world.geometry import WORLD, Box, Point
from blocks.world.moving import on_surface
from tests.blocks.playing import Agent, lay

TRIALS = 60
ADVICE = ("find", "goto", "clear", "place", "mine", "craft")


def obey(turn, command, most=60):
    """Returns the result that ends it: the command's success, or a failure with no way on."""
    goals, seen = [command], Counter()
    for _ in range(most):
        turn.changed = turn.surveys = 0
        turn.neighbourhoods.clear()
        state = (goals[-1], turn.me.at, turn.mined, turn.placed, turn.crafted)
        seen[state] += 1
        assert seen[state] <= 2, f"{command} goes round in circles at {goals}"
        [result] = batch.run_batch(turn, goals[-1:])
        if not result.ok:
            if not (result.remedy or "").startswith(ADVICE) or "free ground" in result.message:
                return result
            goals.append(result.remedy)
        elif len(goals) == 1:
            return result
        elif goals.pop().startswith("find"):
            goals.append(result.message.partition("\nNext: ")[2])
    raise AssertionError(f"{command} took over {most} steps, and is at {goals}")


def somewhere(chance, turn):
    x, z = chance.randrange(20, 236), chance.randrange(20, 236)
    turn.me.at = on_surface(turn.grid, x, z)
    y = chance.choice([turn.me.at.y - 1, turn.me.at.y, chance.randrange(1, 60)])
    away = chance.choice([2, 2, 40])
    low = Point(x + chance.randint(-away, 0), y, z + chance.randint(-away, 0))
    sides = [chance.randrange(21), chance.randrange(10), chance.randrange(4)]
    chance.shuffle(sides)
    low = Point(*(max(part, 1) for part in low))
    return Box(low, low.moved(*sides)).clipped(WORLD)


@pytest.mark.parametrize(
    "form",
    [
        "fill {low} {high} cobblestone",
        "fill {low} {high} cobblestone walls replace",
        "clear {low} {high}",
        "place {low} cobblestone",
        "sign {low} Here",
        "side {low} {high}",
    ],
)
def test_obeying_hints_gets_a_box_done_wherever_it_is(island, form):
    builder, done = Agent("ada", at=island.spawn, cobblestone=2000, pickaxe=1).builder, 0
    for seed in range(TRIALS):
        turn = actions.begin_turn(builder, island)
        box = somewhere(Random(seed), turn)
        result = obey(turn, form.format(low=box.low.typed, high=box.high.typed))
        assert result.ok or "split it" in result.message or "spawn" in result.message, seed
        done += result.ok
    assert done >= 0.9 * TRIALS


@pytest.mark.parametrize("command", ["craft pickaxe", "craft lantern 3", "craft bricks"])
def test_obeying_hints_gathers_materials_from_nothing(island, command):
    turn = actions.begin_turn(Agent("ada", at=island.spawn).builder, island)
    assert obey(turn, command, most=200).ok


def test_a_goto_leads_out_of_a_box_under_a_cliff(meadow):
    lay("stone", (225, 29, 125), (238, 45, 133))
    ada = Agent("ada", at=(231, 29, 135), cobblestone=18)
    fill = "fill 231 29 134 232 29 142 cobblestone"
    ada.do(ada.send(fill)["next_actions"][0], fill)


def test_a_place_given_by_where_one_stands_is_restated_in_numbers(ada):
    ada.carry(dirt=9)
    assert "in numbers: (100, 29, 100) to (102, 29, 102)" in ada.fail("fill ~ ~ ~ ~2 ~ ~2 dirt")


def test_what_cannot_be_mined_is_not_to_be_mined_first(ada, bob):
    bob.carry(planks=1)
    bob.do("place 102 29 100 planks")
    for command in ("place 102 29 100 dirt", "sign 102 29 100 Hello"):
        assert "Try: goto" in ada.fail(command)


def test_a_builder_is_not_told_to_make_a_first_hut(ada):
    ada.carry(cobblestone=25, planks=52, glass=3, pickaxe=1)
    assert HUT in ada.send("inv")["next_actions"]
    for reply in (ada.send(HUT), ada.get("state").json()):
        assert "hut" not in str(reply["next_actions"])
        assert ada.do(reply["next_actions"][0])
