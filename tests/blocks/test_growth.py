from random import Random

import numpy as np
import pytest
from django.utils import timezone

from blocks import growth, storage, tasks
from blocks.models import Chunk, Sapling
from blocks.world.grid import chunk_box
from blocks.world.tables import LEAVES, LOG
from tests.blocks.playing import all_blocks, assert_consistent, block_at, lay
from tests.site import wait_for


def ten_minutes_pass():
    Sapling.objects.update(due_at=timezone.now())
    tasks.grow.apply().get()


def test_a_sapling_becomes_nobodys_tree_and_keeps_off_builds(ada, bob):
    ada.carry(sapling=1, planks=99)
    ada.do("place 105 29 105 sapling", "fill 107 29 102 107 38 108 planks")
    tasks.grow.apply().get()
    assert block_at(105, 29, 105) == "sapling"

    ten_minutes_pass()
    blocks = all_blocks()
    assert (blocks[105, 29:32, 105] == LOG).all()
    assert (blocks[:106] == LEAVES).any()
    assert not (blocks[106:] == LEAVES).any()
    bob.do("mine 105 29 105")
    assert ada.builder.score == 70
    assert_consistent()


def test_a_sapling_waits_for_soil_and_room(ada):
    ada.carry(sapling=3, planks=2)
    ada.do("place 103 31 100 planks", "place 103 29 100 sapling", "place ~ ~ ~ sapling")
    ada.do("place 106 29 100 planks", "place 106 30 100 sapling")
    ten_minutes_pass()
    assert not (all_blocks() == LOG).any()
    assert Sapling.objects.filter(due_at__gt=timezone.now()).count() == 3
    ada.do("mine 103 31 100")
    ten_minutes_pass()
    assert block_at(103, 29, 100) == "log"


def test_only_thinned_forests_reseed(island):
    dice = Random(1)
    for _ in range(30):
        growth.reseed_forests(dice)
    assert not Sapling.objects.exists()

    plot = Chunk.objects.latest("first_wood")
    Chunk.objects.exclude(key=plot.key).update(first_wood=0)
    box = chunk_box(plot.key)
    for log in box.points(storage.open_grid().blocks(box) == LOG):
        lay("air", log)
    for _ in range(60):
        growth.reseed_forests(dice)
    ten_minutes_pass()
    regrown = np.count_nonzero(storage.open_grid().blocks(box) == LOG)
    assert plot.first_wood / 3 < regrown < plot.first_wood * 1.2
    assert_consistent()


@pytest.mark.once
def test_the_schedule_grows_trees_on_a_live_site(start_site, ada):
    ada.carry(sapling=1)
    ada.do("place 105 29 105 sapling")
    Sapling.objects.update(due_at=timezone.now())
    start_site()
    wait_for(lambda: block_at(105, 29, 105) == "log", what="the tree")
