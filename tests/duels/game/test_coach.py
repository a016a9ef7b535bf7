import json

import pytest

from duels.game.minds import engine
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction, slide
from duels.game.study import bench, coach, odds, reasons
from tests.duels.game.boards import RISKY, grid


def review_of(policy):
    turns = bench.turns(
        bench.POLICIES[policy], bench.seed_number(0), formats.named(formats.CLASSIC, 150)
    )
    return coach.review((turn.before, turn.direction) for turn in turns)


def test_a_move_that_invites_a_block_is_flagged_with_every_direction():
    review = coach.review([(Board(RISKY, round=400), Direction.RIGHT)])
    [mistake] = json.loads(json.dumps(review))["mistakes"]
    assert (mistake["round"], mistake["played"], mistake["better"]) == (400, "right", "down")
    right, down = mistake["directions"]["right"], mistake["directions"]["down"]
    assert right["cells"] == list(slide(RISKY, Direction.RIGHT).cells)
    assert right["survival"] < 0.15 < down["survival"]
    assert review == coach.review([(Board(RISKY, round=400), Direction.RIGHT)])


def test_the_last_move_before_the_cap_risks_nothing():
    assert coach.judge(Board(RISKY, round=2047), Direction.RIGHT) is None


def test_a_harmless_move_is_no_mistake():
    roomy = Board(grid("8 4 . .   2 . . .   . . . .   . . . ."))
    assert coach.judge(roomy, Direction.DOWN) is None


def test_a_game_without_a_choice_has_no_accuracy():
    forced = Board(grid("2 4 8 16   . . . .   . . . .   . . . ."))
    assert coach.review([(forced, Direction.DOWN)])["accuracy"] is None


def test_better_play_is_more_accurate():
    random, easy, hard = (review_of(policy)["accuracy"] for policy in ("random", "easy", "hard"))
    assert 35 < random < 65  # Chance lands midway between the worst move and the best.
    assert random < easy < hard < 100


def test_accuracy_is_the_mean_over_the_choices():
    safe, rash = ((Board(RISKY), move) for move in (Direction.DOWN, Direction.RIGHT))
    review = coach.review([safe, safe, safe, rash])
    assert (review["accuracy"], review["choices"]) == (75, 4)


def test_a_sprint_that_ends_with_a_merge_unmade_is_told_so():
    cells, sprint = grid("256 256 8 2   4 . . .   . . . .   . . . ."), formats.SPRINT_LENGTH
    last = [(Board(cells, round=sprint - 1), Direction.DOWN)]
    review = coach.review(last, formats.named(formats.CLASSIC, sprint))
    [missed] = review["missed_points"]
    assert (missed["cost"], missed["reason"]) == (512, {"code": "misses_merge", "tile": 256})
    assert review["mistakes"] == coach.review(last)["missed_points"] == []


def test_a_merge_that_can_wait_loses_no_points():
    cells = grid("256 256 8 4   . . . .   . . . .   . . . .")
    assert coach.judge_points(Board(cells, round=252), Direction.DOWN, 256) is None


@pytest.mark.parametrize(
    ("cells", "played", "better", "words"),
    [
        (". . . .   . . . 2   . 4 . 256   4096 2048 1024 512", "up", "left", "pulls 4096 out"),
        (". . . .   . . . .   4096 2 . .   . 4 . .", "right", "down", "put 4096 in a corner"),
        (
            ". . . .   . . . 2   2 . . 256   4096 2048 1024 512",
            "left",
            "right",
            "parts 256 from 512",
        ),
        (". . . .   . . . 2   2 256 . .   4096 2048 1024 512", "left", "right", "256 beside 512"),
        (". . . .   . . . 2   . . . 4   4096 4096 2 .", "down", "left", "merging two 4096s"),
        ("2 . . .   . . . .   16 16 . .   4096 8 2 4", "down", "left", "merging two 16s"),
        ("8 16 2 8   2 4 8 2   8 2 4 4   4 . 4 4096", "down", "right", "leaves 2 free cells,"),
        (". . . .   . . . .   . 2 . .   4096 2048 1024 512", "left", "right", None),
    ],
)
def test_a_rule_of_thumb_is_given_only_where_the_boards_show_one(cells, played, better, words):
    said = reasons.by_rule(grid(cells), Direction(played), Direction(better))
    assert words in said.text if words else said is None


def test_a_likely_block_is_the_gravest_reason():
    assert "next tile blocks" in reasons.by_rule(RISKY, Direction.RIGHT, Direction.DOWN).text


def test_a_fall_on_one_rare_tile_is_unlucky_and_a_fall_by_the_move_is_not():
    summit = formats.FORMATS[formats.SUMMIT]
    turns = bench.turns(
        lambda board: engine.choose(board, "normal", summit.rules), bytes([4]) * 32, summit
    )
    moves = [(turn.before, turn.direction) for turn in turns]
    review = coach.review(moves, summit)
    fall = review["unlucky"]
    assert (fall["tile"], fall["risk"]) == (4, 0.1)
    assert fall["before"] - fall["after"] > 0.5

    at = review["mistakes"][0]["round"]
    assert review["mistakes"][0]["cost"] > odds.FALL
    assert coach.review(moves[at : at + 2], summit)["unlucky"] is None
