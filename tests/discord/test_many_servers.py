"""A site that is open to any server."""

from itertools import count

import pytest
from django.test import Client

from arcade.accounts.models import SiteOptions
from arcade.base import addresses
from arcade.discord import admission, tasks
from arcade.discord.commands import COMMANDS
from arcade.discord.models import Channel, Membership, Server
from arcade.operations import leaving
from arcade.operations.models import RetentionPolicy
from duels.heats.models import Finish, Night
from leaderboards.seasons.models import Award
from tests.duels.players import Browser, person
from tests.leaderboards.servers import CY, said
from tests.standins.discord import ADA, ADMINISTRATOR, BO, GUILD, MANAGE_SERVER, buttons_in, holding

THEIRS = {"guild_id": "55", "channel_id": "56"}


class Newcomers:
    """Server 55, which Bo owns."""

    def __init__(self, community):
        self.send, self.discord = community.send, community.discord

    def type(self, name="2048", member=None, place=THEIRS, **options):
        member = member or holding(ADMINISTRATOR, BO)
        return self.send(self.discord.command(name, member=member, options=options, **place))

    def press(self, message, member=None, place=THEIRS):
        member = member or holding(ADMINISTRATOR, BO)
        return self.send(self.discord.press(buttons_in(message)[0], member=member, **place))


@pytest.fixture
def theirs(community):
    SiteOptions.objects.update_or_create(pk=1, defaults={"open_to_servers": True})
    theirs = Newcomers(community)
    theirs.offer = theirs.type()
    assert "is approved" in said(theirs.press(theirs.offer))
    return theirs


def test_it_is_off_by_default_and_takes_manage_server(community, theirs):
    other = {"guild_id": "57", "channel_id": "58"}
    assert "components" not in theirs.type(member=holding(0, CY), place=other)["data"]
    assert "not approved" in said(theirs.press(theirs.offer, holding(0, CY), other))
    assert "Add to Discord" in Client().get("/").text
    SiteOptions.objects.all().delete()
    assert "Ask the site's host" in said(theirs.press(theirs.offer, place=other))
    assert "Add to Discord" not in Client().get("/").text
    assert not Channel.objects.get(pk="58").is_approved


def test_a_channel_that_the_host_withdrew_is_theirs_alone_to_approve(theirs, admin_client):
    admin_client.post("/admin/communities/channel/56/change/", {"name": "games"})
    assert "Ask the site's host" in said(theirs.press(theirs.offer))
    assert "components" not in theirs.type()["data"]
    admin_client.post("/admin/communities/channel/56/approve/")
    assert "yours alone" in said(theirs.type())


@pytest.mark.usefixtures("jev")
def test_it_spends_no_jev_until_the_host_says_so(community, theirs):
    def may_play(browser):
        return browser.send("/api/v1/duels", opponent="jev").status_code == 201

    theirs.type()
    everyone = (community.ada, community.bo, Browser(person("From nowhere")))
    assert list(map(may_play, everyone)) == [True, False, False]
    SiteOptions.objects.update(open_to_servers=False)
    assert list(map(may_play, everyone)) == [True, False, True]
    Server.objects.update(may_use_jev=True)
    assert may_play(community.bo)


def test_it_has_limits_of_its_own(theirs, monkeypatch):
    monkeypatch.setattr(admission, "MOST_CHANNELS", 2)
    places = ({"guild_id": "55", "channel_id": str(key)} for key in (60, 61))
    assert ["may approve" in said(theirs.press(theirs.offer, place=each)) for each in places] == [
        False,
        True,
    ]
    makers = (holding(0, {"id": str(key), "username": "x"}) for key in count(1))
    answers = [said(theirs.type("2048-night", next(makers))) for _ in range(11)]
    assert ["its most" in answer for answer in answers[-2:]] == [False, True]
    servers = ({"guild_id": str(key), "channel_id": str(key)} for key in (70, 71, 72))
    assert ["Too many" in said(theirs.press(theirs.offer, place=each)) for each in servers] == [
        False,
        False,
        True,
    ]


def test_no_server_sees_anothers_members_nights_or_boards(community, theirs):
    community.type("2048-night", title="Ours alone")
    community.play_daily(community.ada)
    community.next_day()
    theirs.type("2048-mod")
    client = community.bo.client
    for path in ("/", "/nights", "/servers/55", "/servers/55/mod", "/daily/2027-01-20?server=55"):
        assert not any(text in client.get(path).text for text in ("Ours alone", ">Ada<")), path
    for path in (
        f"/servers/{GUILD}",
        f"/daily?server={GUILD}",
        f"/leaderboards/ratings?scope=server/{GUILD}",
    ):
        assert client.get(path).status_code == 404, path
    assert "Nobody is on top" in said(theirs.type("2048-top", board="season"))
    pressed = theirs.press(community.type("2048-night"))
    assert "long over" in said(pressed)


def test_a_suspension_stops_it_and_outlasts_its_leaving(community, theirs):
    theirs.type("2048-night")
    Server.objects.filter(pk="55").update(suspended=True)
    assert "suspended" in said(theirs.press(theirs.offer))
    assert community.attend(run_by=community.bo).post(community.cy, "join").status_code == 403
    theirs.press(theirs.type())
    leaving.delete_servers(60)
    assert (Night.objects.count(), "suspended" in said(theirs.type())) == (0, True)


def test_its_owner_deletes_its_data_and_nobody_elses(community, theirs):
    invitation = theirs.type("2048-night", heats=1, weekly=True)
    for user in (ADA, BO):
        theirs.press(invitation, holding(0, user))
    night = community.attend(community.ada, community.bo, run_by=community.bo)
    night.begin()
    night.play_heat(9, 1)
    community.play_daily(community.ada)
    community.next_day()

    manager = holding(MANAGE_SERVER, CY)
    assert "owner" in said(theirs.type("2048-settings", manager, delete=True))
    question = theirs.type("2048-settings", delete=True)
    assert "owner" in said(theirs.press(question, manager))
    assert "ask them" in said(theirs.press(question, place={}))
    assert "being deleted" in said(theirs.press(question))
    leaving.delete_servers(60)
    assert (list(Server.objects.values_list("pk", flat=True)), Night.objects.count()) == (
        [GUILD],
        0,
    )
    assert [model.objects.count() for model in (Award, Membership, Finish)] == [1, 1, 1]
    assert community.bo.client.get(community.bo.path).status_code == 200


def test_changed_commands_register_themselves_once(community, discord, monkeypatch):
    tasks.register_changed_commands()
    assert {each["name"] for each in discord.registered} == set(COMMANDS)
    discord.registered.clear()
    tasks.register_changed_commands()
    assert discord.registered == []
    monkeypatch.setitem(COMMANDS, "2048-new", COMMANDS["2048"])
    tasks.register_changed_commands()
    assert len(discord.registered) == len(COMMANDS)


@pytest.mark.parametrize(("kind", "labels"), [(0, 2), (2, 2), (5, 1), (11, 1), (13, 1)])
def test_the_activity_is_offered_only_where_it_can_launch(
    community, discord, settings, kind, labels
):
    settings.DISCORD_ACTIVITY = True
    channel = {"id": "1", "type": kind, "parent_id": Channel.objects.get().pk}
    buttons = buttons_in(community.send(discord.command("2048-night", channel=channel)))
    assert (len(buttons), buttons[0]["label"], buttons[-1]["custom_id"][:4]) == (
        labels,
        "Join",
        "web/",
    )


def test_discords_proxy_is_not_taken_for_the_hosts_cdn(settings):
    settings.ARCADE_PROXIES = 1
    headers = {"x-forwarded-for": "198.51.100.7", "cf-connecting-ip": "203.0.113.9"}
    assert "CDN" in addresses.proxy_fault(headers, "127.0.0.1")
    headers["origin"] = settings.DISCORD_ACTIVITY_ORIGIN
    assert addresses.proxy_fault(headers, "127.0.0.1") is None


@pytest.mark.django_db
def test_the_privacy_page_follows_the_policy_in_force_and_the_hosts_own_words(client, settings):
    settings.ARCADE_CONTACT = "host@example.org"
    assert all(f'href="{path}"' in client.get("/").text for path in ("/privacy", "/terms"))
    page = client.get("/privacy").text
    assert ("Nothing is being deleted" in page, "mailto:host@example.org" in page) == (True, True)
    RetentionPolicy.objects.update(nightly=True, guest_duels=17)
    own = {"privacy_text": "<b>Mine</b>", "terms_text": "Be nice"}
    SiteOptions.objects.update_or_create(pk=1, defaults=own)
    page = client.get("/privacy").text
    assert [text in page for text in ("17 days", "&lt;b&gt;Mine", "Nothing is being")] == [
        True,
        True,
        False,
    ]
    assert "Be nice" in client.get("/terms").text
