from django import template
from django.contrib.auth.models import AnonymousUser
from django.utils.formats import date_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld
from duels.heats.models import Act, Finish, Member, Night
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
    if isinstance(user, Player) and isinstance(duel, Duel) and duel.kind.seats == 1:
        return open_to_report(user).filter(duel=duel).first()
    return None


@register.filter
def as_sentence(act: Act) -> SafeString:
    """A line of a server's log."""
    night, player = escape(_("a deleted night")), escape(_("a hidden or deleted player"))
    if act.night:
        day = {"day": date_format(act.night.planned_at, _("j F"))}
        address = act.night.get_absolute_url()
        night = format_html('<a href="{}">{}</a>', address, _("the night of %(day)s") % day)
    actor, subject = (
        each if each and not is_withheld(each) else None for each in (act.by, act.player)
    )
    if subject:
        player = format_html('<a href="?player={}"><bdi>{}</bdi></a>', subject.pk, subject.name)
    by = format_html("<bdi>{}</bdi>", actor.name if actor else _("A hidden or deleted player"))
    parts = {"by": by, "night": night, "player": player}
    return mark_safe(escape(str(act)) % parts)  # Each part is escaped.
