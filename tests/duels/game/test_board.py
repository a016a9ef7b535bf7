import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duels.game.minds import features
from duels.game.rules import spawns
from duels.game.rules.board import (
    Board,
    Direction,
    Draw,
    NothingMoved,
    Spawn,
    is_blocked,
    legal_moves,
    place,
    play,
    slide,
)
from tests.duels.game.boards import RISKY, any_cells, grid

VECTORS = json.loads(Path(__file__).with_name("spawn-vectors.json").read_text())["games"]
MIXED = grid("""
    2 2 2 2
    2 2 4 .
    . 4 . 4
    8 4 4 4
""")


@pytest.mark.parametrize(
    ("direction", "expected", "gain"),
    [
        ("left", "4 4 . .   4 4 . .   8 . . .   8 8 4 .", 28),
        ("right", ". . 4 4   . . 4 4   . . . 8   . 8 4 8", 28),
        ("up", "4 4 2 2   8 8 8 8   . . . .   . . . .", 32),
        ("down", ". . . .   . . . .   4 4 2 2   8 8 8 8", 32),
    ],
)
def test_a_tile_merges_once_and_nearest_the_wall_first(direction, expected, gain):
    assert slide(MIXED, Direction(direction)) == (grid(expected), gain)


def test_slides_give_the_vectors_that_the_browser_is_tested_with():
    for vector in json.loads(Path(__file__).with_name("slide-vectors.json").read_text()):
        slid = slide(tuple(vector["before"]), Direction(vector["direction"]))
        assert slid == (tuple(vector["after"]), vector["gain"])


def test_the_largest_possible_tile_can_be_made():
    assert slide((65536, 65536, *[0] * 14), Direction.LEFT) == ((2**17, *[0] * 15), 2**17)


def test_a_new_tile_takes_the_first_empty_cell_of_its_order():
    board, spawn = play(Board(MIXED, 10, 3), Direction.LEFT, Draw(4, tuple(range(16))))
    assert spawn == Spawn(2, 4)
    assert board == Board(grid("4 4 4 .   4 4 . .   8 . . .   8 8 4 ."), 38, 4)
    assert place(Board(MIXED, 10, 3), Direction.LEFT, spawn) == board


@pytest.mark.parametrize("spawn", [Spawn(0, 2), Spawn(2, 8), Spawn(-1, 2), Spawn(16, 2)])
def test_an_impossible_spawn_is_refused(spawn):
    with pytest.raises(ValueError, match="not"):
        place(Board(MIXED), Direction.LEFT, spawn)


def test_a_slide_that_moves_nothing_is_refused():
    with pytest.raises(NothingMoved):
        place(Board(RISKY), Direction.LEFT, Spawn(15, 2))


@settings(derandomize=True)
@given(any_cells(16), st.sampled_from(Direction))
def test_slides_keep_the_sum_and_blocked_means_no_legal_move(cells, direction):
    assert sum(slide(cells, direction).cells) == sum(cells)
    assert is_blocked(cells) == (not legal_moves(cells))


@pytest.mark.parametrize("game", VECTORS, ids=lambda game: game["seed"][:8])
def test_a_seed_gives_the_published_game(game):
    seed = bytes.fromhex(game["seed"])
    board = spawns.starting_board(seed)
    assert list(board.cells) == game["start"]
    for round_, draw in enumerate(game["first_spawns"]):
        assert spawns.after_move(seed, round_) == (draw["value"], tuple(draw["order"]))
    for letter in game["moves"]:
        direction = next(direction for direction in Direction if direction[0] == letter)
        board, _ = play(board, direction, spawns.after_move(seed, board.round))
    assert board == Board(tuple(game["cells"]), game["score"], len(game["moves"]))
    assert is_blocked(board.cells) == (len(game["moves"]) > 4)


def test_features_of_a_small_board():
    assert features.describe(grid("8 2 4 .   8 . . .   . . . .   . . . .")) == {
        "emptyCells": 12,
        "largestTile": 8,
        "largestInCorner": True,
        "monotonicity": 0.667,
        "roughness": 3,
        "equalNeighbours": 1,
        "blockProbability": 0,
    }


def test_block_probability_weighs_both_spawns():
    assert features.block_probability(slide(RISKY, Direction.RIGHT).cells) == 0.9
    assert features.block_probability(slide(RISKY, Direction.DOWN).cells) == 0
