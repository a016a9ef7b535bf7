"""The daily: a heat that lasts a UTC day."""

from datetime import date, timedelta

from arcade.accounts.models import Player
from duels.actions import heats
from duels.errors import InvalidChoice
from duels.game.rules.formats import CLASSIC, SUMMIT
from duels.models import Duel, Heat, today

DAYS_BACK = 365


def for_day(day: date) -> Heat:
    """A day's seed is drawn when someone first asks for it, and never changes."""
    if day <= today() and (known := Heat.objects.filter(day=day).first()):
        return known
    if not today() - timedelta(days=DAYS_BACK) <= day <= today():
        raise InvalidChoice(
            f"Daily duels run from {DAYS_BACK} days ago to today, {today()} in UTC."
        )
    return _draw(day, SUMMIT if day >= first_summit_day() else CLASSIC)


def first_summit_day() -> date:
    """Daily number 1. Start-up asks, so it is a new site's first day, or the day after an older
    site's upgrade."""
    days = Heat.objects.exclude(day=None).order_by("day")
    first = days.filter(manifest__rules=SUMMIT).first()
    first = first or _draw(today() + timedelta(days=days.exists()), SUMMIT)
    assert first.day
    return first.day


def number_of(day: date) -> int:
    return (day - first_summit_day()).days + 1


def _draw(day: date, rules: str) -> Heat:
    return Heat.objects.get_or_create(day=day, defaults=heats.draw(rules, day))[0]


def remember_before_erasure(player: Player) -> None:
    """Or deleting an account would buy a second first attempt. The mark goes when the day does."""
    if Duel.objects.of(player).filter(day=today()).exists():
        heat = Heat.objects.select_for_update(no_key=True).get(day=today())
        heat.erased_players.append(player.mark_for(today()))
        heat.save(update_fields=["erased_players"])


def was_played_before_erasure(player: Player) -> bool:
    return player.mark_for(today()) in for_day(today()).erased_players
