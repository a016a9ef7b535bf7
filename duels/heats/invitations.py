"""How Discord is told of a night, in answer to its maker and each week by the bot."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord.messages import escape, moment, public
from duels.heats.models import Night
from duels.heats.models.nights import plain_name


def title_of(night: Night) -> str:
    return escape(title) if (title := night.shown_title) else plain_name(night.final_of)


def join_again(night: Night) -> str:
    words = _("Each week takes a new Join, and only those who have joined are reminded.")
    return words if night.comes_back else ""


def invitation(night: Night, last: str = "") -> Json:
    at = night.starts_at
    terms = {"title": f"**{title_of(night)}**", "time": moment(at), "wait": moment(at, "R")}
    if night.ended_at:
        how = _("%(title)s of %(time)s was not played.")
        if night.heats.exists():
            how = _("%(title)s of %(time)s was played.")
        return public(how % terms, (_("Open"), night.get_absolute_url()))
    # Translators: Discord writes %(wait)s as "in 2 hours", and %(time)s as a date and a time.
    when = _("%(title)s %(wait)s, on %(time)s.")
    if night.repeats:
        when = _("%(title)s %(wait)s, on %(time)s, and every week.")
    lines = [
        when % terms,
        _("%(races)s, with the same tiles for everyone.") % {"races": night.races},
    ]
    if night.final_of:
        final = _(
            "It is for the top %(finalists)s of %(month)s's season, and whoever wins it is the "
            "champion."
        )
        lines.append(
            final % {"finalists": night.finalists, "month": date_format(night.final_of, "F")}
        )
    return public(joined(*lines, join_again(night), last), (_("Join"), f"/n/{night.onward_code}"))
