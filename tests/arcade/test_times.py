"""Times as people type them. A reading that ends in `?` is asked about."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils.translation import override
from hypothesis import given, settings
from hypothesis import strategies as st

from arcade.base import times

NOON = datetime(2026, 12, 31, 12, tzinfo=UTC)  # A Thursday, and 13:00 in Berlin.
BERLIN = "Europe/Berlin"
MONTH = timedelta(days=30)
CERTAIN = {
    " NOW |right now": "12-31 12:00",
    "1h30m|1h30|90 min|in 1.5 hours|an hour and a half|1 hour 30 minutes from now": "12-31 13:30",
    "In 2 Hours|2h|in two hours": "12-31 14:00",
    "in 20h|20 hours": "01-01 08:00",
    "8pm|8 P.M.|20:00|２０：００|at 20|8 tonight|tonight at 8|this evening at 8": "12-31 19:00",
    "thursday 20:00|8pm Berlin|8 o'clock in the evening|today @ 8pm|8pm Barcelona": "12-31 19:00",
    "20:30 CET|830pm|8 30 pm|8.30pm|20.30|20:30 (Berlin time)|20:30 UTC+1": "12-31 19:30",
    "quarter to 9pm|a quarter to 9 tonight": "12-31 19:45",
    "tomorrow quarter to 1pm": "01-01 11:45",
    "08:30am|8:30am": "01-01 07:30",
    "midnight|tonight at 12|tonight at midnight|12am|24:00|00:00": "12-31 23:00",
    "tomorrow noon|tomorrow 12pm|12 noon on friday": "01-01 11:00",
    "Friday 20:00|fri - 8pm|tomorrow 20h|tomorrow 20hrs|this Friday at 8 pm": "01-01 19:00",
    "next thursday 8pm|in a week at 8pm": "01-07 19:00",
    "2027-01-08 20:00|2027-01-08T20:00|2027-01-08T19:00Z|Friday 8 January 8pm": "01-08 19:00",
    "the 10th at 8pm|8pm on the 10th|Jan 10, 2027 8pm|10th of January 20:00": "01-10 19:00",
    "13/01 20:00|1/13 8pm|13.01.2027 20:00": "01-13 19:00",
    "2027-01-08 10:30": "01-08 09:30",
    "20:30 utc|20:30 GMT": "12-31 20:30",
    "8pm GMT-3|8pm UTC − 3|8pm in São Paulo": "12-31 23:00",
    "8pm UTC+05:30|8pm Delhi|8pm India": "12-31 14:30",
    "8pm New York time|8pm EST|8pm eastern|8pm America/New_York": "01-01 01:00",
    "8pm PST|8pm US/Pacific|8pm (Seattle)": "01-01 04:00",
    "<t:1798848000:F>|<t:1798848000>": "01-02 00:00",
}
CERTAIN_FORMS = [(typed, meant) for ways, meant in CERTAIN.items() for typed in ways.split("|")]


def in_utc(typed, now=NOON, home=BERLIN):
    reading = times.read(typed, now, home, MONTH)
    found = ", ".join(f"{at.astimezone(UTC):%m-%d %H:%M}" for at in reading.times)
    return found + "?" * (not reading.is_certain)


@pytest.mark.parametrize(("typed", "meant"), CERTAIN_FORMS)
def test_what_leaves_one_moment_is_certain(typed, meant):
    assert in_utc(typed) == meant


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [
        ("8:30", "12-31 19:30, 01-01 07:30?"),
        ("friday at 8", "01-01 19:00, 01-01 07:00?"),
        ("20", "12-31 19:00, 12-31 12:20?"),
        ("in 20", "12-31 12:20, 12-31 19:00?"),
        ("08:30", "01-01 07:30, 12-31 19:30?"),
        ("half past 8", "12-31 19:30, 01-01 07:30?"),
        ("20h", "12-31 19:00, 01-01 08:00?"),
        ("friday 20", "01-01 19:00?"),
        ("next friday 8pm", "01-08 19:00, 01-01 19:00?"),
        ("friday midnight", "01-01 23:00, 12-31 23:00?"),
        ("friday 12am", "12-31 23:00, 01-01 23:00?"),
        ("friday night at 1", "01-02 00:00?"),
        ("12:30pm", "01-01 11:30, 12-31 12:00?"),  # It has only just passed.
        ("thursday 9am", "01-07 08:00?"),
        ("friday 9 jan 8pm", "01-09 19:00, 01-01 19:00?"),  # The 9th is a Saturday.
        ("08/01/2027 20:00", "01-08 19:00?"),  # Or in August.
        ("feb 30 8pm", "12-31 19:00?"),
        ("tonight", "12-31 19:00?"),
        ("2048 tonight", "12-31 19:48?"),
        ("tomorrow morning", "01-01 09:00?"),
        ("in 2 days", "01-02 19:00?"),
        ("in 30 mins please", "12-31 12:30?"),
        ("ten to 9pm", "12-31 20:00?"),
        ("8pm christmas", "12-31 19:00?"),
        ("8pm (not friday)", "01-01 19:00?"),
        ("8pm (Fri 2027-01-08 21:00 Europe/Berlin)", "12-31 19:00?"),
        ("8pm +2", "12-31 19:00?"),
        ("8pm London Tokyo", "12-31 20:00?"),
        ("8pm IST", "12-31 14:30, 12-31 20:00, 12-31 18:00?"),
        ("2027-01-08 20:00-22:00", "01-08 19:00?"),
        ("20h - 22h Paris", "12-31 19:00?"),
        ("noon 24", "01-01 11:00, 12-31 12:00?"),
        ("friday 8 evening", "01-01 19:00?"),
        ("25:00", "12-31 19:00?"),
        ("teatime", "12-31 19:00?"),
        ("8pm" + " " * 100 + "tomorrow", "12-31 19:00?"),
    ],
)
def test_anything_else_is_asked_about_with_the_likeliest_first(typed, suggested):
    assert in_utc(typed) == suggested


@pytest.mark.parametrize(
    ("region", "home", "meant"),
    [
        ("pacific", "America/Los_Angeles", "01-01 04:00"),
        ("mountain", "America/Denver", "01-01 03:00"),
        ("central", "America/Chicago", "01-01 02:00"),
    ],
)
def test_a_region_in_winter_is_first_that_of_the_united_states(region, home, meant):
    assert in_utc(f"8pm {region}", home=home) == meant
    assert in_utc(f"8pm {region}").startswith(meant)
    assert in_utc(f"8pm {region}", home=f"Canada/{region.title()}").startswith(meant)


def test_letters_that_name_several_zones_are_first_the_servers_own():
    assert in_utc("8pm IST", home="Asia/Kolkata") == "12-31 14:30"
    assert in_utc("9pm CST", home="Asia/Shanghai") == "12-31 13:00"
    assert in_utc("9pm PST", home="Asia/Manila") == "12-31 13:00, 01-01 05:00?"
    assert in_utc("8pm EST", home="Australia/Sydney") == "01-01 09:00, 01-01 01:00?"
    summer = datetime(2027, 7, 1, 12, tzinfo=UTC)
    assert in_utc("8pm GMT", summer, "Europe/London") == "07-01 19:00, 07-01 20:00?"


def test_next_friday_on_a_friday_is_not_tonight():
    friday = NOON + timedelta(days=1)
    assert in_utc("next friday 8pm", friday) == "01-08 19:00"
    assert in_utc("friday 8pm", friday) == "01-01 19:00"


def test_it_asks_when_people_would_differ_on_what_day_it_is():
    just_after_midnight = datetime(2026, 12, 31, 23, 10, tzinfo=UTC)
    assert in_utc("tomorrow 8pm", just_after_midnight) == "01-02 19:00, 01-01 19:00?"
    assert in_utc("tonight at 1am", just_after_midnight) == "01-01 00:00, 01-02 00:00?"
    assert in_utc("tonight at 12:30", just_after_midnight) == "12-31 23:30, 01-01 23:30?"
    assert in_utc("tonight at 8", just_after_midnight) == "01-01 19:00"
    assert in_utc("tomorrow 8pm Auckland") == "01-02 07:00, 01-01 07:00?"


@pytest.mark.parametrize(
    ("language", "typed", "home", "meant"),
    [
        ("fr", "dans 8 jours à 20h", BERLIN, "01-08 19:00, 01-07 19:00?"),
        ("es", "en 15 días a las 8pm", BERLIN, "01-15 19:00, 01-14 19:00?"),
        ("en", "in 8 days at 8pm", BERLIN, "01-08 19:00"),
        ("zh-hans", "一个半小时后", BERLIN, "12-31 13:30"),
        ("zh-hans", "週五晚上8點", BERLIN, "01-01 19:00"),
        ("pt-br", "amanhã às 20hrs", "", "01-01 23:00?"),
    ],
)
def test_a_language_has_its_own_doubts_and_its_own_likeliest_zone(language, typed, home, meant):
    with override(language):
        assert in_utc(typed, home=home) == meant


def test_an_hour_with_no_zone_anywhere_is_asked_about():
    assert [in_utc(each, home="") for each in ("8pm", "8pm CET", "2h")] == [
        "12-31 20:00?",
        "12-31 19:00",
        "12-31 14:00",
    ]


def test_the_clocks_change():
    spring, autumn = datetime(2027, 3, 27, 22, tzinfo=UTC), datetime(2027, 10, 30, 21, tzinfo=UTC)
    assert in_utc("in 5h", spring) == "03-28 03:00"
    assert in_utc("20:30 CET", spring) == "03-28 18:30"
    assert in_utc("2:30am", spring) == "03-28 01:30, 03-28 00:30?"
    assert in_utc("2:30am", autumn) == "10-31 00:30, 10-31 01:30?"
    each_time = times.read("2:30am", autumn, BERLIN, MONTH).times
    assert [in_utc(times.written(at), autumn) for at in each_time] == ["10-31 00:30", "10-31 01:30"]


@pytest.mark.parametrize(
    ("typed", "missed", "suggested"),
    [
        ("today 9am", date(2026, 12, 31), "01-01 08:00?"),
        ("dec 30 8pm", date(2026, 12, 30), "12-31 19:00?"),
        ("2027-06-01 20:00", date(2027, 6, 1), "12-31 19:00?"),
        ("<t:0>", date(1970, 1, 1), "01-01 00:00?"),
    ],
)
def test_a_time_out_of_reach_suggests_its_hour(typed, missed, suggested):
    assert times.read(typed, NOON, BERLIN, MONTH).out_of_reach.date() == missed
    assert in_utc(typed) == suggested


def test_a_wait_that_is_offered_counts_from_when_it_is_sent():
    [offer] = times.offered("30m", times.read("30m", NOON, BERLIN, MONTH))
    assert offer == "30m (Thu 2026-12-31 13:30 Europe/Berlin)"
    assert in_utc(offer, NOON + timedelta(minutes=5)) == "12-31 12:35"


@settings(max_examples=150)
@given(
    st.dates(date(2027, 1, 1), date(2028, 12, 31)).map(lambda day: day.replace(day=1)),
    st.integers(-3, 1),
    st.integers(0, 23),
    st.integers(0, 6),
    st.sampled_from([BERLIN, "America/Los_Angeles", "Asia/Tokyo"]),
)
def test_an_hour_or_a_weekday_is_the_first_to_come(first, days, hour, ahead, home):
    zone = ZoneInfo(home)
    now = datetime.combine(first + timedelta(days=days), time(hour, 7), zone)
    to_come = [datetime.combine(now + timedelta(days=n), time(20), zone) for n in range(8)]
    to_come = [at for at in to_come if at > now]
    for typed, meant in (("20:00", to_come[0]), (f"{to_come[ahead]:%A} 8pm", to_come[ahead])):
        first_reading, *others = times.read(typed, now, home, MONTH).times
        assert first_reading == meant
        assert others in ([], [now] * (hour == 20))  # For one who has only just missed it.


@settings(max_examples=300)
@given(st.text("0123456789 :./-+<>hmdapt\x00é٣", max_size=20) | st.text())
def test_any_text_gives_a_time_to_come(typed):
    found = times.read(typed, NOON, BERLIN, MONTH).times
    assert found
    assert all(NOON <= at <= NOON + MONTH for at in found)
