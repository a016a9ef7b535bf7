"""Time zones by the names that people give them: a city, a country, letters or an offset."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global
from django.conf import settings
from django.utils.translation import to_locale

from arcade.base.time_words import folded

# The zones that are offered first, with the names that Babel lacks. A name on several lines fits
# each. People write `EST` or `CET` all year round for a region's clock, and `GMT` for Britain's.
USUAL = {
    "UTC": "utc, gmt",
    "America/Los_Angeles": "pacific, pt, pst, pdt, USA, San Francisco, Seattle, California",
    "America/Denver": "mountain, mt, mst, mdt, USA",
    "America/Chicago": "central, ct, cst, cdt, USA, Dallas, Houston",
    "America/New_York": "eastern, et, est, edt, USA, NYC, Boston, Miami, Atlanta",
    "America/Mexico_City": "central, cst, CDMX",
    "America/Bogota": "Medellín",
    "America/Sao_Paulo": "brt, Brasília, Rio de Janeiro, Belo Horizonte",
    "America/Argentina/Buenos_Aires": "Buenos Aires",
    "Europe/London": "gmt, bst, UK, Manchester, Edinburgh",
    "Europe/Lisbon": "Porto",
    "Europe/Madrid": "Barcelona, Sevilla, Seville",
    "Europe/Paris": "Lyon, Marseille",
    "Europe/Berlin": "cet, cest, Central European, Munich, Hamburg, Frankfurt",
    "Europe/Athens": "eet, eest",
    "Europe/Moscow": "msk",
    "Africa/Lagos": "Abuja",
    "Africa/Johannesburg": "sast, Cape Town",
    "Asia/Kolkata": "ist, Delhi, New Delhi, Mumbai, Bengaluru, Bangalore, Chennai, Calcutta",
    "Asia/Bangkok": "Hanoi",
    "Asia/Shanghai": "cst, Beijing, Shenzhen, Guangzhou, 北京, 深圳, 广州",
    "Asia/Tokyo": "jst, Osaka",
    "Australia/Sydney": "aest, aedt, Canberra",
    "Pacific/Auckland": "nzst, nzdt, Wellington",
    # A menu has no room for these.
    "America/Vancouver": "pacific, pt",
    "America/Edmonton": "mountain, mt, Calgary",
    "America/Phoenix": "mst, Arizona",
    "America/Winnipeg": "central, ct",
    "America/Toronto": "Montreal, Ottawa",
    "America/Indiana/Indianapolis": "Indianapolis",
    "Australia/Brisbane": "aest",
    "Europe/Dublin": "ist",
    "Europe/Kyiv": "Kiev",
    "Asia/Jerusalem": "ist, Tel Aviv",
    "Asia/Dubai": "Abu Dhabi",
    "Asia/Ho_Chi_Minh": "Saigon",
}
# Each is a zone's city or country, and as often a word or somewhere else.
MISLEADING = ("christmas", "easter", "georgia", "jersey", "merida", "midway", "reunion", "wake")
BY_LANGUAGE = {
    "es": "Europe/Madrid",
    "es-mx": "America/Mexico_City",
    "fr": "Europe/Paris",
    "pt-br": "America/Sao_Paulo",
    "zh-hans": "Asia/Shanghai",
}
# Australians call their own zones by names that elsewhere mean America's.
AUSTRALIAN = {"aest": ("eastern", "est", "edt"), "acst": ("central", "cst", "cdt")}
WORLD = "001"  # Babel's country for a zone that has none.
OFFSET = re.compile(
    r"(?P<etc>etc / )?(?:utc|gmt)(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?"
)


def named(typed: str, language: str) -> list[str]:
    """Each zone that goes by just this name, likeliest first."""
    name = folded(typed)
    by_offset = [_fixed()[each] for each in _offsets_in(name) if each in _fixed()]
    return by_offset or _by_name(language).get(name, [])


def like(typed: str, language: str) -> list[str]:
    """Those that it names, or whose name in any of our languages it begins, holds or misspells.
    Else the usual ones."""
    if typed.strip().startswith(("+", "-")):
        typed = f"UTC{typed}"
    if fitting := named(typed, language):
        return fitting
    wanted = folded(typed)
    known = ChainMap(_by_name(language), *(_by_name(code) for code, _ in settings.LANGUAGES))
    if offsets := set(_offsets_in(wanted)):  # Which a place may keep for a part of the year.
        return [zone for zone in _places() if offsets & {*_offsets(zone)}] or list(USUAL)
    near = sorted((name for name in known if f" {wanted}" in f" {name}"), key=len) if wanted else []
    near = near or sorted((name for name in known if f" {name} " in f" {wanted} "), key=len)[::-1]
    near = near or get_close_matches(wanted, known, cutoff=0.8)
    return list(dict.fromkeys(zone for name in near for zone in known[name])) or list(USUAL)


def likeliest_for(language: str) -> str:
    """Only ever to suggest, where a server has no zone."""
    return BY_LANGUAGE.get(language, "UTC")


def label(zone: str) -> str:
    """A name that fits it alone, and whose sign, if it has one, is the way that people write it."""
    return str(timezone(_offsets(zone)[0])) if zone.startswith("Etc/") else zone


def local_names(zone: str) -> set[str]:
    """What those who live in it may call it, whatever that means elsewhere."""
    letters = {(each.tzname() or "").lower() for each in _seasons(zone)}
    return letters.union(*(AUSTRALIAN.get(each, ()) for each in letters))


def _offsets_in(name: str) -> list[timedelta]:
    if not (found := OFFSET.fullmatch(name)):
        return []
    ahead = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    ahead *= -1 if found["sign"] == "-" else 1
    # `Etc/GMT+3` is three hours behind, which whoever types it may or may not know.
    return [-ahead, ahead] if found["etc"] and ahead else [ahead]


def _seasons(zone: str) -> list[datetime]:
    return [datetime(datetime.now(UTC).year, month, 1, tzinfo=ZoneInfo(zone)) for month in (1, 7)]


def _offsets(zone: str) -> tuple[timedelta, ...]:
    return tuple(each.utcoffset() or timedelta() for each in _seasons(zone))


def _one_for_each_clock(zones: Iterable[str]) -> list[str]:
    first: dict[tuple[timedelta, ...], str] = {}
    for zone in zones:
        first.setdefault(_offsets(zone), zone)
    return list(first.values())


@cache
def _places() -> list[str]:
    """The zones of real places, with the best known first."""
    aliases, available = get_global("zone_aliases"), available_timezones()
    well_known = (aliases.get(zone, zone) for zone in get_global("windows_zone_mapping").values())
    zones = dict.fromkeys([*USUAL, *well_known, *sorted(get_global("zone_territories"))])
    return [zone for zone in zones if zone in available and "/" in zone and "Etc/" not in zone]


@cache
def _fixed() -> dict[timedelta, str]:
    """A zone for each offset that one keeps all year. Only whole hours have one of their own."""
    whole = [f"Etc/GMT{behind:+}" for behind in range(-14, 13) if behind]
    offsets = {zone: _offsets(zone) for zone in _one_for_each_clock(["UTC", *whole, *_places()])}
    return {january: zone for zone, (january, july) in offsets.items() if january == july}


@cache
def _by_name(language: str) -> dict[str, list[str]]:
    locales = [Locale.parse(to_locale(code)) for code in (language, "en")]
    aliases, countries = get_global("zone_aliases"), get_global("zone_territories")
    zones = defaultdict(list)
    for locale in locales:
        cities = {aliases.get(zone, zone): of.get("city") for zone, of in locale.time_zones.items()}
        for zone in _places():
            country = countries.get(zone, WORLD)
            names = [] if country == WORLD else [locale.territories.get(country)]
            # The rest are named for bases and villages: `Casey`, `Center`.
            if zone.count("/") == 1 and not zone.startswith("Antarctica/"):
                names += [cities.get(zone), zone.partition("/")[2]]
            for name in filter(None, names):
                zones[folded(name)].append(zone)
    known = {name: _one_for_each_clock(zones[name]) for name in zones if name not in MISLEADING}
    for zone, listed in USUAL.items():
        for name in map(folded, listed.split(",")):
            known[name] = list(dict.fromkeys([*known.get(name, []), zone]))
    in_full = sorted(zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone)
    return known | {folded(zone): [zone] for zone in in_full}
