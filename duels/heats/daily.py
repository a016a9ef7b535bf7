"""The daily: a heat that lasts a UTC day."""

from datetime import date, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts import sanctions
from arcade.accounts.models import Player, SiteOptions
from arcade.base.errors import Forbidden, InvalidChoice
from duels.actions.starting import make_room_for
from duels.game.rules.formats import CLASSIC, FULL_LENGTH, HIGHEST, PEAKS
from duels.heats import drawing
from duels.heats.drawing import enter_heat
from duels.models import Duel, Heat, Ladder, today

DAYS_BACK = 365
WEEK = (1024, 2048, 2048, 4096, 4096, 8192, 8192)  # Its goals, from Monday.


def for_day(day: date) -> Heat:
    """A day's seed is drawn when someone first asks for it, and never changes."""
    if day <= today() and (known := Heat.objects.filter(day=day).first()):
        return known
    if not today() - timedelta(days=DAYS_BACK) <= day <= today():
        raise InvalidChoice(
            _("You can play the dailies from %(days)s days ago to today, %(today)s in UTC.")
            % {"days": DAYS_BACK, "today": today()}
        )
    return _draw(day, _peak_of(day) if day >= first_summit_day() else CLASSIC)


def first_summit_day() -> date:
    """Daily number 1. Start-up asks, so it is a new site's first day, or the day after an older
    site's upgrade."""
    days = Heat.objects.exclude(day=None).order_by("day")
    if not (first := days.exclude(manifest__rules=CLASSIC).first()):
        day = today() + timedelta(days=days.exists())
        first = _draw(day, _peak_of(day))
    assert first.day
    return first.day


def number_of(day: date) -> int:
    return (day - first_summit_day()).days + 1


def _peak_of(day: date) -> str:
    since = SiteOptions.get_solo().week_of_peaks_from or date.min
    return PEAKS[WEEK[day.weekday()] if day >= since else HIGHEST].rules


def _draw(day: date, rules: str) -> Heat:
    return Heat.objects.get_or_create(day=day, defaults=drawing.draw(rules, day))[0]


@transaction.atomic
def start_daily(player: Player, day: date, move_cap: int = FULL_LENGTH) -> Duel:
    """Play a day's seed. An attempt that is under way is taken up again, not started afresh."""
    heat, ladder = for_day(day), ""
    if day == today():
        if not player.is_person:
            raise Forbidden(
                _(
                    "Today's daily is for people signed in with Discord: a guest could look at "
                    "the tiles first. Any earlier day is open to all."
                )
            )
        if move_cap < heat.manifest["moveCap"]:
            raise InvalidChoice(
                _("Today's daily has one length for everyone, so it cannot be made short.")
            )
        sanctions.lock(player)
        first = Duel.objects.attempt_at(day, player)
        if first and not first.is_over:
            return first
        ladder = "" if first or was_played_before_erasure(player) else Ladder.DAILY
    make_room_for(player)
    duel = enter_heat(player, heat, ladder, move_cap)
    if ladder and duel.started_at.date() != day:
        raise InvalidChoice(_("That day has just ended. A new daily is open."))
    return duel


def remember_before_erasure(player: Player) -> None:
    """Or deleting an account would buy a second first attempt. The mark goes when the day does."""
    if Duel.objects.of(player).filter(day=today()).exists():
        heat = Heat.objects.select_for_update(no_key=True).get(day=today())
        heat.erased_players.append(player.mark_for(today()))
        heat.save(update_fields=["erased_players"])


def was_played_before_erasure(player: Player) -> bool:
    return player.mark_for(today()) in for_day(today()).erased_players
