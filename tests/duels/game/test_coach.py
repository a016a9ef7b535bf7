import json

from duels.game.rules.board import Board, Direction, slide
from duels.game.study import bench, coach
from tests.duels.game.boards import RISKY, grid


def review_of(policy):
    turns = bench.turns(bench.POLICIES[policy], bench.seed_number(0), 150)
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
