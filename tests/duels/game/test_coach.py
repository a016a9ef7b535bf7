import json
from itertools import islice

import pytest

from duels.game.minds import engine
from duels.game.rules import formats, spawns
from duels.game.rules.board import Board, Direction, play, slide
from duels.game.study import bench, coach, mistakes, position, reasons
from tests.duels.game.boards import RISKY, grid

CLASSIC, ENDLESS = formats.FORMATS[formats.CLASSIC], formats.FORMATS[formats.ENDLESS]


def verdict_on(board, *moves, format_=CLASSIC):
    boards = [board]
    for move in moves:
        boards.append(play(boards[-1], move, spawns.after_move(bytes(32), boards[-1].round))[0])
    return coach.consider(boards, list(moves), format_)


def verdict_on_policy(policy, moves):
    turns = bench.turns(bench.policies(ENDLESS.rules)[policy], bench.seed_number(0), ENDLESS)
    return coach.consider(*bench.positions(list(islice(turns, moves))), ENDLESS)


def test_a_move_that_invites_a_block_is_flagged_with_every_direction():
    review = verdict_on(Board(RISKY, round=400), Direction.RIGHT).review
    [mistake] = json.loads(json.dumps(review))["mistakes"]
    assert (mistake["round"], mistake["played"], mistake["goal"]) == (400, "right", 2 * max(RISKY))
    right, better = (mistake["directions"][move] for move in ("right", mistake["better"]))
    assert right["cells"] == list(slide(RISKY, Direction.RIGHT).cells)
    assert right["chance"] < 0.15 < better["chance"]


def test_the_coach_and_the_analysis_board_say_the_same_of_a_move():
    [mistake] = verdict_on(Board(RISKY), Direction.RIGHT).review["mistakes"]
    analysed = position.analyse(RISKY)
    assert (analysed["best"], analysed["goal"]) == (mistake["better"], mistake["goal"])
    assert analysed["moves"]["right"]["reason"] == mistake["reason"]
    for move, told in mistake["directions"].items():
        assert analysed["moves"][move]["chance"] == told["chance"]


@pytest.mark.parametrize("tile", [256, 2048, 16384])
def test_pulling_the_largest_tile_out_of_its_corner_is_a_mistake(tile):
    cells = grid(f". . . .   . . 2 .   2 4 8 .   {tile} {tile // 2} {tile // 4} 16")
    [mistake] = verdict_on(Board(cells), Direction.UP, format_=ENDLESS).review["mistakes"]
    assert mistake["goal"] == 2 * tile
    moves = {"played": "up", "better": mistake["better"]}
    assert mistake["reason"] == {"code": "leaves_corner", "tile": tile, **moves}
    assert "up" not in mistake["good"]
    assert mistake["better"] in mistake["good"]


def test_the_last_moves_before_a_cap_risk_nothing():
    assert not verdict_on(Board(RISKY, round=2047), Direction.RIGHT).review["mistakes"]
    assert verdict_on(Board(RISKY, round=2047), Direction.RIGHT, format_=ENDLESS).review["mistakes"]


def test_a_pull_from_the_corner_is_flagged_though_a_glance_would_allow_it():
    board = Board(grid(". . 4 .   8 2 . .   32 16 . 4   256 128 4 4"))
    [mistake] = verdict_on(board, Direction.UP).review["mistakes"]
    assert "up" not in mistake["good"]


def test_a_harmless_move_is_no_mistake():
    roomy = Board(grid("8 4 . .   2 . . .   . . . .   . . . ."))
    assert not verdict_on(roomy, Direction.DOWN).review["mistakes"]


def test_a_game_without_a_choice_has_no_accuracy():
    forced = Board(grid("2 4 8 16   . . . .   . . . .   . . . ."))
    assert verdict_on(forced, Direction.DOWN).review["accuracy"] is None
    assert verdict_on(forced).review["accuracy"] is None


def test_play_on_a_board_that_never_got_crowded_earns_no_accuracy():
    review = verdict_on_policy("random", 30).review
    assert review["choices"] > 20
    assert review["accuracy"] is None


def test_better_play_is_more_accurate():
    policies = ("random", "normal", "grandmaster")
    marks = [verdict_on_policy(policy, 1000).review["accuracy"] for policy in policies]
    assert marks == sorted(set(marks))


def test_the_curve_turns_to_each_next_tile_and_ends_at_nothing():
    _, choices, curve, goals = verdict_on_policy("greedy", 2000)
    assert (len(curve), curve[-1]) == (len(choices) + 1, 0)
    assert min(curve[:20]) > 0.95
    tiles = [tile for _, tile in goals]
    assert tiles == [tiles[0] << doublings for doublings in range(len(tiles))]
    assert all(curve[round_ - 1] == 1 for round_, _ in goals[1:])


def test_the_coach_stops_at_32768_and_judges_no_game_that_makes_65536():
    cells = grid("2 4 8 16   4 2 32 4   8 16 2 .   16384 16384 32768 2")
    early = Board(tuple(tile % 32768 for tile in cells))
    review, _, curve, _ = verdict_on(early, Direction.LEFT, Direction.UP)
    assert (review["only_rounds"], review["is_stronger"], curve) == ([0, 0], False, [1])

    boards = [Board(RISKY), Board(cells, round=1), Board((65536, *[0] * 15), round=2)]
    review = coach.consider(boards, [Direction.RIGHT, Direction.LEFT], ENDLESS).review
    assert (review["is_stronger"], review["accuracy"], review["mistakes"]) == (True, None, [])


@pytest.mark.parametrize(
    ("cells", "played", "better", "words"),
    [
        (". . . .   . . . 2   . 4 . 256   4096 2048 1024 512", "up", "left", "another corner"),
        (". . . .   . . . 2   2 4 . 256   4096 2048 1024 512", "up", "left", "pulls 4096 out"),
        (". . . .   . . . .   4096 2 . .   . 4 . .", "right", "down", "put 4096 in a corner"),
        (
            ". . . .   . . . 2   2 . . 256   4096 2048 1024 512",
            "left",
            "right",
            "separates 256 from 512",
        ),
        (". . . .   . . . 2   2 256 . .   4096 2048 1024 512", "left", "right", "256 beside 512"),
        (". . . .   . . . 2   . . . 4   4096 4096 2 .", "down", "left", "merging two 4096s"),
        ("2 . . .   . . . .   16 16 . .   4096 8 2 4", "down", "left", "merging two 16s"),
        ("8 16 2 8   2 4 8 2   8 2 4 4   4 . 4 4096", "down", "right", "leaves 2 empty cells,"),
        (". . . .   . . . .   . 2 . .   4096 2048 1024 512", "left", "right", None),
    ],
)
def test_a_rule_of_thumb_is_given_only_where_the_boards_show_one(cells, played, better, words):
    said = reasons.by_rule(grid(cells), Direction(played), Direction(better))
    assert words in said.text if words else said is None


def test_a_likely_block_is_the_gravest_reason():
    assert "ends the game" in reasons.by_rule(RISKY, Direction.RIGHT, Direction.DOWN).text


def test_a_fall_on_one_rare_tile_is_unlucky_and_a_fall_by_the_move_is_not():
    summit = formats.FORMATS[formats.SUMMIT]
    turns = bench.turns(
        lambda board: engine.choose(board, "normal", summit.rules), bytes([4]) * 32, summit
    )
    game = list(turns)
    review = coach.consider(*bench.positions(game), summit).review
    fall = review["unlucky"]
    assert (fall["tile"], fall["risk"]) == (4, 0.1)
    assert fall["before"] - fall["after"] > 0.5

    at = review["mistakes"][0]["round"]
    assert review["mistakes"][0]["cost"] > mistakes.FALL
    assert coach.consider(*bench.positions(game[at : at + 1]), summit).review["unlucky"] is None
