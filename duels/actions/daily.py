"""The daily duel's seeds."""

from datetime import date, timedelta

from arcade.accounts.models import Player
from duels import seeds
from duels.errors import InvalidChoice
from duels.game.record import chain, manifest
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import FULL_LENGTH
from duels.models import Daily, Duel, today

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


def remember_before_erasure(player: Player) -> None:
    """Or deleting an account would buy a second first attempt. The mark goes when the day does."""
    if Duel.objects.of(player).filter(day=today()).exists():
        seed_of_day = Daily.objects.select_for_update().get(day=today())
        seed_of_day.erased_players.append(player.mark_for(today()))
        seed_of_day.save(update_fields=["erased_players"])


def was_played_before_erasure(player: Player) -> bool:
    return player.mark_for(today()) in for_day(today()).erased_players
