"""The daily follows the week, and a night's heats climb."""

from datetime import timedelta

import pytest

from arcade.accounts.models import SiteOptions
from arcade.discord import launches
from arcade.discord.models import Channel, Server
from duels.heats import daily
from duels.models import today
from tests.duels.players import Browser, on_known_tiles, person
from tests.leaderboards.evening import Evening

pytestmark = pytest.mark.django_db


@pytest.fixture
def monday(pass_days):
    pass_days(7 - today().weekday())


def test_the_daily_grows_through_the_week_and_its_text_names_the_peak(monday, pass_days):
    ada, goals = Browser(person()), []
    with on_known_tiles():
        for number in range(1, 9):
            goals.append(ada.start(daily="today")["goal"])
            ada.climb()
            moves = ada.finish()["you"]["round"]
            text = ada.client.get(f"{ada.path}/achievements").json()["share_text"]
            assert f"#{number}: the race to {goals[-1]}\n{goals[-1]} in {moves} moves\n" in text
            assert f"to {goals[-1]}" in ada.client.get("/daily").text.split('id="you"')[1]
            pass_days(1)
    assert goals == [1024, 2048, 2048, 4096, 4096, 8192, 8192, 1024]


def test_the_day_of_an_upgrade_keeps_8192(monday, pass_days):
    SiteOptions.objects.create(pk=1, week_of_peaks_from=today() + timedelta(days=1))
    assert daily.for_day(today()).goal == 8192
    pass_days(1)
    assert daily.for_day(today()).goal == 2048


def test_the_daily_leads_on_to_the_season():
    ada = Browser(person())
    launches.grant(ada.player, Channel.objects.create(id="2", server=Server.objects.create(id="1")))
    assert 'href="/servers/1"' in ada.client.get("/daily").text


@pytest.mark.parametrize(
    ("terms", "goals"),
    [
        ({}, [1024, 1024, 2048, 4096, 8192]),
        ({"heats": 1}, [1024]),
        ({"heats": 3}, [1024, 2048, 4096]),
        ({"heats": 10}, [1024] * 3 + [2048] * 2 + [4096] * 3 + [8192] * 2),
        ({"heats": 2, "goal": 8192}, [8192, 8192]),
    ],
)
def test_a_night_climbs_unless_its_maker_says_not_to(terms, goals):
    assert Browser().send("/api/v1/nights", **terms).json()["goals"] == goals


def test_each_heat_is_played_on_its_peak_even_if_the_night_is_cut_short(pass_days):
    night = Evening(pass_days, "Ada", "Bo", heats=10, goal=None)
    night.begin()
    for _ in range(3):
        night.play_heat(2, 1)
        night.wait(20)
    night.enter(ada := night.players[0], 1)
    assert ada.duel["goal"] == 2048
    assert night.post(night.maker, "end").json()["goals"] == [1024, 1024, 1024, 2048]
