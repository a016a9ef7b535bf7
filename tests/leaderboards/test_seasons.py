"""A server's season across midnights and a month's end, and what its channel hears."""

import re
from datetime import date

import pytest
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer
from arcade.discord import posting
from arcade.discord.models import Channel, Post, Server
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from duels import tasks
from duels.heats import planning
from leaderboards.seasons import actions
from leaderboards.seasons.models import Award
from leaderboards.seasons.table import table
from tests.discord.flows import send
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening
from tests.site import free_port
from tests.standins.discord import (
    ADA,
    ADMINISTRATOR,
    BO,
    CHANNEL,
    GUILD,
    SEND_IN_THREADS,
    SEND_MESSAGES,
    VIEW_CHANNEL,
)

pytestmark = pytest.mark.django_db


class Club:
    def __init__(self, discord, pass_days):
        self.discord, self.pass_days = discord, pass_days
        pass_days((date(2027, 1, 30) - timezone.now().date()).days)
        for user in (ADA, BO):
            send(discord, discord.command("2048-top", user=user))
        send(discord, discord.as_manager(posts=True))
        self.ada, self.bo = Browser(person("Ada", ADA["id"])), Browser(person("Bo", BO["id"]))

    def play_daily(self, *in_order):
        for place, player in enumerate(in_order):
            player.start(daily="today")
            player.climb(40 - 15 * place)
            player.post("resign")
            player.finish()

    def next_day(self):
        self.pass_days(1)
        actions.count_ended_days()
        return self.hear()

    def hear(self):
        before = len(self.discord.messages)
        for _ in range(3):
            posting.send_due()
        texts = (message["content"] for message in self.discord.messages[before:])
        return [text.translate({0x2068: None, 0x2069: None}) for text in texts]

    def points(self, month=date(2027, 1, 1)):
        return [(line.player.name, line.points) for line in table(Server.objects.get(), month)]


@pytest.fixture
def club(discord, pass_days):
    club = Club(discord, pass_days)
    assert timezone.now().date() == date(2027, 1, 30)
    return club


@pytest.fixture
def owed(club):
    club.play_daily(club.ada)
    club.pass_days(1)
    actions.count_ended_days()
    return club


def test_dailies_add_up_to_a_champion_whose_month_stays_open_to_browse(club):
    club.play_daily(Browser(person("Outsider")), club.ada, club.bo)
    assert club.points() == []
    [podium] = club.next_day()
    assert podium.startswith("**Daily #1**\n🥇 Ada: ")
    assert ("Daily #2 is open" in podium, "Outsider" in podium) == (True, False)
    assert club.points() == [("Ada", 10), ("Bo", 8)]
    assert club.discord.messages[0]["allowed_mentions"] == {"parse": []}
    assert Server.objects.get().name == "Tile Club"

    club.play_daily(club.bo)
    _, champion = club.next_day()
    assert champion.startswith("**🏆 The champion of January 2027**\n🥇 Bo: 18 points")
    assert club.next_day() == []  # Nobody played.
    assert club.points(date(2027, 2, 1)) == []
    page = club.ada.client.get(f"/servers/{GUILD}")
    assert page.context["past"] == [(date(2027, 1, 1), [club.bo.player])]
    assert "Champion" in club.ada.client.get(f"/servers/{GUILD}?month=2027-01").text
    assert Browser(person("Cy")).client.get(f"/servers/{GUILD}").status_code == 404
    assert club.ada.client.get(f"/servers/{GUILD}?month=soon").status_code == 404


def test_a_month_closes_though_nobody_played_its_last_day(club):
    club.play_daily(club.ada)
    club.next_day()
    [champion] = club.next_day()
    assert "🥇 Ada: 10 points" in champion


def test_a_board_that_midnight_cuts_short_still_counts(club):
    club.pass_days(hours=11, minutes=59 - timezone.now().minute)
    club.ada.start(daily="today")
    club.ada.climb(20)
    club.pass_days(minutes=1)
    actions.count_ended_days()
    assert club.points() == []
    tasks.sweep()
    club.ada.finish()
    actions.count_ended_days()
    actions.count_ended_days()
    assert club.points() == [("Ada", 10)]


def test_only_the_best_twelve_results_count(club):
    for day in range(1, 29):
        points = 2 if day > 12 else 10
        Award.objects.create(
            server_id=GUILD,
            day=date(2027, 1, day),
            kind="daily",
            player=club.ada.player,
            points=points,
        )
    assert club.points() == [("Ada", 120)]


def test_a_night_has_one_message_gives_double_and_can_make_a_new_leader(owed):
    owed.hear()

    def hold_night():
        night = Evening(owed.pass_days)
        made = planning.make(owed.ada.player, planning.Plan(heats=2), channel=Channel.objects.get())
        night.maker, night.path = owed.ada, f"/api/v1/nights/{made.id}"
        night.players = [night.join("", each) for each in (owed.bo, owed.ada)]
        night.begin()
        night.play_heat(40, 5)
        heard = owed.hear()
        night.wait(20)
        night.play_heat(40, 5)
        return heard + owed.hear()

    Award.objects.update(points=3)
    standings, leader = hold_night()
    assert standings == "**Game night, after race 1 of 2**\n🥇 Bo: 2 points\n🥈 Ada: 1 point"
    assert "podium" in owed.discord.messages[1]["content"]
    assert owed.discord.messages[1]["allowed_mentions"] == {"parse": []}
    assert leader.startswith("**January has a new leader**\n🥇 Bo: 20 points\n🥈 Ada: 19 points")
    assert [len(hold_night()) for _ in range(5)] == [1, 1, 1, 1, 0]  # Five a day for a maker.
    assert owed.points() == [("Bo", 20), ("Ada", 19)]


def test_posts_are_off_until_a_manager_turns_them_on(club, discord):
    refused = send(discord, discord.command("2048-settings", options={"posts": False}))
    assert "Manage Server" in refused.json()["data"]["content"]
    assert (
        "Posts are off" in send(discord, discord.as_manager(posts=False)).json()["data"]["content"]
    )
    club.play_daily(club.ada)
    assert (club.next_day(), club.points()) == ([], [("Ada", 10)])


@pytest.mark.parametrize(
    ("permissions", "in_thread", "lacking"),
    [
        (0, False, ["View Channel", "Send Messages"]),  # As when only the commands were added.
        (VIEW_CHANNEL | SEND_IN_THREADS, False, ["Send Messages"]),
        (VIEW_CHANNEL | SEND_MESSAGES, True, ["Send Messages in Threads"]),
        (VIEW_CHANNEL | SEND_IN_THREADS, True, []),
        (ADMINISTRATOR, False, []),
    ],
)
def test_posts_are_turned_on_only_where_the_bot_may_post(discord, permissions, in_thread, lacking):
    order = discord.as_manager(posts=True, server_name="Ours")
    order["app_permissions"] = str(permissions)
    if in_thread:
        order |= {"channel_id": "7", "channel": {"type": 11, "parent_id": CHANNEL}}
    answer = send(discord, order).json()["data"]
    assert re.findall(r"\*\*(.*?)\*\*", answer["content"]) == lacking
    assert ("/oauth2/authorize" in str(answer)) == bool(lacking)
    changed = Server.objects.values_list("posts_to", "name").get()
    assert changed == ((None, "") if lacking else (CHANNEL, "Ours"))


def test_a_post_names_nobody_who_has_opted_out_or_been_hidden_since(club, discord):
    club.play_daily(club.ada, club.bo)
    club.pass_days(1)
    actions.count_ended_days()
    send(discord, discord.command("2048-settings", options={"name_me": False}))
    HiddenPlayer.objects.create(player=club.bo.player, reason="A test")
    top = send(discord, discord.command("2048-top")).json()["data"]["content"]
    for text in (top, *club.hear()):
        assert ("🥇 A member" in text, "Ada" in text, "Bo" in text) == (True, False, False)


def test_the_longest_names_still_fit_a_message(club, discord):
    for number in range(12):
        user = {"id": str(number), "username": "*" * 64}
        send(discord, discord.command("2048-top", user=user))
        player = person(user["username"], user["id"])
        Award.objects.create(
            server_id=GUILD, day=date(2027, 1, 1), kind="daily", player=player, points=2
        )
    answer = send(discord, discord.command("2048-top", options={"board": "season"}))
    assert answer.json()["data"]["content"].count("2 points") == 10


def test_a_post_whose_reply_was_lost_is_not_doubled(owed, discord):
    discord.lost_replies = 1
    assert len(owed.hear()) == 1
    owed.pass_days(seconds=31)
    assert owed.hear() == []
    assert Post.objects.get().message_id == discord.messages[0]["id"]
    assert not Post.objects.exclude(due_at=None).exists()


def test_after_a_long_crash_in_mid_send_it_is_not_sent_again(owed, discord, admin_client):
    discord.lost_replies = 1
    owed.hear()
    del discord.messages[0]["nonce"]  # Discord has forgotten it.
    owed.pass_days(minutes=10)
    assert owed.hear() == []
    assert "may have arrived" in admin_client.get("/admin/communities/post/").text


def test_a_post_waits_while_discord_is_out_of_reach_or_limits_it(owed, discord, settings):
    settings.DISCORD_BASE_URL = f"http://127.0.0.1:{free_port()}"
    assert owed.hear() == []
    owed.pass_days(hours=1)
    settings.DISCORD_BASE_URL = discord.url
    discord.rate_limited_calls, discord.rate_limit = 1, ({"message": "Slow down"}, 300)
    assert owed.hear() == []
    owed.pass_days(seconds=299)
    assert owed.hear() == []
    owed.pass_days(seconds=2)
    assert len(owed.hear()) == 1


@pytest.mark.parametrize(
    ("refusal", "shown"),
    [((403, {"code": 50013}), "may not post in #games"), ((404, {"code": 10003}), "cannot find")],
)
def test_a_refusal_or_a_deleted_channel_stops_posts(owed, discord, admin_client, refusal, shown):
    discord.channel_refusal = refusal
    owed.hear()
    assert shown in admin_client.get("/admin/communities/server/").text
    discord.channel_refusal = None
    owed.play_daily(owed.ada)
    assert owed.next_day() == []


def test_erasure_leaves_a_line_without_a_name_and_retention_takes_whole_months(club):
    club.play_daily(club.ada, club.bo)
    club.next_day()
    erasure.erase(club.ada.player, ADA["id"], by="a test")
    assert club.points() == [("A deleted player", 10), ("Bo", 8)]
    for days_later, left in ((0, 2), (1, 0)):
        club.pass_days(days_later)
        run = RetentionRun.objects.create(started_at=timezone.now(), days={"seasons": 0})
        retention.work(run.pk)
        assert Award.objects.count() == left
