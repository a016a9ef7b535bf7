import pytest

from leaderboards.ratings.glicko import Strength


def test_the_worked_example_in_glickmans_paper():
    games = [(Strength(1400, 30), 1), (Strength(1550, 100), 0), (Strength(1700, 300), 0)]
    after = Strength(1500, 200, 0.06).after(games)
    assert after.value == pytest.approx(1464.06, abs=0.01)  # The paper rounds as it goes.
    assert after.deviation == pytest.approx(151.52, abs=0.01)
    assert 0.05999 <= after.volatility < 0.06


def test_a_run_of_upsets_raises_the_volatility():
    assert Strength(1500, 50).after([(Strength(2200, 50), 1)] * 5).volatility > 0.06


def test_rest_widens_a_deviation_as_far_as_a_newcomers():
    settled = Strength(1800, 60)
    assert settled.after_rest(0) == settled
    assert settled.after_rest(1).deviation == pytest.approx(60.9, abs=0.01)
    assert settled.after_rest(10_000) == Strength(1800, 350)
