"""Glickman's Glicko-2, by the steps of his "Example of the Glicko-2 system".

It is written here because the `glicko2` package puts the rating where step 5 needs the deviation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, hypot, log, pi, sqrt

SCALE = 173.7178  # Rating points to one unit of the paper's own scale.
TAU = 0.5  # How fast a volatility may change.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Strength:
    value: float = 1500
    deviation: float = 350
    volatility: float = 0.06

    def after_rest(self, periods: float) -> "Strength":
        """Less is known of someone who has not played, but never less than of a newcomer."""
        widened = hypot(self.deviation, SCALE * self.volatility * sqrt(periods))
        return replace(self, deviation=min(widened, Strength.deviation))

    def after(self, games: Sequence[tuple["Strength", float]]) -> "Strength":
        """One rating period. Each game is a rival and the points won: 1, a half or 0."""
        information = surprise = 0.0
        for rival, points in games:
            weight = 1 / sqrt(1 + 3 * (rival.deviation / SCALE / pi) ** 2)
            expected = 1 / (1 + exp(-weight * (self.value - rival.value) / SCALE))
            information += weight**2 * expected * (1 - expected)
            surprise += weight * (points - expected)
        volatility = self._next_volatility(1 / information, surprise / information)
        variance = 1 / (1 / ((self.deviation / SCALE) ** 2 + volatility**2) + information)
        value = self.value + SCALE * variance * surprise
        return Strength(value, SCALE * sqrt(variance), volatility)

    def _next_volatility(self, variance: float, improvement: float) -> float:
        """Step 5: the root of `balance`, by the Illinois method."""
        spread, start = (self.deviation / SCALE) ** 2 + variance, log(self.volatility**2)

        def balance(x: float) -> float:
            total = spread + exp(x)
            return exp(x) * (improvement**2 - total) / (2 * total**2) - (x - start) / TAU**2

        if improvement**2 > spread:
            latest = log(improvement**2 - spread)
        else:
            latest = start - TAU
            while balance(latest) < 0:
                latest -= TAU
        kept, at_kept, at_latest = start, balance(start), balance(latest)
        while abs(latest - kept) > TOLERANCE:
            guess = kept + (kept - latest) * at_kept / (at_latest - at_kept)
            at_guess = balance(guess)
            kept, at_kept = (
                (latest, at_latest) if at_guess * at_latest <= 0 else (kept, at_kept / 2)
            )
            latest, at_latest = guess, at_guess
        return exp(kept / 2)
