import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given, settings

from duels.game.minds import engine, search
from duels.game.minds.features import block_probability
from duels.game.rules.board import (
    SPAWN_CHANCES,
    Board,
    Direction,
    Spawn,
    legal_moves,
    slide,
    slide_line,
    with_tile,
)
from tests.duels.game.boards import RISKY, any_cells, playable_cells


@settings(derandomize=True, deadline=None)
@given(any_cells(14))
def test_the_compiled_slide_agrees_with_the_rules(cells):
    for number, direction in enumerate(Direction):
        slid = slide(cells, direction)
        assert search.slide_packed(search.pack(cells), number) == search.pack(slid.cells)
        assert search.gain_of(search.pack(cells), number) == slid.gain


@settings(derandomize=True, deadline=None, max_examples=30)
@given(playable_cells)
def test_every_level_makes_a_legal_move_and_repeats_it(cells):
    for level in engine.LEVELS:
        move = engine.choose(Board(cells, round=7), level)
        assert move in legal_moves(cells)
        assert move == engine.choose(Board(cells, score=99, round=7), level)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(playable_cells)
def test_a_lookahead_of_one_spawn_matches_the_rules(cells):
    afterstate = slide(cells, legal_moves(cells)[0]).cells
    outlook, nodes = search.look_ahead(afterstate, 1, 100)
    assert nodes == 2 * afterstate.count(0)
    assert outlook.survival == pytest.approx(1 - block_probability(afterstate))
    best_gains = [
        max(slide(with_tile(afterstate, Spawn(cell, value)), move).gain for move in Direction)
        for cell in range(16)
        for value in SPAWN_CHANCES
        if not afterstate[cell]
    ]
    assert outlook.gain <= max(best_gains) + 1e-6
    assert search.look_ahead(afterstate, 1, nodes - 1)[0] is None


@pytest.mark.parametrize("level", ["normal", "hard", "master"])
def test_a_level_that_looks_ahead_avoids_a_likely_block(level):
    assert engine.choose(Board(RISKY), level) == Direction.DOWN


def test_importing_the_policies_does_not_load_numba():
    code = "import sys; from duels.game.minds import engine, jev; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_search_slides_every_row_as_the_rules_do():
    tiles = [0, *(2**power for power in range(1, 15))]
    for row in product(tiles, repeat=4):
        packed, slid = search.pack((*row, *[0] * 12)), slide_line.__wrapped__(row)
        assert search.slide_packed(packed, 3) == search.pack((*slid.cells, *[0] * 12)), row
