"""Who gets a pass inside Discord, and what it does not open."""

import re
import time
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from arcade.accounts.callers import SESSION_BACKEND
from arcade.accounts.models import Player
from arcade.base import addresses, passes
from arcade.discord import launches
from arcade.discord.models import Channel, Membership
from duels.heats.models import Night
from tests.discord.flows import send
from tests.duels.players import Browser, person
from tests.site import ROOT
from tests.standins.discord import ADA, BO, CHANNEL, link_in

pytestmark = pytest.mark.django_db

NIGHT = "/api/v1/activity/night"


@pytest.fixture(autouse=True)
def turned_on(discord, settings):
    settings.DISCORD_ACTIVITY = True


def sign_in(claim):
    return Client().post("/api/v1/activity/session", claim, "application/json")


def inside(claim):
    response = sign_in(claim)
    assert (response.status_code, response.cookies) == (200, {})
    bearer = {"Authorization": f"Bearer {response.json()['token']}"}
    return Client(headers=bearer, enforce_csrf_checks=True)


def test_a_launch_signs_in_and_grants_what_a_link_does_whatever_the_page_claims(discord, jev):
    ada = Browser()
    ada.client = inside(discord.launch() | {"user": BO, "channel_id": "66", "guild_id": "6"})
    assert ada.client.get("/api/v1/me").json()["name"] == "Ada"
    assert launches.granted_channel(Player.objects.get()).id == CHANNEL
    assert ada.start("jev")["ranked"]
    assert "Play today's daily" in ada.client.get("/daily").text


def forged_user(discord):
    discord.launch(BO, "i-2")
    return discord.launch() | {"instance_id": "i-2"}


def ended_instance(discord):
    claim = discord.launch()
    discord.instances.clear()
    return claim


def another_applications_instance(discord):
    claim = discord.launch()
    discord.instances["i-1"]["application_id"] = "43"
    return claim


def banned(discord):
    Player.objects.filter(pk=person("Ada", ADA["id"]).pk).update(is_active=False)
    return discord.launch()


def discord_is_down(discord):
    discord.profile_status = 500
    return discord.launch()


@pytest.mark.parametrize(
    ("claim", "status", "cause"),
    [
        (forged_user, 403, "does not list you"),
        (ended_instance, 403, "launch is over"),
        (lambda discord: discord.launch() | {"instance_id": "i-9"}, 403, "launch is over"),
        (lambda discord: discord.launch() | {"instance_id": "../commands"}, 422, "instance_id"),
        (another_applications_instance, 403, "does not list you"),
        (lambda discord: discord.launch(application_id="43"), 403, "did not accept"),
        (lambda discord: discord.launch(channel_id="5"), 403, "not approved"),
        (lambda discord: discord.launch(kind="pc", guild_id=None), 403, "direct message"),
        (banned, 403, "banned"),
        (discord_is_down, 502, "did not answer"),
    ],
)
def test_a_launch_that_discord_or_the_host_does_not_vouch_for(discord, claim, status, cause):
    refused = sign_in(claim(discord))
    assert (refused.status_code, cause in refused.json()["message"]) == (status, True)
    assert not Membership.objects.exists()


def test_a_code_works_once(discord):
    claim = discord.launch()
    assert [sign_in(claim).status_code for _ in range(2)] == [200, 403]


def test_a_pass_opens_neither_the_admin_nor_the_account_even_for_staff(discord):
    ada = inside(discord.launch())
    Player.objects.update(is_staff=True, is_superuser=True)
    assert ada.get("/admin/")["Location"].startswith("/admin/login/")
    Player.objects.update(is_staff=False, is_superuser=False)
    ada.handler.enforce_csrf_checks = False
    assert ada.post("/players/me/delete", {"typed_id": ADA["id"]}).status_code == 403
    assert ada.get("/players/me/data").status_code == 403
    assert Player.objects.exists()


def test_a_pass_ends_with_time_a_ban_or_the_setting_and_cannot_be_altered(
    discord, settings, monkeypatch
):
    ada = inside(discord.launch())
    signature = ada.defaults["HTTP_AUTHORIZATION"].partition(".")[2]
    for_bo = passes.Pass(person("Bo").discord_id, CHANNEL).signed().partition(".")[0]
    altered = Client(headers={"Authorization": f"Bearer {for_bo}.{signature}"})

    def works(client=ada):
        return client.get("/api/v1/me").status_code == 200

    assert (works(), works(altered)) == (True, False)
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda now=time.time(): now + 12 * 3600 + 5)  # noqa: B008
        assert not works()
    settings.DISCORD_ACTIVITY = False
    assert not works()
    settings.DISCORD_ACTIVITY = True
    Player.objects.update(is_active=False)
    assert not works()


def test_only_its_own_empty_page_may_be_framed_and_only_when_on(client, discord, settings):
    def framers(path):
        response = client.get(path)
        policy = response["Content-Security-Policy"].partition("frame-ancestors ")[2]
        return response.get("X-Frame-Options"), {*policy.partition(";")[0].split()}

    nobody = ("DENY", {"'none'"})
    assert [framers(path) for path in ("/", "/daily", "/admin/login/")] == [nobody] * 3
    client.force_login(person("A private name"), SESSION_BACKEND)
    for path in ("/?frame_id=1", "/players/me?frame_id=1", "/admin/?frame_id=1"):
        assert framers(path) == (None, set())
        assert client.get(path).text == Client().get("/?frame_id=1").text
    settings.DISCORD_ACTIVITY = False
    assert (framers("/?frame_id=1"), sign_in(discord.launch()).status_code) == (nobody, 404)


def test_a_pass_is_no_key_to_whoever_has_its_players_number_after_a_restore(discord):
    ada = inside(discord.launch())
    Player.objects.update(discord_id=BO["id"], name="Bo")
    assert ada.get("/api/v1/me").json()["error"] == "stale_pass"


def test_limits_go_by_player_behind_discords_one_address():
    def counted_as(**headers):
        return addresses.caller(headers, "198.51.100.7")

    ada, bo = (passes.Pass(number, CHANNEL).signed() for number in "12")
    over_socket = counted_as(**{"sec-websocket-protocol": f"bearer, {ada}"})
    assert over_socket == counted_as(authorization=f"Bearer {ada}") != counted_as()
    assert counted_as(authorization=f"Bearer {bo}") not in (over_socket, counted_as())
    assert counted_as(authorization="Bearer pass_made.up") == counted_as()


def test_one_tap_each_puts_a_launch_in_one_night_of_its_channel(discord, settings):
    ada, bo = (inside(discord.launch(user)) for user in (ADA, BO))
    assert bo.get(NIGHT).json() == {"night": None, "has_joined": False}
    made = ada.post(NIGHT).json()
    assert bo.get(NIGHT).json() == made | {"has_joined": False}
    assert bo.post(NIGHT).json() == made
    assert (Night.objects.get().channel_id, Night.objects.get().members.count()) == (CHANNEL, 2)
    assert Browser(person()).client.post(NIGHT).status_code == 401
    settings.DISCORD_ALLOWED_CHANNELS = set()
    assert not Channel.objects.get().is_approved
    assert ada.post(NIGHT).status_code == 403


def test_a_posts_button_launches_the_activity_on_what_it_offered(discord, settings):
    post = send(discord, discord.command("2048-night")).json()["data"]
    launch, link = post["components"][0]["components"]
    path = f"/n/{Night.objects.get().onward_code}"
    assert link["custom_id"] == f"web{path}"
    assert send(discord, discord.press(launch, BO)).json() == {"type": 12}
    opened = [sign_in(discord.launch(user)).json()["opens"] for user in (ADA, BO, BO)]
    assert opened == ["/", path, "/"]
    settings.DISCORD_ACTIVITY = False
    assert str(Night.objects.get().pk) in link_in(send(discord, discord.press(launch)).json())


def test_registering_keeps_the_entry_point_and_restores_a_lost_one(discord):
    for _ in range(2):
        call_command("register_discord_commands", stdout=StringIO())
    assert [each["handler"] for each in discord.registered if each["type"] == 4] == [2]


def test_no_script_but_the_hosts_leaves_or_reloads_its_document():
    """In Discord's frame that would cost the one handshake."""
    leaves = re.compile(r"location\.(assign|replace|reload)\(|location(\.\w+)? = |\.submit\(")
    scripts = [p for p in (ROOT / "static").rglob("*.js") if not {"built", "vendor"} & {*p.parts}]
    assert [path.name for path in scripts if leaves.search(path.read_text())] == ["visit.js"]
