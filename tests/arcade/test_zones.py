"""`/2048-settings time_zone:` takes a name that fits one zone, and else offers those that fit."""

from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from arcade.discord.models import Server
from tests.leaderboards.servers import said
from tests.standins.discord import ADA, MANAGE_SERVER, holding, menus_in


@pytest.mark.parametrize(
    ("typed", "stored", "shown"),
    [
        ("GMT-3", "Etc/GMT+3", "UTC-03:00"),
        ("utc + 10", "Etc/GMT-10", "UTC+10:00"),
        ("UTC+0", "UTC", "UTC"),
        ("UTC+05:30", "Asia/Kolkata", "Asia/Kolkata"),
        ("Delhi", "Asia/Kolkata", "Asia/Kolkata"),
        ("Barcelona", "Europe/Madrid", "Europe/Madrid"),
        ("sao paulo", "America/Sao_Paulo", "America/Sao_Paulo"),
        ("Japan", "Asia/Tokyo", "Asia/Tokyo"),
        ("Canada/Pacific", "Canada/Pacific", "Canada/Pacific"),
    ],
)
def test_a_name_of_one_zone_is_taken(community, discord, typed, stored, shown):
    answer = community.send(discord.as_manager(time_zone=typed))
    assert Server.objects.get().time_zone == stored
    assert f"Its time zone is {shown}." in said(answer)
    assert not menus_in(answer)


@pytest.mark.parametrize(
    ("typed", "first", "stored"),
    [
        ("Pacific", "America/Los_Angeles", "America/Los_Angeles"),
        ("Mountain", "America/Denver", "America/Denver"),
        ("Central", "America/Chicago", "America/Chicago"),
        ("Spain", "Europe/Madrid", "Europe/Madrid"),
        ("Lodnon", "Europe/London", "Europe/London"),
        ("Etc/GMT+3", "UTC-03:00", "Etc/GMT+3"),
        ("UTC-3:30", "America/St_Johns", "America/St_Johns"),
        ("USA", "America/Los_Angeles", "America/Los_Angeles"),
        ("Eastern Time", "America/New_York", "America/New_York"),
        ("Nueva York", "America/New_York", "America/New_York"),
        ("horário de Brasília", "America/Sao_Paulo", "America/Sao_Paulo"),
        ("-3", "UTC-03:00", "Etc/GMT+3"),
        ("@everyone", "UTC", "UTC"),
    ],
)
def test_any_other_gets_a_menu(community, discord, typed, first, stored):
    question = community.send(discord.as_manager(time_zone=typed, server_name="Ours"))
    assert Server.objects.values_list("time_zone", "name").get() == ("Europe/Berlin", "Ours")
    menu = menus_in(question)["Time zone"]
    option = menu["options"][0]
    assert option["label"] == f"{first} ({timezone.now().astimezone(ZoneInfo(stored)):%H:%M})"

    choice = (question, menu, option["value"])
    assert "Manage Server" in said(community.send(discord.use(*choice)))
    assert Server.objects.get().time_zone == "Europe/Berlin"
    answer = community.send(discord.use(*choice, member=holding(MANAGE_SERVER, ADA)))
    assert (answer["type"], answer["data"]["components"]) == (7, [])
    assert Server.objects.get().time_zone == stored


@pytest.mark.parametrize("stored", ["Canada/Pacific", "Asia/Calcutta", "Antarctica/Troll", "UTC"])
def test_a_zone_that_was_stored_long_ago_still_serves(community, stored):
    Server.objects.update(time_zone=stored)
    assert f"Its time zone is {stored}." in said(community.type("2048-settings"))
    assert "made this night" in said(community.type("2048-night", when="2027-01-25 20:00"))
    assert "Day" in menus_in(community.type("2048-night", when="soon"))
