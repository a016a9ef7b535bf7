from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timeuntil

from arcade.base.retelling import retold
from duels import names

register = template.Library()
register.filter(names.direction_name)
register.filter(names.level_name)
register.filter(retold)


@register.filter
def countdown(moment: datetime) -> SafeString:
    """`countdown.js` keeps it true. Its last seconds still count as a minute."""
    now = min(timezone.now(), moment - timedelta(minutes=1))
    face = '<time data-countdown datetime="{}">{}</time>'
    return format_html(face, moment.isoformat(), timeuntil(moment, now))
