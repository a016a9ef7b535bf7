"""Sorts the words of a typed time into its parts, and counts whatever is left over."""

import re
from calendar import monthrange
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

from arcade.base import time_words, zones
from arcade.base.languages import words_for

# The hours that each part of the day may hold. From 24 they are after the day's end.
PERIODS = {
    "am": [*range(12), *range(24, 29)],
    "pm": [*range(12, 24)],
    "morning": [*range(13)],
    "noon": [*range(11, 15)],
    "afternoon": [*range(12, 22)],
    "night": [*range(16, 29)],
    "midnight": [24],
}
USUAL_HOURS = (20, 15, 10, 12, 24)  # To suggest if none is given: the first that fits.
LEAP_YEAR = 2028
LONGEST_PLAIN_WAIT = timedelta(hours=4)  # Beyond it, `9h` is as likely to be nine o'clock.
PARTS_OF_AN_HOUR = {"half": "30", "quarter": "15"}

# These patterns are of the meanings in `time_words`, so they serve every language.
HOUR, DAY, YEAR = r"(?P<hour>\d\d?)", r"(?P<day>\d\d?)", r"(?P<year>20\d\d)"
# It leaves out 01 to 12, which could be a month, as in `8.10`, or an hour, as in `Jan 8 10 pm`.
PLAIN_MINUTE = r"(?P<minute>00|1[3-9]|[2-5]\d)"
PERIOD = "|".join(PERIODS)
NO_DAY = r"(?! th| (the )?month)"
CLOCKS = (
    rf"{HOUR}:(?P<minute>\d\d)(:00)?( h| oclock)?",
    rf"(?P<minute>\d\d?|half|quarter) past {HOUR}",
    rf"(?P<minute>quarter) (?P<early>before) {HOUR}",
    rf"{HOUR}( h)? (?P<early>less) (?P<minute>5|10|2[05]|quarter)",
    rf"{HOUR} (h|oclock)( (and )?(?P<minute>\d\d|half|quarter)( minutes)?{NO_DAY}(?! h ))?",
    rf"{HOUR} and (?P<minute>half|quarter)",
    rf"{HOUR} {PLAIN_MINUTE}(?= [ap]m)",
    rf"{HOUR}(\.?(?P<minute>\d\d))?(?= [ap]m)",
    rf"at {HOUR}(\.(?P<minute>\d\d))?{NO_DAY}",
    rf"{HOUR}\.{PLAIN_MINUTE}( h)?",
)
DATES = (
    rf"(?P<iso>{YEAR}[-/.](?P<month>\d\d?)[-/.]{DAY})",
    rf"{DAY} (th )?(the )?month(?P<month>\d+)( (the )?{YEAR})?",
    rf"{YEAR} year month(?P<month>\d+) {DAY}( th)?",
    rf"month(?P<month>\d+) (the )?{DAY}( th)?( {YEAR})?",
    rf"(?P<either_order>{DAY}[-/.](?P<month>\d\d?))([-/.]{YEAR})?(?! [ap]m)",
    rf"{DAY} th",
    rf"the {DAY}",
)
WAIT = re.compile(
    r"(in )?((?P<days>\d\d?) days (and )?)?"
    r"((?P<hours>\d{1,3}(\.5)?) (?P<unit>h|hours) )?"
    r"((and )?(?P<minutes>\d{1,3}|(?<=and )half) (?P<in_minutes>minutes )?)?(later )?"
)

PartialDate = tuple[int | None, int | None, int]  # A year, a month and a day.


@dataclass
class Said:
    wait: timedelta | None = None
    is_wait_likelier: bool = True  # Than any of `hours`.
    hours: list[int] = field(default_factory=list)  # Each that it could be, likeliest first.
    minute: int = 0
    dates: list[PartialDate] = field(default_factory=list)
    days_ahead: int | None = None
    may_count_today: bool = False  # Among those days.
    weekday: int | None = None
    is_next: bool = False
    zone: str = ""
    doubts: int = 0  # Words that were left over, and parts that are missing or make no sense.

    @property
    def has_day(self) -> bool:
        return bool(self.dates) or self.days_ahead is not None or self.weekday is not None


class Words:
    """Those that have not yet been accounted for."""

    def __init__(self, text: str) -> None:
        self.left = f" {text} "

    def take(self, *patterns: str) -> dict[str, str]:
        """The named groups of the first to match. A bar keeps the words on either side apart."""
        for pattern in patterns:
            if found := re.search(f"(?<= )(?:{pattern})(?= )", self.left):
                self.left = f"{self.left[: found.start()]}|{self.left[found.end() :]}"
                return {name: text for name, text in found.groupdict().items() if text}
        return {}

    def count(self) -> int:
        return sum(word not in ("|", "at", "the") for word in self.left.split())


def parse(typed: str, language: str) -> Said:
    language = words_for(language)
    words = list(time_words.meanings(typed, language, partial(zones.named, language=language)))
    said = _of_known(" ".join(word for word in words if word != time_words.UNKNOWN), language)
    said.doubts += words.count(time_words.UNKNOWN)
    said.may_count_today = said.days_ahead in (8, 15) and language in time_words.COUNTS_BOTH_ENDS
    return said


def _of_known(text: str, language: str) -> Said:
    if text == "now":
        return Said(wait=timedelta())
    found = WAIT.fullmatch(f"{text} ")
    if not (found and (found["hours"] or found["minutes"])):
        return _by_the_clock(Words(text))

    days, hours = int(found["days"] or 0), float(found["hours"] or 0)
    minutes = int(PARTS_OF_AN_HOUR.get(found["minutes"], found["minutes"] or 0))
    wait = timedelta(days=days, hours=hours, minutes=minutes)
    on_clock = _by_the_clock(Words(text))  # `20h` is a wait to some, and eight at night to others.
    if not (found["hours"] or found["in_minutes"]):  # A number with no unit.
        is_hour = minutes <= 24 and not text.startswith("in ")
        return replace(on_clock, wait=wait, is_wait_likelier=not is_hour, doubts=1)
    if found["unit"] != "h" or on_clock.doubts:
        return Said(wait=wait)
    writes_h = language in time_words.WRITES_THE_CLOCK_WITH_H
    if writes_h and 12 < hours < 24 and not days:
        return on_clock
    if timedelta(hours=hours) > LONGEST_PLAIN_WAIT or (writes_h and not found["in_minutes"]):
        return replace(on_clock, wait=wait, is_wait_likelier=wait <= LONGEST_PLAIN_WAIT)
    return Said(wait=wait)


def _by_the_clock(words: Words) -> Said:
    said = Said()
    clock = words.take(*CLOCKS)
    date = words.take(*DATES, *([rf"(?<=weekday\d ){DAY}"] if clock else []))
    if date:
        said.dates = _dates(date)
        said.doubts += not said.dates
    may_be_date = re.search(r"weekday\d \d", words.left)  # As in `Friday 8, in the evening`.
    _take_day(words, said)
    said.zone = words.take(r"(in |(h|clock) (the )?)?zone=(?P<name>\S+)( clock)?").get("name", "")

    periods = set()
    while period := words.take(f"(?P<name>{PERIOD})"):
        periods.add(period["name"])
    if not clock and (clock := words.take(rf"{HOUR}(?P<minute>\d\d)?")):
        said.doubts += bool(may_be_date or not periods or "minute" in clock)
    if not clock and periods & {"noon", "midnight"}:
        clock = {"hour": "12"}
    _set_clock(said, clock, periods, is_iso="iso" in date)
    said.doubts += words.count()
    return said


def _dates(date: dict[str, str]) -> list[PartialDate]:
    """Each that exists, of those that it could be."""
    year, month = (int(date[part]) if part in date else None for part in ("year", "month"))
    day = int(date["day"])
    orders = [(month, day), *([(day, month)] if "either_order" in date and month else [])]
    return [
        (year, month, day)
        for month, day in orders
        if month in (None, *range(1, 13))
        and 1 <= day <= monthrange(year or LEAP_YEAR, month or 1)[1]
    ]


def _take_day(words: Words, said: Said) -> None:
    if ahead := words.take(
        r"ahead(?P<days>\d)",
        r"(in )?((?P<days>\d\d?) days|(?P<weeks>\d) weeks)( later)?",
        rf"(?P<today>this)(?= ({PERIOD}))",
    ):
        said.days_ahead = int(ahead.get("days", 0)) + 7 * int(ahead.get("weeks", 0))
    if weekday := words.take(r"(this |(?P<next>next ))?weekday(?P<number>\d)(?P<after> next)?"):
        said.weekday, said.is_next = int(weekday["number"]), bool({"next", "after"} & {*weekday})


def _set_clock(said: Said, clock: dict[str, str], periods: set[str], *, is_iso: bool) -> None:
    digits, minute = clock.get("hour", ""), clock.get("minute", "0")
    hour, said.minute = int(digits or 0), int(PARTS_OF_AN_HOUR.get(minute, minute))
    said.minute *= -1 if "early" in clock else 1
    is_late = bool(periods & {"night", "midnight"}) or hour == 24
    hours = [n for n in range(29 if is_late else 24) if all(n in PERIODS[p] for p in periods)]
    is_in_full = not periods and len(digits) == 2 and is_iso
    cycle = 12 if 1 <= hour <= 12 and not is_in_full else 24
    fitting = [n for n in hours if (n - hour) % cycle == 0 and (n or hour != 24)]
    if not (clock and fitting and hour <= 24 and said.minute < 60):
        said.doubts += 1
        fitting = [next((n for n in USUAL_HOURS if n in hours), USUAL_HOURS[0])]
        said.minute %= 60
    said.hours = sorted(fitting, key=lambda n: (f"0{n}" != digits, abs(n - USUAL_HOURS[0])))
    # Friday's midnight may begin it or end it, and `3 at night` may be in the afternoon.
    if said.has_day and hour == 12 and said.hours in ([0], [24]) and "night" not in periods:
        said.hours.append(24 - said.hours[0])
    said.doubts += max(said.hours) > 24 or (hour > 12 and "pm" in periods)
