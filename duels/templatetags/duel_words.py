from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _

from arcade.base.languages import translated
from duels.models import Duel, DuelKind
from duels.names import direction_name, level_name
from duels.viewing.secrecy import sight_of
from duels.viewing.verdicts import verdict_of

register = template.Library()
register.filter(direction_name)
register.filter(level_name)
register.filter(translated)


@register.filter
def countdown(moment: datetime) -> SafeString:
    """`countdown.js` keeps it true. Its last seconds still count as a minute."""
    now = min(timezone.now(), moment - timedelta(minutes=1))
    face = '<time data-countdown datetime="{}">{}</time>'
    return format_html(face, moment.isoformat(), timeuntil(moment, now))


@register.filter
def matchup(duel: Duel) -> str:
    """The title of a link's preview."""
    if duel.is_endless:
        return _("%(player)s plays 2048") % {"player": duel.name_of(0)}
    if duel.kind.seats == 1:
        is_night = duel.kind == DuelKind.NIGHT
        where = _("%(player)s at a game night") if is_night else _("%(player)s in the daily")
        return where % {"player": duel.name_of(0)}
    level = f" ({level_name(duel.level)})" if duel.level and duel.level != duel.opponent else ""
    pair = {"one": duel.name_of(0), "other": duel.name_of(1) + level}
    if duel.chosen_seed is None:
        return _("%(one)s against %(other)s") % pair
    return _("%(one)s against %(other)s, on known tiles") % pair


@register.filter
def public_verdict(duel: Duel) -> str:
    return verdict_of(sight_of(duel, None)).text
