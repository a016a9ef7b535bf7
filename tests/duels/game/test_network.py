from dataclasses import replace
from io import StringIO
from itertools import islice, pairwise
from statistics import fmean

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings

from duels.game.minds import engine, glance, network, training, weights
from duels.game.minds.search import pack
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction, legal_moves, slide
from duels.game.study import bench, judges, mistakes, report
from tests.duels.game.boards import any_cells, grid

SUMMIT = formats.FORMATS[formats.SUMMIT]
JUDGE = judges.Summit(SUMMIT)
LEVELS = bench.policies(formats.SUMMIT)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(any_cells(12))
def test_a_board_is_valued_alike_however_it_is_turned(cells):
    square = np.array(cells).reshape(4, 4)
    turned = [np.rot90(side, turns) for side in (square, square.T) for turns in range(4)]
    values = {
        network.look(weights.shipped(8192), 13, pack(tuple(one.ravel().tolist()))) for one in turned
    }
    assert len(values) == 1


def test_every_machine_plays_the_same_summits():
    """If this fails, the levels have changed: give them a new policy, and measure them again."""
    ends = {
        level: bench.run(LEVELS[level], bench.seed_number(0), SUMMIT).board
        for level in engine.SUMMIT_LEVELS
    }
    assert [board.score for board in ends.values()] == [
        1192,
        604,
        980,
        1240,
        17772,
        17684,
        17644,
        17656,
    ]


def test_the_ladder_climbs_in_steps_that_can_be_taken():
    ratings = [level.rating for level in engine.SUMMIT_LEVELS.values()]
    assert all(0 < high - low < 191 for low, high in pairwise(ratings))  # 191 points are 3 to 1.
    assert engine.SUMMIT_LEVELS[report.ANCHOR].rating == report.ANCHOR_RATING


def test_the_odds_assume_the_level_that_the_network_learnt_them_from():
    assert (
        engine.SUMMIT_LEVELS[JUDGE.assumes].blur == engine.SUMMIT_LEVELS[JUDGE.assumes].depth == 0
    )


def test_the_odds_of_a_weak_players_positions_come_true():
    said, found = [], []
    for number in range(120):
        seed = bench.seed_number(number)
        board = list(islice(bench.turns(bench.greedy_move, seed, SUMMIT), 4))[-1].before
        said += JUDGE.curve([board])

        def takes_over(now, board=board):
            return (bench.greedy_move if now.round < board.round else LEVELS["expert"])(now)

        found.append(SUMMIT.is_at_goal(bench.run(takes_over, seed, SUMMIT).board))
    assert 0.05 < fmean(said) < 0.8
    assert fmean(said) == pytest.approx(fmean(found), abs=0.15)


def test_a_summit_in_reach_is_certain_and_is_taken():
    board = Board(grid("2 4 8 .   4 2 4 2   2 4 2 4   4096 4096 4 2"))
    assert JUDGE.chances(board)[Direction.LEFT] == 1
    assert 8192 in slide(board.cells, LEVELS["master"](board)).cells


def test_pulling_the_chain_apart_is_a_mistake_with_its_reason():
    board = Board(grid("2 . . 4   . 8 4 16   . 32 64 256   4096 2048 1024 512"), round=60)
    mistake = mistakes.describe(JUDGE, board, Direction.UP)
    moves = {"played": "up", "better": "right"}
    assert mistake["reason"] == {"code": "leaves_corner", "tile": 4096, **moves}
    assert list(mistake["directions"]) == legal_moves(board.cells)
    assert mistake["directions"]["up"]["chance"] + mistake["cost"] == pytest.approx(
        max(JUDGE.chances(board).values())
    )


def test_training_learns_and_repeats_itself(tmp_path):
    file = tmp_path / "weights.npz"
    call_command("train", file, "--seed", "7", "--games", "300", stdout=StringIO())
    kept, again = weights.load(file), training.train(8192, 7, 300, lambda games: None)
    assert np.array_equal(kept, again)
    assert not np.array_equal(again, training.train(8192, 8, 300, lambda games: None))
    # So few games all end in a fall, and it began by giving every board an even chance.
    assert network.look(kept, 13, pack(SUMMIT.start))[weights.CHANCE] < weights.ONE // 2

    for arguments, cause in [
        ([file], "exists"),
        ([tmp_path / "no" / "weights.npz"], "Cannot write"),
        ([tmp_path / "other.npz", "--games", "0"], "--games"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("train", *arguments)


def test_the_weights_are_small_enough_to_ship():
    assert sum(file.stat().st_size for file in weights.SHIPPED.iterdir()) < 20_000_000


@pytest.mark.parametrize("goal", formats.PEAKS)
def test_a_glance_sees_just_what_the_search_does(goal):
    for level in ("easy", "expert"):
        policy = bench.policies(formats.PEAKS[goal].rules)[level]
        for turn in bench.turns(policy, bench.seed_number(1), formats.PEAKS[goal]):
            worth, chance = (
                network.evaluate_moves(turn.before.cells, goal, 1, head) for head in (0, 1)
            )
            found = {move: (worth[move], chance[move]) for move in worth}
            assert glance.evaluate_moves(turn.before.cells, goal) == found


@pytest.mark.parametrize("level", ["expert", "master"])
@pytest.mark.parametrize("goal", [1024, 2048, 4096])
def test_a_strong_level_finishes_a_slow_climb_that_it_takes_over(goal, level):
    """A network that hoped for a better summit than was still to be had would play to the cap."""
    peak = formats.PEAKS[goal]
    policy, late = bench.policies(peak.rules)[level], replace(peak, start=_late_in(peak))
    ends = [bench.run(policy, bench.seed_number(number), late).board for number in range(10)]
    assert all(peak.is_at_goal(end) and end.round < 60 for end in ends)


def _late_in(peak):
    """All is ready to merge down the line, with far more on the board than that needs."""
    return (0, 0, 0, 0, 0, 4, 8, 16, 0, 32, peak.missing // 2, peak.missing, *peak.start[12:])
