"""The words of a link's preview."""

from django import template

from duels.models import Duel, Ladder
from duels.viewing.secrecy import sight_of
from duels.viewing.verdicts import verdict_of

register = template.Library()


@register.filter
def matchup(duel: Duel) -> str:
    if duel.is_heat:
        where = "at a game night" if duel.ladder == Ladder.NIGHT else "in the daily"
        return f"{duel.name_of(0)} {where}"
    level = f" ({duel.level})" if duel.level and duel.level != duel.opponent else ""
    seed = "" if duel.chosen_seed is None else ", on a chosen seed"
    return f"{duel.name_of(0)} against {duel.name_of(1)}{level}{seed}"


@register.filter
def public_verdict(duel: Duel) -> str:
    return verdict_of(sight_of(duel, None)).text
