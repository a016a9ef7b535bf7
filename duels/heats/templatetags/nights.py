from django import template
from django.contrib.auth.models import AnonymousUser

from arcade.accounts.models import Player
from duels.heats.models import Finish, Member, Night
from duels.heats.reporting import open_to_report
from duels.models import Duel

register = template.Library()


@register.simple_tag
def next_night_of(user: Player | AnonymousUser | str | None) -> Night | None:
    """The soonest that they have joined."""
    if not isinstance(user, Player):
        return None
    joined = Member.objects.playing().filter(player=user, night__ended_at=None)
    return Night.objects.filter(pk__in=joined.values("night")).order_by("starts_at").first()


@register.simple_tag
def result_to_report(user: Player | AnonymousUser, duel: Duel | str) -> Finish | None:
    if isinstance(user, Player) and isinstance(duel, Duel) and duel.kind.counts_on == "heat":
        return open_to_report(user).filter(duel=duel).first()
    return None
