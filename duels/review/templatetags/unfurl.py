"""The words of a link's preview."""

from django import template
from django.utils.translation import gettext as _

from duels.models import Duel, DuelKind
from duels.names import level_name
from duels.viewing.secrecy import sight_of
from duels.viewing.verdicts import verdict_of

register = template.Library()


@register.filter
def matchup(duel: Duel) -> str:
    if duel.kind.seats == 1:
        is_night = duel.kind == DuelKind.NIGHT
        where = _("%(player)s at a game night") if is_night else _("%(player)s in the daily")
        return where % {"player": duel.name_of(0)}
    level = f" ({level_name(duel.level)})" if duel.level and duel.level != duel.opponent else ""
    pair = {"one": duel.name_of(0), "other": duel.name_of(1) + level}
    if duel.chosen_seed is None:
        return _("%(one)s against %(other)s") % pair
    return _("%(one)s against %(other)s, on a chosen seed") % pair


@register.filter
def public_verdict(duel: Duel) -> str:
    return verdict_of(sight_of(duel, None)).text
