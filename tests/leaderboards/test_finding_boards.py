"""What the home page and Leaderboards put first, and what stays within reach."""

import html
import re
from datetime import UTC, datetime

import pytest
from django.test import Client

from arcade.accounts.models import SiteOptions
from arcade.discord.models import Channel, Server
from duels.game.record.manifest import Opponent
from duels.heats import planning
from leaderboards.scores import reading
from tests.duels.players import Browser, person
from tests.leaderboards.rated import establish
from tests.leaderboards.results import add_result

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("jev")]


def member_of(player, server_id, name, *channel_ids):
    server = Server.objects.create(id=server_id, name=name)
    for channel_id in channel_ids:
        channel = Channel.objects.create(id=channel_id, server=server, name="general")
        player.memberships.create(channel=channel)
    return channel


def test_leaderboards_opens_on_the_viewers_server_and_on_a_board_with_rows():
    ada = Browser(person("Ada"))
    channel = member_of(ada.player, "7", "Chess club", "70")

    def opens(client):
        page = client.get("/leaderboards", follow=True)
        assert page.context["board"].rows
        return page.context["tab"], page.context["scope"]

    add_result(person("Bo"), 500)
    assert opens(ada.client) == ("ranked", "world")
    add_result(ada.player, 100, channel=channel)
    establish(person("Cy"), 1500)
    assert (opens(ada.client), opens(Client())) == (("ranked", "server/7"), ("people", "world"))
    establish(ada.player, 1500)
    assert opens(ada.client) == ("people", "server/7")


def test_leaderboards_opens_on_jevs_only_if_the_viewer_can_play_jev_or_no_other_has_people():
    def opens(browser):
        return browser.client.get("/leaderboards", follow=True).context["tab"]

    ada, cy = Browser(person("Ada")), person("Cy")
    add_result(person("Bo"), 500)
    SiteOptions.objects.update_or_create(defaults={"jev_needs_launch": True})
    assert opens(ada) == "ranked"
    add_result(cy, 500, opponent=Opponent.ENGINE)
    assert opens(ada) == "practice"
    SiteOptions.objects.update(jev_needs_launch=False)
    assert opens(ada) == "ranked"


def test_a_link_to_another_community_or_opponent_changes_nothing_else():
    ada = Browser(person("Ada"))
    member_of(ada.player, "8", "Work", "80")
    add_result(ada.player, 100, channel=member_of(ada.player, "7", "Chess club", "70"))
    add_result(ada.player, 100, opponent=Opponent.ENGINE)
    page = ada.client.get("/leaderboards?ladder=ranked&level=hard&moves=256&period=week")
    unfolded = page.text.partition('<details id="other-boards"')[0]
    assert ("#general in Chess club" in unfolded, "#general in Work" in unfolded) == (True, False)

    for link, ladder, scope in [
        ("Chess club", "ranked", "server/7"),
        ("#general in Chess club", "ranked", "channel/70"),
        ("Work", "ranked", "server/8"),
        ("#general in Work", "ranked", "channel/80"),
        ("Our engine", "practice", "world"),
        ("Jev", "ranked", "world"),
    ]:
        query = re.search(rf'href="(\?[^"]*)"[^>]*>(<bdi>)?{link}', page.text)[1]
        page = ada.client.get(f"/leaderboards{html.unescape(query)}")
        choice = page.context["choice"]
        assert (page.context["tab"], page.context["scope"]) == (ladder, scope)
        assert (choice.level, choice.moves, choice.period) == ("hard", 256, "week")


def test_channels_of_one_name_can_be_told_apart():
    ada = person()
    member_of(ada, "7", "Chess club", "70", "71")
    member_of(ada, "8", "Work", "80")
    assert list(reading.scopes_open_to(ada).values()) == [
        *("World", "Chess club", "#general in Chess club", "#general in Chess club (2)"),
        *("Work", "#general in Work"),
    ]


def test_past_months_and_weeks_stay_browsable(client):
    add_result(person("Ada"), 100, at=datetime(2025, 12, 31, tzinfo=UTC))
    add_result(person("Bo"), 200)
    offered = client.get("/leaderboards").context["past_periods"]
    assert list(offered.values()) == ["December 2025", "The week of 29 December 2025"]
    for period in (*offered, "2026-W01"):
        rows = client.get("/api/v1/leaderboards/world", {"period": period}).json()["rows"]
        assert [row["name"] for row in rows] == ["Ada"]


def test_a_newcomer_gets_the_pitch_and_a_returning_player_what_is_waiting():
    assert "TypeSafe's AI model" in Client().get("/").text
    ada = Browser(person())
    night = planning.make(ada.player, planning.Plan(heats=3))
    home = ada.client.get("/").text
    assert "Your game night is waiting" in home
    assert home.index(str(night.id)) < home.index("Open the daily") < home.index("Play anyone")

    ada.start(daily="today")
    ada.move()
    ada.post("resign")
    ada.finish()
    home = ada.client.get("/").text
    assert ("1-day streak" in home, "Play the daily" in home) == (True, False)
