"""Asks when a night starts, if what was typed leaves any doubt.

The site keeps nothing of an open question. Its terms ride in the ids of the message's buttons and
menus, and its title, for which those have no room, in the message's text.
"""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arcade.base import times, zones
from arcade.base.errors import Forbidden, Refusal
from arcade.base.text import one_line
from arcade.base.types import Json
from arcade.discord.commands import Call
from arcade.discord.messages import (
    MOST_CHOICES,
    button,
    escape,
    first_escaped,
    menu,
    moment,
    private,
)
from arcade.discord.models import SeenInteraction
from duels.game.rules.formats import HIGHEST
from duels.heats.planning import FURTHEST_AHEAD, Plan

PREFIX = "pick:"
LASTS = timedelta(minutes=15)  # Well within the time for which a `SeenInteraction` is kept.
MOST_BUTTONS = 5
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
STEP = 5  # Minutes.


@dataclass(frozen=True)
class Question:
    key: str
    asker: str
    asked_at: datetime
    plan: Plan

    @classmethod
    def new(cls, asker: str, plan: Plan) -> Self:
        return cls(secrets.token_urlsafe(6), asker, timezone.now(), plan)

    def id_for(self, part: str) -> str:
        """Of a button or a menu. With the longest of everything, it is within Discord's 100."""
        plan = self.plan
        terms = (plan.heats, int(bool(plan.goal)), int(plan.is_weekly), plan.finalists)
        fields = (self.key, self.asker, _minutes(self.asked_at), *terms, part)
        return PREFIX + ":".join(map(str, fields))

    def close(self) -> None:
        """Of two presses at once, the second waits for the first's transaction, and is refused."""
        if not SeenInteraction.objects.get_or_create(id=self.key)[1]:
            raise _too_late()


def answer_in(call: Call, pressed: str) -> tuple[Question, datetime]:
    key, asker, *numbers, part = pressed.split(":")
    asked, heats, is_summit, is_weekly, finalists = map(int, numbers)
    if asker != call.user.id:
        raise Forbidden(_("That question is someone else's. Type /2048-night to hold your own."))
    if timezone.now() > _moment(asked) + LASTS or SeenInteraction.objects.filter(id=key).exists():
        raise _too_late()
    plan = Plan(
        heats=heats,
        goal=HIGHEST if is_summit else None,
        title=first_escaped(call.pressed_under),
        is_weekly=bool(is_weekly),
        finalists=finalists,
    )
    minutes, zone = (call.chosen or part).split("@")
    at = _moment(int(minutes)).astimezone(ZoneInfo(zone))
    return Question(key, asker, _moment(asked), plan), at


def picker(question: Question, reading: times.Reading, home: str) -> Json:
    """A button for each reading, over menus that are set to the likeliest."""
    span = Span.from_now()
    readings = {_value(at): at for at in map(span.nearest, reading.times[:MOST_BUTTONS])}
    style = _("D j M, H:i")
    buttons = [
        button(
            f"{date_format(at, style)} {times.clock_of(at)}",
            question.id_for(value),
            is_main=number == 0,
        )
        for number, (value, at) in enumerate(readings.items())
    ]
    best = next(iter(readings.values()))
    shown = best.astimezone(ZoneInfo(home)) if home else best
    choices = {
        "day": (_("Day"), _days(shown, span)),
        "hour": (_("Hour"), _hours(shown, span)),
        "minute": (_("Minute"), _minutes_of_hour(shown, span)),
    }
    if not home:
        choices["zone"] = (_("Time zone"), _zones(shown))
    menus = [menu(question.id_for(part), *each, _value(shown)) for part, each in choices.items()]
    text = _text(question.plan.title, reading.out_of_reach, list(readings.values()), home)
    return private(text, *buttons, menus=menus)


@dataclass(frozen=True)
class Span:
    """The whole minutes at which a night may start."""

    first: datetime
    last: datetime

    @classmethod
    def from_now(cls) -> Self:
        now = _moment(_minutes(timezone.now()))
        return cls(now + MINUTE, now + FURTHEST_AHEAD)

    def nearest(self, at: datetime) -> datetime:
        """One that has passed gives the next round minute, which leaves time to press it."""
        if at < self.first:
            return (self.first + (STEP - self.first.minute % STEP) * MINUTE).astimezone(at.tzinfo)
        return min(_moment(_minutes(at)), self.last).astimezone(at.tzinfo)

    def holds(self, at: datetime) -> bool:
        return self.first <= at <= self.last


def _text(title: str, missed: datetime | None, readings: list[datetime], home: str) -> str:
    lines = [f"**{escape(title)}**"] if (title := one_line(title)) else []
    if missed:
        why = _("I read that as %(time)s, which is more than %(days)s days ahead.")
        if missed < timezone.now():
            why = _("I read that as %(time)s, which has passed.")
        lines.append(why % {"time": times.written(missed), "days": FURTHEST_AHEAD.days})
    lines.append(_("When does it start? Press a time to make the night, or choose another below."))
    meaning = _("%(time)s, which for you is %(own_time)s")
    for at in readings:
        lines.append("- " + meaning % {"time": times.written(at), "own_time": moment(at)})
    if not home:
        lines.append(
            _(
                "This server has no time zone yet. Choose one below, or have its owner type "
                "`/2048-settings time_zone:`."
            )
        )
    return "\n".join(lines)


def _days(shown: datetime, span: Span) -> dict[str, str]:
    """There are more than a menu holds, so they have two pages."""
    first, last = (end.astimezone(shown.tzinfo).date() for end in (span.first, span.last))
    dates = (first + timedelta(days=n) for n in range((last - first).days + 1))
    walls = (datetime.combine(day, shown.time()) for day in dates)
    days = [span.nearest(times.on_clock(wall, shown.tzinfo)) for wall in walls]
    labels = [(_value(at), date_format(at, _("l j F"))) for at in days]
    page = MOST_CHOICES - 1
    if (shown.date() - first).days < page:
        return dict([*labels[:page], (labels[page][0], _("Later…"))])
    return dict([(labels[0][0], _("Earlier…")), *labels[-page:]])


def _hours(shown: datetime, span: Span) -> dict[str, str]:
    """Counted in real hours, so one that the clocks skip is left out, and one may come twice."""
    around = ((shown.astimezone(UTC) + n * HOUR).astimezone(shown.tzinfo) for n in range(-24, 25))
    of_day = (at for at in around if at.date() == shown.date())
    hours = (near for at in of_day if (near := span.nearest(at)).hour == at.hour)
    return {_value(at): f"{at:%H:%M} {times.clock_of(at)}" for at in hours}


def _minutes_of_hour(shown: datetime, span: Span) -> dict[str, str]:
    every = (shown.replace(minute=n) for n in sorted({*range(0, 60, STEP), shown.minute}))
    return {_value(at): f"{at:%H:%M}" for at in every if span.holds(at)}


def _zones(shown: datetime) -> dict[str, str]:
    """Each keeps the day and the hour that are shown, even if there they have passed."""
    offered = dict.fromkeys([str(shown.tzinfo), *zones.USUAL])
    return {_value(times.on_clock(shown, ZoneInfo(zone))): zones.label(zone) for zone in offered}


def _value(at: datetime) -> str:
    return f"{_minutes(at)}@{at.tzinfo}"


def _minutes(at: datetime) -> int:
    return int(at.timestamp()) // 60


def _moment(minutes: int) -> datetime:
    return datetime.fromtimestamp(minutes * 60, UTC)


def _too_late() -> Refusal:
    return Refusal(_("That question has been answered, or is too old. Type /2048-night again."))
