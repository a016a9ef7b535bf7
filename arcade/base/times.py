"""Reads a time as people type it. dateparser does the reading, and is checked: it guesses where
a person would ask, and near a month's end its own choice of the next day is wrong."""

import re
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from dateparser.date import DateData, DateDataParser
from django.conf import settings
from django.utils.formats import date_format
from django.utils.translation import get_language, gettext_lazy, to_locale
from django.utils.translation import gettext as _

from arcade.base import time_words
from arcade.base.errors import Refusal

LONGEST = 100
# Translators: Times as people would type them, which `/2048-night` must be able to read.
EXAMPLES = gettext_lazy("`now`, `1h30m`, `8pm`, `Friday 20:00` or `2027-01-08 20:00`")
# People write these all year round for a region's clock, whichever half of the year it is.
REGIONS = {
    "America/New_York": "et est edt",
    "America/Chicago": "ct cst cdt",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt",
    "America/Sao_Paulo": "brt brasilia",
    "Europe/London": "bst uk",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "ist",
    "Asia/Shanghai": "beijing 北京 北京时间",
    "Australia/Sydney": "aest aedt",
    "UTC": "gmt",
}
NAMES_SEVERAL = ("cst", "ist")
BARE_HOUR = re.compile(r"(^|\b(?:at|tomorrow|tonight|\w+day|mon|tue|wed|thu|fri|sat|sun) )(\d\d?)$")
HALF_DAY_UNSAID = re.compile(r"(?<![\d:.+-])((?:[1-9]|1[01])[:.]\d\d)(?![\d:.]| ?[ap]\.?m)")
DAY_AND_MONTH = re.compile(r"\b\d\d?/\d\d?\b|\b\d\d?[.-]\d\d?[.-]")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class UnreadableTime(Refusal):
    pass


@dataclass(frozen=True)
class Reading:
    at: datetime  # In the zone by whose clock it was meant.
    is_guess: bool = False  # That zone, or the hour, was not given.

    def __str__(self) -> str:
        """It reads back as the same time."""
        at = self.at
        if get_language() != settings.LANGUAGE_CODE:
            return f"{at:%Y-%m-%d %H:%M} {at.tzinfo} ({date_format(at, 'l')})"
        clock = f"{at:%-I:%M} am" if 0 < at.hour < 12 else f"{at:%H:%M}"
        return f"{at:%a %-d %b %Y}, {clock} {at.tzinfo}"


def read(typed: str, now: datetime, home: str, ahead: timedelta) -> list[Reading]:
    """Each time from now to `ahead` that it could mean, soonest first. `home` is the zone for one
    that names none, if that is known."""
    text = re.sub(r" ?\(.*\)", "", time_words.folded(typed[:LONGEST])).strip()
    if stamp := re.fullmatch(r"(?:<t:)?(\d{10})(?::\w)?>?", text):  # As in Discord's markup.
        text = datetime.fromtimestamp(int(stamp[1]), UTC).isoformat()
    text, zone, is_guess = _split_zone(text, home)
    meanings = time_words.in_english(text, get_language())
    if meanings[0] in ("now", "right now"):
        return [Reading(now.astimezone(zone))]
    found = [
        reading
        for meaning in meanings
        for wording in _wordings(meaning)
        for order in (["DMY", "MDY"] if DAY_AND_MONTH.search(ISO_DATE.sub("", text)) else ["MDY"])
        for reading in _readings(wording, order, now.astimezone(zone), is_guess)
    ]
    if not found:
        refusal = _("That is no time that I can read. Try one like %(examples)s.")
        raise UnreadableTime(refusal % {"examples": EXAMPLES})
    near = {each.at.astimezone(UTC): each for each in found}
    if not (readings := [near[at] for at in sorted(near) if now <= at <= now + ahead]):
        refusal = _("I read that as %(time)s, which has passed.")
        if max(near) >= now:
            refusal = _("I read that as %(time)s, which is more than %(days)s days ahead.")
        raise UnreadableTime(refusal % {"time": near[max(near)], "days": ahead.days})
    return readings


def zone_named(typed: str) -> ZoneInfo | None:
    """By its name, its city or its usual letters."""
    name = _zones(get_language()).get(_key(typed))
    return ZoneInfo(name) if name else None


def zones_like(typed: str) -> list[str]:
    wanted, zones = _key(typed), _zones(get_language())
    if not wanted:
        return list(REGIONS)
    by_closeness = sorted((key for key in zones if wanted in key), key=lambda k: (len(k), k))
    return list(dict.fromkeys(zones[key] for key in by_closeness))


def _key(name: str) -> str:
    return time_words.folded(name).replace(" ", "_")


@cache
def _zones(language: str) -> dict[str, str]:
    names = sorted(name for name in available_timezones() if "/" in name and "Etc/" not in name)
    cities = {name.rpartition("/")[2]: name for name in reversed(names)}
    letters = {key: name for name, keys in REGIONS.items() for key in keys.split()}
    described = Locale.parse(to_locale(language)).time_zones
    own = {described[name]["city"]: name for name in names if "city" in described.get(name, ())}
    known = own | cities | dict(zip(names, names, strict=True)) | letters | {"utc": "UTC"}
    return {_key(key): name for key, name in known.items()}


def _split_zone(text: str, home: str) -> tuple[str, ZoneInfo, bool]:
    """The rest of the text, its zone, and whether that is a guess."""
    own, words = ZoneInfo(home or "UTC"), text.removesuffix(" time").split()
    seasons = (datetime(2027, month, 1, tzinfo=own).tzname() or "" for month in (1, 7))
    if home and words[1:] and words[-1] in map(str.lower, seasons):
        return " ".join(words[:-1]), own, False
    for start in range(max(1, len(words) - 2), len(words)):
        if zone := zone_named(" ".join(words[start:])):
            return " ".join(words[:start]), zone, words[-1] in NAMES_SEVERAL
    return text, own, not home


def _wordings(text: str) -> list[str]:
    """The text, once for each thing that it leaves unsaid."""
    text = re.sub(r"\bnoon\b", "12pm", text)
    waits = [f"{text}m"] if re.fullmatch(r"\d{1,3}", text) else []
    if re.fullmatch(r"(1[3-9]|2[0-3])h", text):
        return [text, f"{text[:2]}:00"]
    text = BARE_HOUR.sub(r"\1\2:00", text)
    if HALF_DAY_UNSAID.search(text) and not (ISO_DATE.search(text) or "tonight" in text):
        return waits + [HALF_DAY_UNSAID.sub(rf"\1 {half}", text) for half in ("am", "pm")]
    return [*waits, HALF_DAY_UNSAID.sub(r"\1 pm", text) if "tonight" in text else text]


def _readings(text: str, order: str, now: datetime, is_guess: bool) -> list[Reading]:
    wall = now.replace(tzinfo=None)
    said = _parse(text, order, wall)
    if not (said.date_obj and MINYEAR < said.date_obj.year < MAXYEAR):
        return []
    moved = _parse(text, order, wall + timedelta(microseconds=1)).date_obj != said.date_obj
    if moved and (said.period == "time" or re.search(r"^(in )?\d+ ?[a-z]+$", text)):
        wait = said.date_obj.replace(tzinfo=None) - wall
        return [Reading((now.astimezone(UTC) + wait).astimezone(now.tzinfo))]
    if said.period not in ("time", "part_of_day"):
        refusal = _("At what time of day? Give that too, like %(examples)s.")
        raise UnreadableTime(refusal % {"examples": EXAMPLES})

    is_guess = (is_guess and not said.date_obj.tzinfo) or said.period != "time"
    # "Tomorrow" hangs on today's date. An hour or a weekday is the first such that is to come.
    is_relative = _parse(text, order, wall, PARSERS=["relative-time"]).date_obj
    for days in [0] if is_relative else [-1, 0, 1]:
        midnight = datetime.combine(wall + timedelta(days=days), time())
        at = _parse(text, order, midnight).date_obj or said.date_obj
        at = at.astimezone(now.tzinfo) if at.tzinfo else at.replace(tzinfo=now.tzinfo)
        if at > now:
            break
    # When the clocks change, an hour comes twice or not at all.
    folds = [at.fold] if said.date_obj.tzinfo else [1, 0]
    return [Reading(at.replace(fold=fold), is_guess) for fold in folds]


def _parse(text: str, order: str, base: datetime, **more: list[str]) -> DateData:
    terms = {
        "RELATIVE_BASE": base,
        "DATE_ORDER": order,
        "PREFER_DATES_FROM": "future",
        "RETURN_TIME_AS_PERIOD": True,
    }
    return DateDataParser(["en"], settings=terms | more).get_date_data(text)
