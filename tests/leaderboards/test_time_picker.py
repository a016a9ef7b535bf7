"""`/2048-night` asks about any time that is not certain. Today is Wednesday 20 January."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection, transaction
from django.utils import timezone

from arcade.base import times
from arcade.discord.models import SeenInteraction, Server
from duels.heats import time_picker
from duels.heats.models import Night
from duels.heats.planning import Plan
from tests.leaderboards.servers import MOD, said
from tests.site import wait_for
from tests.standins.discord import (
    ADA,
    BO,
    MANAGE_EVENTS,
    buttons_in,
    holding,
    is_valid_message,
    menus_in,
)


class Picker:
    """The message as its asker sees it."""

    def __init__(self, community, when, by=ADA, **options):
        self.community, self.discord = community, community.discord
        self.message = community.type("2048-night", by, when=when, **options)

    @property
    def buttons(self):
        return [each["label"] for each in buttons_in(self.message)]

    def labels(self, menu):
        return [each["label"] for each in menus_in(self.message)[menu]["options"]]

    @property
    def chosen(self):
        options = (each for menu in menus_in(self.message).values() for each in menu["options"])
        return [each["label"] for each in options if each["default"]]

    def choose(self, name, label):
        menu = menus_in(self.message)[name]
        [value] = [each["value"] for each in menu["options"] if each["label"] == label]
        self.message = self.community.send(self.discord.use(self.message, menu, value))
        assert self.message["type"] == 7

    def press(self, number=0, **sender):
        button = buttons_in(self.message)[number]
        return self.community.send(self.discord.use(self.message, button, **sender))


def starts():
    return f"{Night.objects.get().starts_at:%m-%d %H:%M}"


def test_it_is_private_and_has_the_likeliest_reading_first(community):
    picker = Picker(community, "8:37")
    assert picker.message["data"]["flags"] == 64
    assert picker.buttons == ["Wed 20 Jan, 20:37 Europe/Berlin", "Thu 21 Jan, 08:37 Europe/Berlin"]
    assert picker.chosen == ["Wednesday 20 January", "20:37 Europe/Berlin", "20:37"]
    assert not Night.objects.exists()
    picker.press(1)
    assert starts() == "01-21 07:37"


def test_the_menus_reach_another_day_hour_and_minute(community):
    picker = Picker(community, "teatime")
    picker.choose("Day", "Saturday 23 January")
    picker.choose("Minute", "20:30")
    picker.choose("Hour", "16:30 Europe/Berlin")
    assert picker.buttons == ["Sat 23 Jan, 16:30 Europe/Berlin"]
    assert not Night.objects.exists()
    picker.press()
    assert starts() == "01-23 15:30"


def test_the_menus_reach_the_last_day_and_offer_nothing_that_has_passed(community):
    picker = Picker(community, "8am or so")
    picker.choose("Day", "Later…")
    picker.choose("Day", "Friday 19 February")
    assert picker.labels("Hour")[-1].startswith("13:")
    picker.choose("Day", "Earlier…")
    assert picker.chosen[0] == "Wednesday 20 January"
    assert picker.labels("Hour")[0][:2] in ("13", "14")
    assert "made this night" in said(picker.press())


def test_its_night_is_announced_as_a_typed_one_is_with_every_option(community):
    options = {"title": r" @everyone \*[x](y)\ " + "🎲" * 30, "heats": 10, "summit": True}
    typed = community.type("2048-night", when="friday 8pm", weekly=True, **options)
    picker = Picker(community, "friday", weekly=True, **options)
    assert r"\@everyone" in picker.message["data"]["content"]
    picker.choose("Minute", "20:00")
    picked = picker.press()
    assert buttons_in(picked)[0].pop("custom_id") != buttons_in(typed)[0].pop("custom_id")
    assert picked == typed
    terms = ("title", "planned_heats", "goal", "weekly_at", "time_zone", "starts_at", "maker")
    first, second = Night.objects.values(*terms)
    assert first == second


def test_a_reading_keeps_its_own_zone_while_the_menus_keep_the_servers(community):
    picker = Picker(community, "next friday 8pm New York", weekly=True)
    assert picker.chosen[:2] == ["Saturday 30 January", "02:00 Europe/Berlin"]
    picker.press()
    assert (starts(), Night.objects.get().time_zone) == ("01-30 01:00", "America/New_York")


def test_a_server_with_no_zone_gets_a_menu_of_them(community):
    Server.objects.update(time_zone="")
    picker = Picker(community, "friday 8pm")
    assert "no time zone yet" in said(picker.message)
    picker.choose("Time zone", "America/Chicago")
    assert picker.buttons == ["Fri 22 Jan, 20:00 America/Chicago"]
    picker.press()
    assert (starts(), Server.objects.get().time_zone) == ("01-23 02:00", "")


def test_it_is_the_askers_alone_and_is_answered_once(community):
    picker = Picker(community, "8:30")
    assert "someone else's" in said(picker.press(user=BO))
    assert "made this night" in said(picker.press())
    assert ["has been answered" in said(picker.press(number)) for number in (0, 1)] == [True, True]
    assert Night.objects.count() == 1


def test_it_lasts_15_minutes(community):
    picker = Picker(community, "8:30")
    community.pass_days(minutes=16)
    assert "too old" in said(picker.press())


def test_a_press_checks_permissions_again_and_a_refusal_leaves_it_open(community):
    picker = Picker(community, "8:30", MOD, final=4)
    assert "Manage Events" in said(picker.press(user=MOD))
    assert not Night.objects.exists()
    picker.press(member=holding(MANAGE_EVENTS, MOD))
    assert Night.objects.get().finalists == 4


def test_a_press_checks_limits_again(community):
    pickers = [Picker(community, "8:30") for _ in range(4)]
    answers = [said(picker.press()) for picker in pickers]
    assert ["3 nights to come" in answer for answer in answers] == [False, False, False, True]


def test_a_time_out_of_reach_is_asked_about_again(community):
    assert "more than 30 days" in said(Picker(community, "2027-06-01 20:00").message)
    picker = Picker(community, "in 5")
    community.pass_days(minutes=10)
    answer = picker.press()
    assert (answer["type"], "has passed" in said(answer)) == (7, True)
    assert not Night.objects.exists()


@pytest.mark.parametrize(
    ("day", "at_two"),
    [(date(2027, 3, 28), []), (date(2027, 10, 31), ["02:00 UTC+02:00", "02:00 UTC+01:00"])],
)
def test_the_hours_are_those_that_the_day_has(community, day, at_two):
    community.pass_days((day - timezone.now().date()).days - 2)
    hours = Picker(community, "sunday").labels("Hour")
    assert [hour for hour in hours if hour.startswith("02")] == at_two
    assert len(hours) == 23 + len(at_two)


@pytest.mark.parametrize("zone", ["America/Argentina/ComodRivadavia", "Australia/Lord_Howe"])
def test_at_its_longest_and_at_any_hour_it_is_a_message_that_discord_takes(monkeypatch, zone):
    plan = Plan(heats=10, goal=8192, title="*" * 60, is_weekly=True, finalists=16)
    for step in range(60):
        now = datetime(2027, 3, 25, 13, tzinfo=UTC) + timedelta(minutes=59 * step, seconds=30)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        at = (now + timedelta(days=step % 31)).astimezone(ZoneInfo(zone))
        question = time_picker.Question.new("9" * 20, plan)
        message = time_picker.picker(question, times.Reading([at]), "")
        assert is_valid_message(message["data"])
        for menu in menus_in(message).values():
            assert any(each["default"] for each in menu["options"])


@pytest.fixture
def asked(discord, start_site):
    """A live site, and its picker."""
    site = start_site(**discord.env)
    command = discord.command("2048-night", options={"when": "in 3 days"})
    question = discord.interact(site, command)
    if question["type"] == 5:  # The site has only just started.
        wait_for(lambda: "components" in discord.late[command["token"]][0])
        [question] = discord.late[command["token"]]
    return site, question


def test_a_slow_answer_stays_private(discord, asked):
    site, question = asked
    hours = menus_in(question)["Hour"]
    choice, anothers = (
        discord.use(question, hours, hours["options"][9]["value"], user) for user in (ADA, BO)
    )
    button = buttons_in(question)[0]
    passed = button | {"custom_id": button["custom_id"].rpartition(":")[0] + ":0@UTC"}
    late_press = discord.use(question, passed)
    with transaction.atomic():  # Which on SQLite takes the write lock.
        if connection.vendor == "postgresql":
            connection.cursor().execute(f"LOCK {SeenInteraction._meta.db_table}")
        assert [discord.interact(site, each) for each in (choice, anothers)] == [{"type": 6}] * 2
        assert discord.interact(site, late_press)["type"] == 5
    asked_again = discord.late[late_press["token"]]
    wait_for(lambda: "content" in asked_again[0])
    assert ("has passed" in asked_again[0]["content"], asked_again[0]["flags"]) == (True, 64)
    messages, refusals = (discord.late[each["token"]] for each in (choice, anothers))
    wait_for(lambda: "09:00" in buttons_in(messages[0])[0]["label"] and len(refusals) == 2)
    assert (refusals[1]["flags"], "someone else's" in refusals[1]["content"]) == (64, True)


def test_presses_at_once_make_one_night(discord, asked):
    site, question = asked
    presses = [discord.use(question, buttons_in(question)[0]) for _ in range(4)]
    with ThreadPoolExecutor() as threads:
        answers = list(threads.map(lambda press: discord.interact(site, press), presses))
    for press, answer in zip(presses, answers, strict=True):
        if answer["type"] == 5:
            wait_for(lambda press=press: "content" in discord.late[press["token"]][0])
    assert Night.objects.count() == 1
