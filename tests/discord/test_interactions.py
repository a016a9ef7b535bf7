from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags

from arcade.discord.models import Channel, LaunchLink, Membership, SeenInteraction
from duels.models import Duel
from tests.discord.flows import launch_link, post, send, sign_in
from tests.duels.players import Browser, person
from tests.site import wait_for
from tests.standins.discord import ADA, BO, CHANNEL, GUILD, link_in, path_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return Browser(person("Ada", ADA["id"]))


@pytest.fixture
def bo():
    return Browser(person("Bo", BO["id"]))


def test_a_ping_is_answered(discord):
    assert send(discord, {"type": 1, "id": "7"}).json() == {"type": 1}


def test_bad_stale_and_repeated_signatures_are_refused(discord):
    body, headers = discord.sign(discord.command())

    def status(body, headers):
        return post(body, headers).status_code

    assert status(body + b" ", headers) == 401
    assert status(body, {}) == 401
    assert status(body, headers | {"X-Signature-Ed25519": "zz"}) == 401
    assert status(body, headers | {"X-Signature-Timestamp": "1"}) == 401
    assert send(discord, discord.command(), age=310).status_code == 401
    assert send(discord, discord.command(), age=-310).status_code == 401
    assert [status(body, headers), status(body, headers)] == [200, 401]
    assert LaunchLink.objects.count() == 1


def test_an_unapproved_channel_is_told_how_and_appears_in_the_admin(
    discord, settings, admin_client
):
    settings.DISCORD_ALLOWED_CHANNELS = set()
    answer = send(discord, discord.command()).json()["data"]
    assert "approve" in answer["content"]
    assert "components" not in answer

    channels = "/admin/communities/channel/"
    assert "#games" in admin_client.get(channels).text
    assert admin_client.post(f"{channels}{CHANNEL}/approve/").status_code == 302
    assert "/discord/launch" in launch_link(discord)


def test_a_thread_counts_as_its_parent(discord):
    thread = {"type": 11, "name": "a thread", "parent_id": CHANNEL}
    launch_link(discord, channel_id="5", channel=thread)
    assert LaunchLink.objects.get().channel_id == CHANNEL


@pytest.mark.parametrize("kind", [2, 5, 13], ids=["voice", "announcements", "stage"])
def test_any_approved_channel_with_a_chat_will_do(discord, kind):
    launch_link(discord, channel={"type": kind, "name": "news", "parent_id": "7"})
    assert LaunchLink.objects.get().channel_id == CHANNEL


def test_a_direct_message_gets_no_link(discord):
    command = discord.command(guild_id=None, member=None) | {"user": ADA, "channel": {"type": 1}}
    assert "direct message" in send(discord, command).json()["data"]["content"]
    assert not LaunchLink.objects.exists()


def test_the_link_survives_sign_in_and_works_once(client, discord, jev):
    answer = send(discord, discord.command()).json()
    assert (answer["data"]["flags"], answer["data"]["allowed_mentions"]) == (64, {"parse": []})
    assert "High scores of <bdi>#games" in sign_in(client, link_in(answer)).text
    assert "has been used" in client.get(link_in(answer)).text


def test_neither_a_preview_nor_another_user_spends_the_link(discord, ada, bo):
    link = launch_link(discord)
    assert Client().get(link).status_code == 302
    refusal = bo.client.get(link)
    assert refusal.status_code == 403
    assert "Bo" in refusal.text
    assert "Switch account" in refusal.text
    assert not Membership.objects.launched().exists()
    ada.client.get(link)
    assert Membership.objects.launched().get().player == ada.player


def test_a_late_link_is_refused(discord, ada):
    link = launch_link(discord)
    assert LaunchLink.objects.get().expires_at <= timezone.now() + timedelta(minutes=5)
    LaunchLink.objects.update(expires_at=timezone.now())
    assert ada.client.get(link).status_code == 410
    assert not Membership.objects.launched().exists()


def test_the_grant_lasts_fifteen_minutes_and_through_a_prompt_rematch(discord, jev, ada):
    def channel_of(duel):
        return Duel.objects.get(pk=duel["id"]).channel_id

    ada.client.get(launch_link(discord))
    assert channel_of(ada.start("engine")) is None
    assert channel_of(ada.start("jev")) == CHANNEL
    Membership.objects.update(launched_at=timezone.now() - timedelta(minutes=16))
    ada.post("resign")
    assert channel_of(ada.post("rematch").json()) == CHANNEL
    ada.post("resign")
    Duel.objects.exclude(ended_at=None).update(ended_at=timezone.now() - timedelta(minutes=16))
    assert channel_of(ada.post("rematch").json()) is None
    assert channel_of(ada.start("jev")) is None


def test_ids_that_a_browser_sends_prove_nothing(discord, jev, ada):
    launch_link(discord, user=BO)
    ids = {"guild_id": GUILD, "channel_id": CHANNEL, "channel": CHANNEL, "ranked": True}
    assert ada.send("/api/v1/duels", opponent="jev", **ids).status_code == 422
    ada.start("jev")
    assert Duel.objects.get().channel is None
    assert not Browser().start("jev")["ranked"]
    for scope in (f"server/{GUILD}", f"channel/{CHANNEL}"):
        assert ada.client.get(f"/api/v1/leaderboards/{scope}").status_code == 404
        assert ada.client.get(f"/leaderboards?scope={scope}").status_code == 404


def test_a_challenge_is_for_those_two_alone(discord, ada, bo):
    answer = send(discord, discord.command(opponent=BO)).json()
    assert "flags" not in answer["data"]
    assert answer["data"]["allowed_mentions"] == {"parse": [], "users": [BO["id"]]}
    challenge = {"id": Duel.objects.get().id, "invite": path_in(answer).split("invite=")[1]}
    assert "Sign in with Discord" in Client().get(path_in(answer)).text
    assert Browser().join(challenge).status_code == 403
    assert Browser(person("Cy")).join(challenge).status_code == 403
    assert bo.join(challenge).json()["opponent"]["name"] == "Ada"
    assert ada.client.get(path_in(answer)).context["snapshot"]["status"] == "active"


def test_others_can_watch_a_challenge_from_its_message(discord, bo):
    answer = send(discord, discord.command(opponent=BO)).json()
    assert "can watch" in answer["data"]["content"]
    duel = Duel.objects.get()
    bo.join({"id": duel.id, "invite": duel.invite})
    for visitor in (Browser(), Browser(person("Cy"))):
        assert visitor.client.get(path_in(answer), follow=True).context["snapshot"]["id"] == str(
            duel.id
        )
    assert str(duel.id) not in Client().get("/watch").text


def test_a_command_that_waits_for_the_database_is_deferred(discord, start_site):
    site = start_site(**discord.env)
    launch, challenge = discord.command(), discord.command(opponent=BO)
    assert discord.interact(site, {"type": 1}) == {"type": 1}
    with transaction.atomic():  # Which on SQLite takes the write lock.
        if connection.vendor == "postgresql":
            connection.cursor().execute(f"LOCK {SeenInteraction._meta.db_table}")
        for command in (launch, challenge):
            assert discord.interact(site, command)["type"] == 5
    private, public = discord.late[launch["token"]], discord.late[challenge["token"]]
    wait_for(lambda: "components" in private[0] and len(public) == 2)
    assert (len(private), private[0]["flags"]) == (1, 64)
    assert "/discord/launch" in link_in({"data": private[0]})
    assert "flags" not in public[1]
    assert public[1]["allowed_mentions"]["users"] == [BO["id"]]


def test_being_challenged_puts_nobodys_name_on_show(discord):
    send(discord, discord.command(opponent=BO))
    assert Client().get(Duel.objects.get().invited.get_absolute_url()).status_code == 404


@pytest.mark.parametrize("opponent", [ADA, BO | {"bot": True}])
def test_nobody_challenges_themselves_or_a_bot(discord, opponent):
    assert send(discord, discord.command(opponent=opponent)).json()["data"]["flags"] == 64
    assert not Duel.objects.exists()


def test_top_gives_the_channels_board_with_names_as_text(discord, short_lived_jev, ada):
    assert "Nobody is on" in send(discord, discord.command("2048-top")).json()["data"]["content"]
    ada.client.get(launch_link(discord))
    renamed = ADA | {"global_name": "@everyone **[x](http://y.z)** <@1>"}
    ada.start("jev", level="easy")
    score = ada.finish()["you"]["score"]
    answer = send(discord, discord.command("2048-top", user=renamed)).json()["data"]
    assert r"\@everyone \*\*\[x\]\(http\://y\.z\)\*\* \<\@1\>" in answer["content"]
    assert f"{score:,}" in answer["content"]
    assert answer["allowed_mentions"] == {"parse": []}
    assert Channel.objects.get().name == "games"


def test_registering_waits_out_a_rate_limit_and_prints_the_invite(discord, settings):
    discord.rate_limited_calls = 1
    call_command("register_discord_commands", stdout=(output := StringIO()))
    assert {command["name"] for command in discord.registered} == {
        "2048",
        "2048-top",
        "2048-mod",
        "2048-night",
        "2048-settings",
    }
    assert "client_id=42&scope=bot+applications.commands" in output.getvalue()
    settings.DISCORD_BOT_TOKEN = "wrong"
    with pytest.raises(CommandError, match="DISCORD_BOT_TOKEN"):
        call_command("register_discord_commands")


@pytest.mark.parametrize("seconds", [0, 3600])
def test_registering_explains_a_rate_limit_that_is_not_json(discord, seconds):
    discord.rate_limited_calls, discord.rate_limit = 9, (b"<html>Error 1015</html>", seconds)
    with pytest.raises(CommandError, match=f"Try again in {seconds} s"):
        call_command("register_discord_commands")


def test_membership_lapses_90_days_after_the_last_command_in_the_server(discord, ada):
    def sees():
        scopes = (f"channel/{CHANNEL}", f"server/{GUILD}")
        return [ada.client.get(f"/api/v1/leaderboards/{scope}").status_code for scope in scopes]

    ada.client.get(launch_link(discord))
    Membership.objects.update(seen_at=timezone.now() - timedelta(days=89))
    assert sees() == [200, 200]
    Membership.objects.update(seen_at=timezone.now() - timedelta(days=91))
    assert sees() == [404, 404]
    send(discord, discord.command("2048-top"))
    assert sees() == [200, 200]


def test_anyone_can_take_an_open_challenge(discord, bo):
    answer = send(discord, discord.command(options={"open": True, "summit": True})).json()
    assert "flags" not in answer["data"]
    assert answer["data"]["allowed_mentions"] == {"parse": []}
    taken = bo.join({"id": Duel.objects.get().id, "invite": path_in(answer).split("invite=")[1]})
    assert (taken.json()["format"], taken.json()["opponent"]["name"]) == ("summit", "Ada")


def test_a_command_makes_a_member_for_all_but_jevs_boards(discord, ada):
    send(discord, discord.command("2048-top"))
    paths = (
        f"/servers/{GUILD}",
        f"/daily?server={GUILD}",
        f"/leaderboards/ratings?scope=server/{GUILD}",
    )
    assert [ada.client.get(path).status_code for path in paths] == [200, 200, 200]
    assert ada.client.get(f"/api/v1/leaderboards/server/{GUILD}").status_code == 404
    assert GUILD not in strip_tags(ada.client.get(paths[0]).text)
