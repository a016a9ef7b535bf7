"""Times as people type them."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcade.base import times

NOON = datetime(2026, 12, 31, 12, tzinfo=UTC)  # A Thursday, and where dateparser goes wrong.
BERLIN = "Europe/Berlin"
MONTH = timedelta(days=30)


def in_utc(typed, now=NOON, home=BERLIN):
    readings = times.read(typed, now, home, MONTH)
    return [f"{each.at.astimezone(UTC):%m-%d %H:%M}{'?' * each.is_guess}" for each in readings]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" NOW ", ["12-31 12:00"]),
        ("1h30m", ["12-31 13:30"]),
        ("In 2 Hours", ["12-31 14:00"]),
        ("3d", ["01-03 12:00"]),
        ("8pm", ["12-31 19:00"]),
        ("08:30", ["01-01 07:30"]),
        ("midnight", ["12-31 23:00"]),
        ("tomorrow noon", ["01-01 11:00"]),
        ("Friday 20:00", ["01-01 19:00"]),
        ("thursday 20:00", ["12-31 19:00"]),
        ("20:30 CET", ["12-31 19:30"]),
        ("20:30 utc", ["12-31 20:30"]),
        ("20:30 UTC+2", ["12-31 18:30"]),
        ("8pm New York time", ["01-01 01:00"]),
        ("2027-01-08 20:00", ["01-08 19:00"]),
        ("08/01/2027 20:00", ["01-08 19:00"]),
        ("<t:1798848000:F>", ["01-02 00:00"]),
        ("8:30", ["12-31 19:30", "01-01 07:30"]),
        ("20", ["12-31 12:20", "12-31 19:00"]),
        ("friday at 8", ["01-01 07:00", "01-01 19:00"]),
        ("8pm IST", ["12-31 14:30?"]),
        ("tonight", ["12-31 19:00?"]),
    ],
)
def test_it_reads_each_meaning(typed, meant):
    assert in_utc(typed) == meant


def test_an_hour_with_no_zone_anywhere_is_a_guess():
    assert [in_utc(each, home="") for each in ("8pm", "8pm CET", "2h")] == [
        ["12-31 20:00?"],
        ["12-31 19:00"],
        ["12-31 14:00"],
    ]


def test_the_clocks_change():
    spring, autumn = datetime(2027, 3, 27, 22, tzinfo=UTC), datetime(2027, 10, 30, 22, tzinfo=UTC)
    assert in_utc("5h", spring) == ["03-28 03:00"]
    assert in_utc("20:30 CET", spring) == ["03-28 18:30"]
    assert in_utc("02:30", autumn) == ["10-31 00:30", "10-31 01:30"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("teatime", "Friday 20:00"),
        ("friday", "what time of day"),
        ("tomorrow", "what time of day"),
        ("yesterday 8pm", "has passed"),
        ("2027-06-01 20:00", "more than 30 days"),
        ("0001-01-01 00:00", "no time that I can read"),
    ],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(times.UnreadableTime, match=cause):
        in_utc(typed)


@settings(max_examples=150)
@given(
    st.dates(date(2027, 1, 1), date(2028, 12, 31)).map(lambda day: day.replace(day=1)),
    st.integers(-3, 1),
    st.integers(0, 23),
    st.integers(0, 6),
    st.sampled_from([BERLIN, "America/Los_Angeles", "Asia/Tokyo"]),
)
def test_an_hour_or_a_weekday_is_the_first_to_come_and_reads_back(first, days, hour, ahead, home):
    zone = ZoneInfo(home)
    now = datetime.combine(first + timedelta(days=days), time(hour, 7), zone)
    to_come = [datetime.combine(now + timedelta(days=n), time(20), zone) for n in range(8)]
    to_come = [at for at in to_come if at > now]
    for typed, meant in (("20:00", to_come[0]), (f"{to_come[ahead]:%A} 8pm", to_come[ahead])):
        [reading] = times.read(typed, now, home, MONTH)
        assert reading.at == meant
        assert times.read(str(reading), now, "", MONTH) == [reading]


@given(st.text("0123456789 :./-+<>hmdapt\x00é", max_size=20))
def test_any_text_is_a_time_to_come_or_a_refusal(typed):
    with suppress(times.UnreadableTime):
        assert all(
            NOON <= each.at <= NOON + MONTH for each in times.read(typed, NOON, BERLIN, MONTH)
        )
