"""Reads a time as people type it. It is certain only if every word is accounted for, and they
leave one moment. Anything else is a suggestion, to ask about."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import count, product
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils.formats import date_format
from django.utils.translation import get_language

from arcade.base import time_phrases, zones
from arcade.base.time_phrases import Said

LONGEST = 100
DAY = timedelta(days=1)
JUST_PASSED = timedelta(hours=1)  # `8pm`, at five past, need not mean tomorrow.
SMALL_HOURS = range(5)  # In which people differ on whether tomorrow has come.
STAMP = re.compile(r"<t:([0-9]{1,10})(?::[a-zA-Z])?>")  # Discord's markup for a moment.
GLOSS = re.compile(r" \(\S+ \d{4}-\d\d-\d\d \d\d:\d\d \S+\)$")  # What `offered` adds to a wait.


@dataclass(frozen=True)
class Reading:
    times: list[datetime]  # One or more, likeliest first, each in the zone of its clock.
    is_certain: bool = False
    is_wait: bool = False
    out_of_reach: datetime | None = None  # What was meant, if it has passed or is too far off.


def read(typed: str, now: datetime, home: str, ahead: timedelta) -> Reading:
    """Its times are from now to `ahead`. `home` is the zone for one that names none, if known."""
    now = now.astimezone(UTC)
    typed, glosses = GLOSS.subn("", typed.strip())
    if not glosses and (exact := _exact(typed)):
        return within([exact.astimezone(ZoneInfo(home or "UTC"))], now, ahead, is_clear=True)
    said, language = _understood(typed[:LONGEST])
    is_wait = not said.hours
    usual = home or ("UTC" if is_wait else zones.likeliest_for(get_language()))
    meant = _moments(said, now, _zones(said.zone, home, language) or [usual], home)
    is_whole = not said.doubts and len(typed) <= LONGEST
    is_clear = is_whole and bool(is_wait or ((said.zone or home) and not glosses))
    return replace(within(meant, now, ahead, is_clear=is_clear), is_wait=is_wait)


def within(
    meant: list[datetime], now: datetime, ahead: timedelta, *, is_clear: bool = False
) -> Reading:
    """Those that are from now to `ahead`. If none is, the same hour when it next comes. Someone
    who has only just missed their hour is offered now too."""
    late = [now.astimezone(at.tzinfo) for at in meant if now - JUST_PASSED <= at < now][:1]
    if near := [at for at in meant if now <= at <= now + ahead]:
        return Reading(near + late, is_clear and len(meant) == 1)
    missed, zone = meant[0], str(meant[0].tzinfo)
    instead = _moments(Said(hours=[missed.hour], minute=missed.minute), now, [zone], zone)
    return Reading([at for at in instead if at >= now] + late, out_of_reach=missed)


def written(at: datetime) -> str:
    """It reads back as the same moment."""
    return f"{date_format(at, 'D')} {at.date()} {at:%H:%M} {clock_of(at)}"


def offered(typed: str, reading: Reading) -> list[str]:
    """What may be sent in its place. The first is easily taken unread, so it is never a guess."""
    offers = [written(at) for at in reading.times]
    if not reading.is_certain:
        offers.insert(0, typed.strip())
    elif reading.is_wait:  # Which stays one, since it counts from when it is sent.
        offers = [f"{GLOSS.sub('', typed.strip())} ({offers[0]})"]
    return offers if len(offers[0]) <= LONGEST else []


def clock_of(at: datetime) -> str:
    """Its zone's name, or its offset in the hour that comes twice."""
    offset = at.utcoffset() or timedelta()
    is_repeated = offset != at.replace(fold=1 - at.fold).utcoffset()
    return str(timezone(offset)) if is_repeated else zones.label(str(at.tzinfo))


def on_clock(wall: datetime, zone: tzinfo | None) -> datetime:
    """When that zone's clock shows it. An hour that the clock skips gives one beside it."""
    return wall.replace(tzinfo=zone).astimezone(UTC).astimezone(zone)


def _exact(typed: str) -> datetime | None:
    if stamp := STAMP.fullmatch(typed):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    with suppress(ValueError):  # Without its T, `20:00-22:00` is more likely a span than an offset.
        if re.match(r"20[\d-]+T", typed) and (at := datetime.fromisoformat(typed)).tzinfo:
            return at
    return None


def _understood(typed: str) -> tuple[Said, str]:
    """In the reader's language. Another of ours that makes more of it gives only a suggestion."""
    own = get_language()
    if not (said := time_phrases.parse(typed, own)).doubts:
        return said, own
    others = ((time_phrases.parse(typed, code), code) for code, _ in settings.LANGUAGES)
    said, language = min((said, own), *others, key=lambda each: each[0].doubts)
    return replace(said, doubts=1), language


def _zones(name: str, home: str, language: str) -> list[str]:
    if not name:
        return []
    fitting = zones.named(name, language)
    if home in fitting and "UTC" not in fitting:  # `GMT` may be meant literally, even in London.
        return [home]
    return [home, *fitting] if home and name in zones.local_names(home) else fitting


def _moments(said: Said, now: datetime, named: list[str], home: str) -> list[datetime]:
    """Each that it could mean, once, even if it has passed."""
    found = []
    for zone, hour in product(map(ZoneInfo, named), said.hours):
        here, there = (now.astimezone(each) for each in (ZoneInfo(home) if home else zone, zone))
        for wall in _walls(said, hour, there.replace(tzinfo=None), here.date()):
            # When the clocks change, an hour comes twice or not at all.
            found += [on_clock(wall.replace(fold=fold), zone) for fold in (0, 1)]
    if said.wait is not None:
        place = 0 if said.is_wait_likelier else len(found)
        found.insert(place, (now + said.wait).astimezone(ZoneInfo(named[0])))
    distinct: dict[float, datetime] = {}
    for at in found:
        distinct.setdefault(at.timestamp(), at)
    return list(distinct.values())


def _walls(said: Said, hour: int, now: datetime, today_at_home: date) -> list[datetime]:
    def on(day: date) -> datetime:
        return datetime.combine(day, time()) + timedelta(hours=hour, minutes=said.minute)

    today = now.date()
    todays = [today, today_at_home]
    if now.hour in SMALL_HOURS and (said.days_ahead or hour >= 24):
        todays.insert(0 if hour >= 24 else len(todays), today - DAY)
    if days := [day for each in todays for day in _days(said, each)]:
        is_over = said.weekday is not None and on(days[0]) < now
        return [on(day) for day in ([*days, days[0] + 7 * DAY] if is_over else days)]
    around = (on(today + n * DAY) for n in range(-2, 3))
    return [wall for wall in around if -JUST_PASSED <= wall - now <= DAY]


def _days(said: Said, today: date) -> list[date]:
    days = [_nearest(today, *parts) for parts in said.dates]
    if said.days_ahead is not None:
        days.append(today + said.days_ahead * DAY)
        days += [days[-1] - DAY] * said.may_count_today
    if said.weekday is None or said.weekday in map(date.weekday, days):
        return days
    coming = today + (said.weekday - today.weekday()) % 7 * DAY
    if not said.is_next:
        return [*days, coming]
    # `Next Friday` is never today. To some it is the first to come, and to others next week's.
    weeks = [1] if coming == today else [1, 0] if said.weekday > today.weekday() else [0, 1]
    return [*days, *(coming + 7 * n * DAY for n in weeks)]


def _nearest(today: date, year: int | None, month: int | None, day: int) -> date:
    """A day of no month is the first to come, and one of no year the nearest."""
    if month is None:
        return next(each for n in count() if (each := today + n * DAY).day == day)
    years = [year] if year else range(today.year - 2, today.year + 3)
    existing = (date(each, month, day) for each in years if day <= monthrange(each, month)[1])
    return min(existing, key=lambda each: abs(each - today))
