"""A line of a server's log, as a sentence."""

from django import template
from django.utils.formats import date_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from duels.heats.models import Act

register = template.Library()

SENTENCES = {
    # Translators: %(night)s is "the night of 8 January", or "a deleted night".
    Act.Kind.START: _("%(by)s started %(night)s"),
    Act.Kind.UNSTART: _("%(by)s took back the start of %(night)s"),
    Act.Kind.END: _("%(by)s ended %(night)s"),
    Act.Kind.REOPEN: _("%(by)s reopened %(night)s"),
    Act.Kind.STOP: _("%(by)s stopped %(night)s from repeating"),
    Act.Kind.REPEAT: _("%(by)s made %(night)s weekly"),
    Act.Kind.REMOVE: _("%(by)s removed %(player)s"),
    Act.Kind.ADMIT: _("%(by)s let %(player)s back in"),
    Act.Kind.EXCLUDE: _("%(by)s excluded %(player)s"),
    Act.Kind.INCLUDE: _("%(by)s lifted the exclusion of %(player)s"),
    Act.Kind.STRIKE: _("%(by)s struck the result of %(player)s"),
    Act.Kind.ALLOW: _("%(by)s allowed the result of %(player)s"),
    Act.Kind.UNRULE: _("%(by)s took back the ruling on %(player)s"),
}


@register.filter
def as_sentence(act: Act) -> SafeString:
    night, player = escape(_("a deleted night")), escape(_("a former player"))
    if act.night:
        day = {"day": date_format(act.night.planned_at, str(_("j F")))}
        address = act.night.get_absolute_url()
        night = format_html('<a href="{}">{}</a>', address, _("the night of %(day)s") % day)
    if subject := act.subject:
        player = format_html('<a href="?player={}"><bdi>{}</bdi></a>', subject.pk, subject.name)
    by = format_html("<bdi>{}</bdi>", act.actor.name if act.actor else _("A former player"))
    parts = {"by": by, "night": night, "player": player}
    return mark_safe(escape(SENTENCES[Act.Kind(act.kind)]) % parts)  # Each part is escaped.
