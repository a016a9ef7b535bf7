"""A line of a server's log, as a sentence."""

from django import template
from django.utils.formats import date_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from duels.heats.models import Act

register = template.Library()


@register.filter
def as_sentence(act: Act) -> SafeString:
    night, player = escape(_("a deleted night")), escape(_("a former player"))
    if act.night:
        day = {"day": date_format(act.night.planned_at, _("j F"))}
        address = act.night.get_absolute_url()
        night = format_html('<a href="{}">{}</a>', address, _("the night of %(day)s") % day)
    if subject := act.subject:
        player = format_html('<a href="?player={}"><bdi>{}</bdi></a>', subject.pk, subject.name)
    by = format_html("<bdi>{}</bdi>", act.actor.name if act.actor else _("A former player"))
    parts = {"by": by, "night": night, "player": player}
    return mark_safe(escape(str(act)) % parts)  # Each part is escaped.
