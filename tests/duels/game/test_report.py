from random import Random
from statistics import fmean

import pytest

from benchmarks.intervals import simulated
from duels.game.rules import formats
from duels.game.rules.board import Board
from duels.game.study import bench, intervals, report

CLASSIC = formats.chosen()


def report_of(**scores):
    runs = {name: [bench.Run(Board((2,) * 16, s, 1), 0) for s in scores[name]] for name in scores}
    return report.of(runs, CLASSIC, max(map(len, runs.values())))


def gap_of(**scores):
    return report_of(**scores)["differences"][0]


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_the_intervals_of_20_games_hold_and_equals_are_seldom_called_different(name):
    held, parted = simulated(name, CLASSIC, seeds=120, runs=2000)
    assert 0.93 <= held <= 0.97
    assert 0.03 <= parted <= 0.07


def test_a_races_interval_allows_for_a_goal_that_none_of_its_games_made():
    held, _ = simulated("easy", formats.chosen("summit"), seeds=100, runs=200)
    assert held >= 0.93


def test_differences_are_paired_by_seed():
    gap = gap_of(a=[100, 5000, 900, 7], b=[110, 5020, 930])
    # The gaps 10, 20 and 30 have a standard error of 5.77, and t is 4.303.
    assert (gap["games"], gap["mean"], gap["ci95"], gap["win_rate"]) == (3, 20, [-4.8, 44.8], 1)
    assert intervals.of_mean([5]) is None


def test_a_share_of_none_or_all_still_has_an_interval():
    assert intervals.of_share(0, 20) == [0, 0.1611]
    assert intervals.of_share(1, 20) == [0.8389, 1]


def test_a_few_games_give_no_verdict_however_alike_their_gaps():
    assert gap_of(a=[10] * 5, b=[20] * 5)["better"] is None
    assert gap_of(a=[10] * 6, b=[20] * 6)["verdict"] == "b plays better than a."
    assert "the same result in every game" in gap_of(a=[10] * 6, b=[10] * 6)["verdict"]
    assert "over 10,000 more" in gap_of(a=[10, 20] * 3, b=[20, 10] * 3)["verdict"]


def test_the_games_that_it_asks_for_show_the_gap_about_four_times_in_five():
    gaps, dice = [-900, -400, -100, 300, 600, 1100, -700, 900, 500, 1200], Random(0)
    found = gap_of(a=[1000] * 10, b=[1000 + gap for gap in gaps])
    assert f"about {found['more_games']} more games each" in found["verdict"]
    longer = (dice.choices(gaps, k=10 + found["more_games"]) for _ in range(500))
    assert 0.72 < fmean(intervals.of_mean(run)[0] > 0 for run in longer) < 0.9
