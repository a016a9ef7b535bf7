"""A server's nights: made by a command, joined by a button, and held each week."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.discord.models import Server
from duels.heats.models import Night
from duels.heats.tasks import advance_nights, end_abandoned_nights
from leaderboards.seasons.actions import count_ended_days
from leaderboards.seasons.posts import remind_of_nights
from tests.discord.flows import sign_in
from tests.duels.players import Browser, person
from tests.leaderboards.servers import CY, MOD, said
from tests.standins.discord import (
    ADA,
    BO,
    CHANNEL,
    GUILD,
    MANAGE_SERVER,
    holding,
    link_in,
)


def play(evening, *moves):
    evening.begin()
    return evening.play_heat(*moves)


def wait_until(community, moment):
    community.pass_days(seconds=(moment - timezone.now()).total_seconds())


def test_pressing_join_makes_a_member_who_is_named_and_gets_points(community):
    play(community.night(community.bo, community.cy), 40, 5)
    assert community.posts()[0].splitlines()[1:] == ["🥇 bo: 2 points", "🥈 Cy: 1 point"]
    assert community.points() == [("bo", 20), ("Cy", 16)]
    assert community.bo.client.get(f"/servers/{GUILD}").status_code == 200


def test_a_personal_link_signs_its_owner_in_and_does_nothing_for_anyone_else(community, discord):
    answer = community.press(community.type("2048-night"), BO)
    night, discord.user = Night.objects.get(), BO
    assert answer["data"]["flags"] == 64
    assert sign_in(Client(), link_in(answer)).context["scene"]["you"]["is_visitor"] is False
    forwarded = community.cy.client.get(link_in(answer))
    assert (forwarded.status_code, night.get_absolute_url() in forwarded.text) == (403, True)
    assert community.cy.client.get(night.get_absolute_url()).context["scene"]["you"]["is_visitor"]
    assert "in no Discord server's season" in community.cy.client.get("/daily").text
    elsewhere = community.bo.client.get(f"/discord/open?for={BO['id']}&next=//example.org")
    assert elsewhere.url == "/"

    community.press(answer, BO, 1)
    assert not night.members.playing().exists()


def test_every_button_of_a_public_message_is_an_interaction(community, settings):
    community.enlist()
    community.play_daily(community.ada)
    community.next_day()
    community.posts()
    commands = [community.type(name) for name in ("2048-night", "2048-top")]
    messages = (*commands, community.type("2048", open=True), *community.discord.messages)
    for number, message in enumerate(messages):
        newcomer = {"id": str(number), "username": "New"}
        assert "/discord/open?for=" in link_in(community.press(message, newcomer))
        assert Server.objects.of(person("New", newcomer["id"])).exists()

    settings.DISCORD_ACTIVITY = True
    assert community.press(community.type("2048-night", MOD), CY) == {"type": 12}
    assert community.cy.player.nights.exists()


@pytest.mark.parametrize(("when", "minutes"), [("", 5), ("now", 0), ("1h30m", 90)])
def test_a_wait_counts_from_now(community, when, minutes):
    answer = community.type("2048-night", when=when, title="  @everyone *Friday* ")
    at = Night.objects.get().starts_at
    assert at == timezone.now() + timedelta(minutes=minutes)
    assert f"**@everyone *Friday*** <t:{int(at.timestamp())}:R>" in said(answer)
    assert "\\@everyone" in answer["data"]["content"]


def test_autocomplete_shows_the_time_as_understood_and_its_choice_is_taken(community, discord):
    def choices(*asked):
        return [each["value"] for each in community.send(discord.typing(*asked))["data"]["choices"]]

    assert choices("2048-night", "when", "fri 8pm") == ["Fri 2027-01-22 20:00 Europe/Berlin"]
    assert choices("2048-night", "when", "fr?")[0] == "fr?"
    assert choices("2048-settings", "time_zone", "new y") == ["America/New_York"]
    _, evening, _ = choices("2048-night", "when", "8:30")
    community.type("2048-night", when=evening)
    assert Night.objects.get().starts_at == datetime(2027, 1, 20, 19, 30, tzinfo=UTC)


def test_a_weekly_night_keeps_its_hour_and_its_button_until_nobody_comes(community):
    community.pass_days((date(2027, 3, 15) - timezone.now().date()).days)
    invitation = community.type("2048-night", when="Friday 20:00", weekly=True)
    starts = []
    while night := Night.objects.filter(ended_at=None).first():
        starts.append(f"{night.starts_at:%m-%d %H:%M}")
        community.press(invitation, BO)
        assert night.members.count() == 1
        assert Client().get(night.short_path).url == night.get_absolute_url()
        wait_until(community, night.starts_at + timedelta(hours=1))
        end_abandoned_nights()
    assert starts == ["03-19 19:00", "03-26 19:00", "04-02 18:00", "04-09 18:00"]
    community.pass_days(8)
    assert "long over" in said(community.press(invitation, BO))
    assert Client().get(Night.objects.first().short_path).status_code == 404


def test_those_who_joined_are_reminded_once(community, discord):
    night = community.night(community.ada, community.bo, community.cy, when="2h")
    night.post(community.ada, "leave")
    community.type("2048-settings", CY, name_me=False)
    for minutes in (109, 1, 1):
        community.pass_days(minutes=minutes)
        remind_of_nights()
        assert len(community.posts()) == (minutes == 1)
    [reminder] = community.posts()
    assert reminder.endswith(f":R>. <@{BO['id']}>")
    assert discord.messages[0]["allowed_mentions"] == {"parse": [], "users": [BO["id"]]}


def test_it_waits_for_two_who_are_there_and_needs_no_maker(community):
    night = community.night(community.bo, community.cy, when="1h")
    community.pass_days(hours=1, minutes=20)
    for player in night.players:
        advance_nights()
        assert not Night.objects.get().latest_heat()
        player.client.get(night.path)
    advance_nights()
    community.pass_days(seconds=41)  # And they have gone again.
    advance_nights()
    assert Client().get(night.path).json()["phase"] == "lobby"
    assert play(night, 9, 3)["phase"] == "over"


def test_the_owner_chooses_who_makes_nights_and_nobody_has_many(community, discord):
    assert "Manage Server" in said(community.type("2048-settings", MOD, nights="moderators"))
    community.send(discord.as_manager(nights="moderators"))
    assert "only moderators" in said(community.type("2048-night", BO))
    assert "made this night" in said(community.type("2048-night", MOD))
    community.send(discord.as_manager(nights="everyone"))
    answers = [said(community.type("2048-night", BO)) for _ in range(4)]
    assert ["3 nights to come" in answer for answer in answers] == [False, False, False, True]


def test_a_title_goes_out_of_sight_with_its_maker(community):
    night = community.night(community.bo, title="Rude", weekly=True)
    sanctions.hide(community.ada.player, "A test")
    assert night.post(community.bo, "join").json()["title"] == "Game night"
    assert "Rude" not in community.bo.client.get("/").text
    community.moderate(f"end {night.id}")
    assert Night.objects.count() == 1  # Nor does it repeat.


def test_a_final_is_for_the_top_few_and_its_winner_is_the_champion(community):
    ada, bo, cy = community.ada, community.bo, community.cy
    community.enlist()
    community.play_daily(ada, bo, cy)
    assert "Manage Events" in said(community.type("2048-night", final=2))
    invitation = community.type("2048-night", MOD, final=2, heats=1, when="2027-02-01 20:00")
    assert "already has its final" in said(community.type("2048-night", MOD, final=4))
    for _ in range(12):
        community.next_day()
    assert "top 2 of January" in said(community.press(invitation, CY))
    assert not any("champion" in post for post in community.posts())
    assert (
        "Champion" not in ada.client.get(f"/servers/{GUILD}?month=2027-01").text.split("<h2>C")[0]
    )

    for user in (ADA, BO):
        community.press(invitation, user)
    community.type("2048-mod", MOD)
    play(community.attend(ada, bo, run_by=community.mod), 5, 40)
    assert community.posts()[-1].startswith("**🏆 The champion of January 2027**\n🥇 bo: 2 points")
    assert community.points() == [("Ada", 10), ("bo", 8), ("Cy", 6)]
    assert community.points(date(2027, 2, 1)) == []
    january = ada.client.get(f"/servers/{GUILD}?month=2027-01").context
    assert [night.name for night in january["nights"]] == ["January's final"]
    Night.objects.all().delete()  # As retention would.
    assert ada.client.get(f"/servers/{GUILD}").context["past"] == [(date(2027, 1, 1), [bo.player])]


def test_a_final_that_is_not_played_leaves_it_to_the_table(community):
    community.enlist()
    community.play_daily(community.cy)
    community.type("2048-night", MOD, final=2, when="2027-02-01 20:00")
    for _ in range(13):
        community.next_day()
    end_abandoned_nights()
    assert "January 2027**\n🥇 Cy: 10 points" in community.posts()[-1]


def test_no_champion_is_named_until_the_last_day_is_counted(community):
    community.enlist()
    community.play_daily(community.cy)
    community.next_day()
    community.pass_days(11)
    page = f"/servers/{GUILD}?month=2027-01"
    assert community.cy.client.get(page).context["champions"] == []
    count_ended_days()
    assert community.cy.client.get(page).context["champions"] == [community.cy.player]


def test_posts_turned_on_in_a_forums_post_arrive_there(community, discord):
    discord.forums.add(CHANNEL)
    community.play_daily(community.ada)
    community.next_day()
    assert community.posts() == []
    assert "may not post in" in said(community.type("2048-settings"))

    post = {"channel_id": "77", "channel": {"id": "77", "type": 11, "parent_id": CHANNEL}}
    asked = discord.command(
        "2048-settings", options={"posts": True}, member=holding(MANAGE_SERVER), **post
    )
    assert "<#77>" in said(community.send(asked))
    community.play_daily(community.ada)
    community.next_day()
    assert (len(community.posts()), discord.messages[0]["channel"]) == (1, "77")


def test_a_guest_cannot_join_a_servers_night(community):
    assert community.night().post(Browser(), "join", name="Di").status_code == 403
