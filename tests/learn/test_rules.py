"""Peaks, the guide, stars and lessons, with no site."""

import re
from itertools import pairwise

import pytest

from benchmarks import beginners, casual, lessons
from duels.game.minds import engine
from duels.game.record import manifest, verifier
from duels.game.record.bundle import Invalid
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules import formats, stars
from duels.game.rules.board import Board, Direction, legal_moves
from duels.game.rules.formats import PEAKS
from duels.game.study import bench, coach, guide, judges, mistakes, reasons
from duels.game.study.lessons import LESSONS
from tests.duels.game.boards import grid


def casual_games(format_, count):
    return [list(bench.turns(casual.choose, bench.seed_number(n), format_)) for n in range(count)]


def test_each_peak_starts_one_tile_short_of_its_goal():
    assert {goal: (peak.start[11:], peak.missing) for goal, peak in PEAKS.items()} == {
        1024: ((0, 512, 256, 128, 64), 64),
        2048: ((0, 1024, 512, 256, 128), 128),
        4096: ((0, 2048, 1024, 512, 256), 256),
        8192: ((256, 4096, 2048, 1024, 512), 256),
    }


def test_every_machine_plays_the_same_lower_peaks():
    """If this fails, the levels have changed: give them a new policy, and measure them again."""
    scores = {
        goal: [
            bench.run(bench.policies(peak.rules)[level], bench.seed_number(0), peak).board.score
            for level in ("easy", "hard", "master")
        ]
        for goal, peak in PEAKS.items()
        if goal < 8192
    }
    assert scores == {1024: [2380, 2268, 2256], 2048: [1804, 4684, 4612], 4096: [596, 9480, 9452]}


@pytest.mark.parametrize("goal", PEAKS)
def test_progress_never_falls_and_is_whole_only_at_the_summit(goal):
    peak = PEAKS[goal]
    for game in casual_games(peak, 10):
        heights = [peak.progress(turn.after) for turn in game]
        assert all(0 <= low <= high for low, high in pairwise(heights))
        assert heights.count(100) == peak.is_at_goal(game[-1].after)


@pytest.mark.parametrize("goal", PEAKS)
def test_each_stop_names_its_move_and_gives_something_to_do(goal):
    seeds = map(bench.seed_number, range(2))
    games = [bench.turns(beginners.Raw(goal), seed, PEAKS[goal]) for seed in seeds]
    stops = 0
    for board in (turn.before for game in games for turn in game):
        advice = guide.advice(board.cells, goal)
        assert advice["hint"] in {*legal_moves(board.cells)} - {*advice["stops"]}
        for move, stop in advice["stops"].items():
            stops += 1
            said = reasons.in_words(stop)["reason"]
            has_advice = reasons.WORDS[stop["reason"]["code"]].advice
            assert move.capitalize() in said
            assert has_advice or advice["hint"].capitalize() in said
    assert stops > 10


@pytest.mark.parametrize("goal", [1024, 2048])
def test_the_guide_stops_a_beginners_first_needless_pull_from_the_corner(goal):
    for number in range(10):
        pupil = beginners.Raw(goal)
        for _ in bench.turns(pupil, bench.seed_number(number), PEAKS[goal]):
            if pupil.first_pull_was_stopped is not None:
                break
        assert pupil.first_pull_was_stopped


def test_the_guide_lets_a_move_make_the_goal_in_any_corner():
    cells = grid(". . . .   . . . .   2 4 . .   512 512 . .")
    assert {"left", "right"}.isdisjoint(guide.advice(cells, 1024)["stops"])


@pytest.mark.parametrize("goal", PEAKS)
def test_the_coach_never_faults_a_hint_nor_advises_a_move_that_the_guide_stops(goal):
    judge, riskier_hints = judges.Summit(PEAKS[goal]), 0
    for board in (turn.before for game in casual_games(PEAKS[goal], 8) for turn in game):
        advice, chances = guide.advice(board.cells, goal), judge.chances(board)
        riskier_hints += max(chances.values()) - chances[advice["hint"]] > judges.SMALLEST_COST
        for move in chances:
            if mistake := mistakes.describe(judge, board, move):
                assert move != advice["hint"]
                assert mistake["better"] not in advice["stops"]
    assert riskier_hints


def test_a_finish_in_the_fewest_moves_is_never_faulted():
    peak, doubted = PEAKS[1024], 0
    for game in casual_games(peak, 40):
        boards, played = bench.positions(game)
        if peak.is_at_goal(boards[-1]) and boards[-3].cells.count(512) == 1:
            choices = coach.consider(boards[-3:], played[-2:], peak).choices
            assert choices == played[-2:]
            doubted += engine.choose(boards[-3], "master", peak.rules) != played[-2]
    assert doubted


@pytest.mark.parametrize("format_", [*PEAKS.values(), formats.FORMATS[formats.CLASSIC]])
def test_every_listed_mistake_has_a_reason(format_):
    reviews = [
        coach.consider(*bench.positions(game), format_).review
        for game in casual_games(format_, 6 if format_.goal else 2)
    ]
    listed = [one for each in reviews for one in each["mistakes"]]
    assert listed
    assert all(one["reason"] for one in listed)


@pytest.mark.parametrize(
    ("cells", "played", "better", "words", "marks"),
    [
        (
            ". . . .   . . . 2   . 4 . .   512 256 128 64",
            "up",
            "left",
            "512 to another corner",
            [0],
        ),
        (". . . .   . . . .   . . . 4   512 32 8 .", "left", "down", "force 512 out", [4, 9]),
        (". . . .   16 4 . .   16 . 2 128   1024 512 256 .", "left", "down", "a gap", [15]),
        (". . . .   . . . .   . 128 4 .   1024 512 256 128", "left", "right", "apart", [8, 15]),
    ],
)
def test_a_reason_marks_the_cells_that_it_speaks_of(cells, played, better, words, marks):
    said = reasons.by_rule(grid(cells), Direction(played), Direction(better))
    assert (words in said.text, said.marks) == (True, marks)


def test_a_tile_that_lands_in_another_corner_is_not_said_to_leave_the_corners():
    cells = grid(". . . .   . 8 . 128   . 2 64 .   2048 1024 512 256")
    assert reasons.by_rule(cells, Direction.UP, Direction.DOWN).text == (
        "Up moves 2048 to another corner. Keep your largest tile in its corner."
    )


def test_with_no_rule_of_thumb_it_names_the_better_move_and_what_that_keeps():
    cells = grid(". . . .   . . . .   . 2 4 .   512 256 128 64")
    left, right = Direction.LEFT, Direction.RIGHT
    assert reasons.explain(cells, left, right, {left: 0.5, right: 0.8}, 1024).text == (
        "Right keeps the chance of making 1024 at 80%. After Left it is 50%."
    )


def test_no_rule_speaks_of_a_row_or_a_side_since_the_board_may_be_turned():
    said = [words for each in reasons.WORDS.values() for words in each if words]
    said += [words for lesson in LESSONS.values() for words in (lesson.title, lesson.rule)]
    assert [each for each in said if re.search(r"\b(row|column|left|right|bottom)\b", each)] == []


def test_stars_go_by_the_guide_and_by_par():
    peak = PEAKS[2048]
    top, par = grid("2048 . . .   . . . .   . . . .   . . . 2"), stars.PARS[2048]
    assert stars.earned(peak, Board(peak.start, round=10)) == 0
    assert stars.earned(formats.named(peak.rules, 256, True), Board(top, round=par)) == 1
    assert [stars.earned(peak, Board(top, round=moves)) for moves in (par + 1, par)] == [2, 3]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_play_outs_bear_out_each_answer_and_a_rule_explains_each_other_move(lesson):
    for position in lesson.positions:
        assert position.wrong_moves
        assert lessons.holds(position, lessons.outcomes(position, lesson.before, runs=1000))
        for move in position.wrong_moves:
            assert reasons.by_rule(position.cells, move, position.answer)


@pytest.mark.parametrize(
    ("opponent", "level", "rules"),
    [(Opponent.FRIEND, "", formats.SUMMIT), (Opponent.ENGINE, engine.GENTLE, formats.CLASSIC)],
)
def test_a_journal_cannot_shed_its_clock_by_claiming_a_guide(opponent, level, rules):
    terms = manifest.build(opponent, level, 256, rules=rules, is_guided=True)
    with pytest.raises(Invalid, match="can have the guide"):
        verifier.verify(Scribe.begin(terms, bytes(32)).bundle())
