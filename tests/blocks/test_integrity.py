"""Whatever is sent, and however many send it at once, no item is made or lost."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from blocks.models import Change
from blocks.world.tables import RECIPES
from tests.blocks.playing import Agent, all_blocks, all_matter, as_mined, assert_consistent, lay

KIT = {"planks": 60, "glass": 30, "stone": 30, "torch": 9, "sapling": 5, "log": 9, "coal": 3}


def random_command(dice, names):
    def cell():
        return f"{dice.randint(92, 99)} {dice.randint(25, 32)} {dice.randint(92, 99)}"

    def box():
        low = cell().split()
        return " ".join([*low, *(str(int(part) + dice.randint(0, 2)) for part in low)])

    item, other = dice.choice([*KIT, "dirt", "cobblestone"]), dice.choice(names)
    return dice.choice(
        [
            f"mine {cell()}",
            f"place {cell()} {item}",
            f"fill {box()} {item} {dice.choice(['keep', 'replace', 'hollow', 'walls'])}",
            f"clear {box()}",
            f"build {cell()} A={item},B=planks AB|_./BA",
            f"sign {cell()} hello",
            f"give {other} {item} {dice.choice([1, 3, 'all'])}",
            f"{dice.choice(['trust', 'trust', 'untrust'])} {other}",
            f"craft {dice.choice(['planks', 'stick', 'torch', 'stone', 'stone_bricks'])}",
            f"goto {cell()}",
            "look",
        ]
    )


def play(agent, names, seed, requests):
    """Returns what was crafted, what that used up, and how many commands worked."""
    dice, made, used, worked = Random(seed), Counter(), Counter(), 0
    for _ in range(requests):
        commands = [random_command(dice, names) for _ in range(dice.choice([1, 1, 10]))]
        for result in agent.send(*commands)["results"]:
            worked += result["ok"]
            if result["ok"] and result["command"].startswith("craft"):
                recipe = RECIPES[result["data"]["item"]]
                made[recipe.item] += recipe.count
                used.update(recipe.takes)
    return as_mined(made), as_mined(used), worked


def assert_nothing_made_or_lost(matter, outcomes):
    made, used, worked = zip(*outcomes, strict=True)
    assert sum(worked) > 100
    assert all_matter() + sum(used, Counter()) == matter + sum(made, Counter())
    assert_consistent()


@pytest.mark.once
@pytest.mark.parametrize("seed", range(5))
def test_random_commands_keep_items_scores_and_log_true(meadow, seed):
    first_blocks = all_blocks().transpose(0, 2, 1).flatten()
    lay("water", (92, 27, 92), (93, 28, 93))
    names = ["ann", "ben", "cat"]
    agents = [Agent(name, at=(96, 29, 96), pickaxe=1, **KIT) for name in names]
    matter = all_matter()
    outcomes = [play(agents[turn % 3], names, (seed * 100 + turn), 3) for turn in range(30)]
    assert_nothing_made_or_lost(matter, outcomes)

    for change in Change.objects.order_by("seq"):
        assert (first_blocks[change.cells["index"]] == change.cells["old"]).all()
        first_blocks[change.cells["index"]] = change.cells["new"]
    assert np.array_equal(first_blocks, all_blocks().transpose(0, 2, 1).flatten())


def test_twenty_agents_in_one_place_on_two_servers(start_site, meadow):
    sites = [start_site()]
    sites.append(start_site() if sites[0].is_full else sites[0])  # SQLite allows only one.
    names = [f"agent{number}" for number in range(20)]
    agents = [
        Agent(name, at=(96, 29, 96), site=sites[number % 2], pickaxe=1, **KIT)
        for number, name in enumerate(names)
    ]
    matter = all_matter()
    with ThreadPoolExecutor(20) as pool:
        outcomes = list(pool.map(lambda n: play(agents[n], names, n, 20), range(20)))
    assert_nothing_made_or_lost(matter, outcomes)
