"""Ratings that best explain a table of results, on Elo's scale: 400 points are odds of 10 to 1."""

import math

ROUNDS = 2000


def fit(wins: dict[tuple[str, str], float]) -> dict[str, float]:
    """`wins[a, b]` is how often a beat b, for every ordered pair. Only differences mean anything.

    Zermelo's iteration. Each pair is given one draw, so that a clean sweep has a finite rating.
    """
    strength = {name: 1.0 for name, _ in wins}
    for _ in range(ROUNDS):
        for name in strength:
            rivals = [rival for rival in strength if rival != name]
            won = sum(wins[name, rival] + 0.5 for rival in rivals)
            strength[name] = won / sum(
                (wins[name, rival] + wins[rival, name] + 1) / (strength[name] + strength[rival])
                for rival in rivals
            )
    return {name: 400 * math.log10(value) for name, value in strength.items()}
