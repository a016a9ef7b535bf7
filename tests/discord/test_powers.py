"""Who moderates a server, by where and when Discord said so."""

import pytest

from arcade.discord.models import Membership, Server
from duels.heats.models import Night
from tests.discord.test_activity import NIGHT, inside
from tests.leaderboards.servers import MOD, PAGE, said
from tests.standins.discord import (
    ADMINISTRATOR,
    CHANNEL,
    MANAGE_EVENTS,
    MANAGE_SERVER,
    buttons_in,
    holding,
)

VOICE, STAGE = 2, 13


def sent_from(kind, permissions=MANAGE_EVENTS):
    return {"channel": {"id": CHANNEL, "type": kind}, "member": holding(permissions, MOD)}


def opens_page(community):
    return community.mod.client.get(PAGE).status_code == 200


@pytest.mark.parametrize(
    ("state", "cause"), [("suspended", "has suspended"), ("is_leaving", "is being deleted")]
)
def test_nobody_moderates_an_inactive_server(community, state, cause):
    night = community.night()
    community.type("2048-mod", MOD)
    until = Membership.objects.get(player=community.mod.player).moderates_until
    Server.objects.update(**{state: True})
    community.pass_days(minutes=1)

    assert cause in said(community.type("2048-mod", MOD))
    assert Membership.objects.get(player=community.mod.player).moderates_until == until
    client = community.mod.client
    for page in (client.get(PAGE), client.post(PAGE, {"act": f"end {night.id}"})):
        assert (page.status_code, cause in page.text) == (403, True)
    assert night.post(community.mod, "end").status_code == 403
    assert not Night.objects.get().ended_at
    assert cause not in community.cy.client.get(PAGE).text  # A stranger learns nothing.


def test_a_command_that_is_refused_for_its_channel_opens_no_page(community, discord):
    community.send(discord.command("2048-top", MOD))
    elsewhere = {"channel_id": "77", "channel": {"id": "77", "type": 0}}
    asked = discord.command("2048-mod", member=holding(MANAGE_EVENTS, MOD), **elsewhere)
    assert "not approved" in said(community.send(asked))
    assert not opens_page(community)


@pytest.mark.parametrize("kind", [VOICE, STAGE])
def test_manage_events_proves_nothing_in_a_voice_channel(community, discord, kind):
    community.send(discord.as_manager(nights="moderators"))
    for name in ("2048-mod", "2048-night"):
        assert "text channel" in said(community.send(discord.command(name, **sent_from(kind))))
    assert (opens_page(community), Night.objects.exists()) == (False, False)


@pytest.mark.parametrize("permissions", [MANAGE_SERVER, ADMINISTRATOR])
def test_the_servers_own_permissions_count_in_a_voice_channel(community, discord, permissions):
    community.send(discord.command("2048-mod", **sent_from(VOICE, permissions)))
    assert opens_page(community)


def test_a_press_in_a_voice_channel_neither_closes_the_page_nor_keeps_it_open(community, discord):
    [join] = buttons_in(community.type("2048-night", MOD, when="2h"))
    for is_open in (True, False):
        community.pass_days(minutes=10)
        community.send(discord.press(join, **sent_from(VOICE)))
        assert opens_page(community) == is_open

    community.type("2048-mod", MOD)
    community.send(discord.press(join, **sent_from(VOICE, permissions=0)))
    assert not opens_page(community)


def test_launching_the_activity_from_a_voice_channel_makes_no_moderator(
    community, discord, settings
):
    settings.DISCORD_ACTIVITY = True
    launch, _ = buttons_in(community.type("2048-night", when="2h"))
    community.send(discord.as_manager(nights="moderators"))
    assert community.send(discord.press(launch, **sent_from(VOICE))) == {"type": 12}
    refused = inside(discord.launch(MOD)).post(NIGHT)
    assert (refused.status_code, "text channel" in refused.text) == (403, True)
    assert not opens_page(community)
