"""95% intervals that hold for as few as 20 games. `benchmarks.intervals` checks that they do."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

Z_95 = 1.96
Z_POWER = 0.84  # With it, a real gap shows in four runs out of five.
# Student's t for a two-sided 95% interval, by degrees of freedom from 1.
_T_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def of_mean(values: Sequence[float]) -> list[float] | None:
    """Student's interval, made longer on the side of the values' long tail. One value gives none.

    Scores are skewed, so a few games usually lack the rare high ones, and the plain interval then
    ends too low. The extra length is the first Cornish-Fisher term of the t statistic.
    """
    count, freedom = len(values), len(values) - 1
    if not freedom:
        return None
    # Past the table, this series is right to two decimals.
    t = _T_95[freedom - 1] if freedom <= len(_T_95) else Z_95 + 2.373 / freedom + 3 / freedom**2
    mean, spread, skew = fmean(values), stdev(values), 0.0
    if spread and count > 2:
        cubes = sum(((value - mean) / spread) ** 3 for value in values)
        skew = count * cubes / (freedom * (count - 2))
    extra, error = skew * (1 + 2 * t**2) / (6 * math.sqrt(count)), spread / math.sqrt(count)
    return [
        round(mean + (min(extra, 0) - t) * error, 1),
        round(mean + (max(extra, 0) + t) * error, 1),
    ]


def of_share(share: float, count: int) -> list[float]:
    """Wilson's interval, which has a width even when the share is none or all."""
    pull = Z_95**2 / count
    margin = math.sqrt(pull * (share * (1 - share) + pull / 4))
    return [round(abs(share + pull / 2 + side * margin) / (1 + pull), 4) for side in (-1, 1)]


def games_needed(gaps: Sequence[float]) -> float:
    """To show that the gaps' mean is not 0, if it is really what it has been so far."""
    if not (mean := fmean(gaps)):
        return math.inf
    return ((Z_95 + Z_POWER) * stdev(gaps) / mean) ** 2 + 2  # The 2 makes up for using Z, not t.
