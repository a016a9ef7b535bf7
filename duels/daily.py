"""The daily duel's seeds."""

from datetime import date, timedelta

from duels import seeds
from duels.errors import InvalidChoice
from duels.game import chain, manifest
from duels.game.manifest import FULL_LENGTH, Opponent
from duels.models import Daily, today

LEVEL = "hard"
DAYS_BACK = 365


def for_day(day: date) -> Daily:
    """A day's seed is drawn when someone first asks for it, and never changes."""
    if not today() - timedelta(days=DAYS_BACK) <= day <= today():
        if known := Daily.objects.filter(day=day).first():
            return known
        raise InvalidChoice(
            f"Daily duels run from {DAYS_BACK} days ago to today, {today()} in UTC."
        )
    seed = seeds.new_seed()
    terms = manifest.build(Opponent.ENGINE, LEVEL, FULL_LENGTH, day=day)
    drawn = {
        "manifest": terms,
        "commitment": chain.commitment(terms, seed),
        "sealed_seed": seeds.seal(seed),
    }
    return Daily.objects.get_or_create(day=day, defaults=drawn)[0]
