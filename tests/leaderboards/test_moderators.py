"""What a server's moderators can do, and where their powers end."""

import io
import json
import zipfile

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.accounts.models import Block
from arcade.discord.models import Channel, Exclusion, Post, Server
from arcade.flows import places
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from duels.heats import planning
from duels.heats.models import Act, Finish, Member, Night, Report
from duels.heats.scene import draw
from duels.models import Duel
from leaderboards.models import Standing
from leaderboards.seasons.models import Award
from tests.discord.flows import launch_link
from tests.duels.players import Browser, body_of, person
from tests.leaderboards.servers import CY, MOD, PAGE, said
from tests.standins.discord import ADA, BO, GUILD, MANAGE_EVENTS, MANAGE_SERVER, holding, link_in

ELSEWHERE = {"guild_id": "55", "channel_id": "56"}


@pytest.fixture
def other_server(community):
    Channel.objects.create(id="56", server=Server.objects.create(id="55"), approved=True)


@pytest.fixture
def played(community):
    """Yesterday's daily and a night, both won by Cy."""
    in_order = (community.cy, community.ada, community.bo)
    night = community.night(*in_order)
    night.begin()
    night.play_heat(40, 15, 1)
    community.posts()
    community.play_daily(*in_order)
    community.next_day()
    community.posts()
    return community


def names_on(browser, query=""):
    board = browser.client.get(f"/daily/2027-01-20{query}").context["board"]
    return [row.finish.name for row in board.rows]


@pytest.mark.parametrize("permissions", [MANAGE_SERVER, MANAGE_EVENTS, 1 << 3])
def test_the_page_opens_for_a_moderator_and_for_fifteen_minutes(community, discord, permissions):
    answer = community.send(discord.command("2048-mod", member=holding(permissions, MOD)))
    assert answer["data"]["flags"] == 64
    assert community.mod.client.get(link_in(answer), follow=True).context["server"].pk == GUILD
    community.pass_days(minutes=15)
    assert community.mod.client.get(PAGE).status_code == 403


@pytest.mark.usefixtures("other_server")
def test_a_forwarded_link_another_servers_moderator_and_a_lost_permission_are_refused(
    community, discord
):
    night = community.night(community.bo)
    assert "Manage Events" in said(community.type("2048-mod", BO))
    link = link_in(community.type("2048-mod", MOD))
    community.send(discord.command("2048-mod", member=holding(MANAGE_SERVER, CY), **ELSEWHERE))
    # Any interaction tells the site, even one in a channel that is not approved.
    community.send(discord.command("2048-top", member=holding(0, MOD), channel_id="99"))

    for browser in (community.bo, community.cy, community.mod):
        assert browser.client.get(link, follow=True).status_code == 403
        assert browser.client.post(PAGE, {"act": f"end {night.id}"}).status_code == 403
        assert night.post(browser, "end").status_code == 403
    assert "/accounts/discord/login/" in Client().get(PAGE).url
    for order in (f"end {night.id}", f"exclude {community.bo.player.pk}", "end x", "strike \x00"):
        page = community.cy.client.post("/servers/55/mod", {"act": order}, follow=True)
        assert "no such thing" in page.text
    assert (Night.objects.get().ended_at, Act.objects.count()) == (None, 0)


def test_a_moderator_runs_anyones_night_and_can_undo_each_step(community):
    night = community.night(community.bo, community.cy, when="2h", heats=2, weekly=True)
    planned_at = Night.objects.get().starts_at

    def state(order):
        community.moderate(f"{order} {night.id}")
        scene = night.post(community.bo, "join").json()
        return scene["phase"], scene["weekly"]

    assert [state(order) for order in ("start", "unstart", "stop", "repeat", "end", "reopen")] == [
        *[("countdown", True), ("lobby", True), ("lobby", False), ("lobby", True)],
        *[("over", False), ("lobby", False)],
    ]
    assert Night.objects.filter(ended_at=None).earliest("starts_at").starts_at == planned_at
    assert Night.objects.get(weekly_at__isnull=False).starts_at.day == 27

    night.begin()
    night.play_heat(40, 5)
    assert (state("end")[0], community.points()) == ("over", [("bo", 20), ("Cy", 16)])
    assert (state("reopen")[0], community.points()) == ("countdown", [])
    night.wait(20)
    night.play_heat(1, 30)
    assert community.points() == [("bo", 20), ("Cy", 20)]
    assert "no race left" in community.moderate(f"reopen {night.id}")[0]
    log = community.mod.client.get(PAGE).context["page"]
    assert [(act.by.name, act.kind) for act in log][:3] == [
        ("Mo", "reopen"),
        ("Mo", "end"),
        ("Ada", "start"),
    ]


def test_a_reopened_night_counts_against_the_limit(community, monkeypatch):
    monkeypatch.setattr(planning, "MOST_PENDING_FOR_MODERATORS", 1)
    first = community.night(by=MOD, when="1h")
    community.moderate(f"end {first.id}")
    community.night(by=MOD, when="2h")
    assert "End one first" in community.moderate(f"reopen {first.id}")[0]
    assert Night.objects.filter(ended_at=None).count() == 1


@pytest.mark.django_db(transaction=True)
def test_points_podiums_and_posts_follow_an_exclusion_and_its_undoing(played):
    cy, before = played.cy, (played.points(), played.posts())
    played.moderate(f"exclude {cy.player.pk}")
    assert played.points() == [("Ada", 30), ("bo", 24)]
    assert not any("Cy" in post for post in played.posts())
    assert [row["name"] for row in draw(Night.objects.get()).rows] == ["Ada", "bo"]
    assert names_on(played.ada, f"?server={GUILD}") == ["Ada", "bo"]
    assert names_on(played.ada) == ["Cy", "Ada", "bo"]  # The world's is not theirs to change.

    invitation = played.type("2048-night")
    for refused in (played.press(invitation, CY), played.type("2048", CY, open=True)):
        assert "excluded you" in said(refused)
    assert played.attend(run_by=played.ada).post(cy, "join").status_code == 403
    for page in (f"/servers/{GUILD}", f"/daily?server={GUILD}"):
        assert "excluded you" in cy.client.get(page).text

    played.moderate(f"include {Exclusion.objects.get().pk}")
    assert (played.points(), played.posts()) == before


@pytest.mark.django_db
@pytest.mark.usefixtures("short_lived_jev")
def test_an_exclusion_clears_the_channels_high_scores(discord):
    ada, mod = Browser(person("Ada", ADA["id"])), person("Mo")
    ada.client.get(launch_link(discord))
    ada.start("jev", level="easy", moves=256)
    ada.finish()

    def boards():
        return {
            scope.partition("/")[0]
            for scope in Standing.objects.values_list("board__scope", flat=True)
        }

    places.exclude(Server.objects.get(), ada.player, mod)
    assert boards() == {"world"}
    places.lift(Exclusion.objects.get(), mod)
    assert boards() == {"world", "server", "channel"}


def test_an_exclusion_stops_a_board_in_play(community):
    night = community.night(community.cy, community.bo)
    night.begin()
    night.enter(community.cy, 5)
    night.enter(community.bo, 1, leaves=True)
    community.moderate(f"exclude {community.cy.player.pk}")
    assert [row["name"] for row in night.wait()["players"]] == ["bo"]
    assert "removed" in community.cy.look()["verdict"]["text"]


@pytest.mark.usefixtures("other_server")
@pytest.mark.django_db(transaction=True)
def test_a_struck_daily_loses_its_place_in_that_server_alone(community, discord):
    community.enlist()
    for user in (CY, BO):
        community.send(discord.command("2048-top", user=user, **ELSEWHERE))
    community.play_daily(community.cy, community.bo)
    community.next_day()
    finish = community.cy.player.finishes.get()
    community.moderate(f"strike {finish.pk}")
    assert community.points() == [("bo", 10)]
    boards = [names_on(community.bo, query) for query in (f"?server={GUILD}", "?server=55", "")]
    assert boards == [["bo"], ["Cy", "bo"], ["Cy", "bo"]]
    assert community.cy.player.awards.get(server="55").points == 10
    assert "have disqualified your result" in community.cy.client.get("/daily/2027-01-20").text
    community.moderate(f"unrule {finish.pk}")
    assert community.points() == [("Cy", 10), ("bo", 8)]


@pytest.mark.django_db(transaction=True)
def test_a_struck_heat_changes_the_podium(played):
    finish, before = played.cy.player.finishes.get(member__isnull=False), played.posts()
    played.moderate(f"strike {finish.pk}")
    assert played.posts()[0].splitlines()[1:] == ["🥇 Ada: 2 points", "🥈 bo: 1 point"]
    assert "Disqualified" in played.mod.client.get(f"{PAGE}?player={finish.player_id}").text
    played.moderate(f"unrule {finish.pk}")
    assert played.posts() == before


def test_a_report_reaches_the_moderators_and_the_host(played, admin_client):
    daily = played.cy.player.finishes.get(member=None)
    heat = played.cy.player.finishes.exclude(member=None).get()
    outsider, path = Browser(person("Outsider")), f"/results/{daily.pk}/report"
    assert path in played.bo.client.get("/daily/2027-01-20").text
    assert f"/results/{heat.pk}/report" in played.bo.client.get(heat.replay_url).text
    assert outsider.client.get(f"/results/{heat.pk}/report").status_code == 404
    assert played.bo.client.post(path, {"reason": " "}).status_code == 400
    for browser, reason in ((played.bo, "<b>Too good</b>"), (outsider, "From outside")):
        browser.client.post(path, {"reason": reason})

    played.type("2048-mod", MOD)
    page = played.mod.client.get(PAGE).text
    assert ("&lt;b&gt;Too good" in page, "From outside" in page) == (True, False)
    played.moderate(f"allow {daily.pk}")
    assert "Too good" not in played.mod.client.get(PAGE).text
    assert "held or reported: 1" in admin_client.get("/admin/").text
    assert "From outside" in admin_client.get("/admin/heats/finish/?kind=held+or+reported").text


def test_a_block_declines_challenges_and_stops_their_pings(community, discord):
    ada, cy = community.ada, community.cy

    def challenge():
        return community.send(discord.command(user=CY, opponent=ADA))["data"]

    assert challenge()["allowed_mentions"]["users"] == [ADA["id"]]
    assert challenge()["flags"] == 64  # The same again notifies nobody.
    assert (
        community.bo.client.post("/players/me/block", {"duel": Duel.objects.get().pk}).status_code
        == 404
    )
    ada.client.post("/players/me/block", {"duel": Duel.objects.get().pk})
    assert Duel.objects.get().declined
    assert cy.send(f"/api/v1/players/{ada.player.pk}/challenge").status_code == 403
    erasure.erase(cy.player, CY["id"], by="a test")
    assert "not taking challenges" in challenge()["content"]
    assert "A deleted account" in ada.client.get("/players/me").text
    ada.client.post("/players/me/block", {"lift": Block.objects.get().pk})
    assert "challenges" in challenge()["content"]


def test_the_download_erasure_and_retention_cover_it_all(played):
    cy, finish = played.cy, played.ada.player.finishes.first()
    played.type("2048-night", CY, title="By Cy")
    cy.client.post(f"/results/{finish.pk}/report", {"reason": "Cy's words"})
    cy.client.post("/players/me/block", {"player": played.bo.player.pk})
    played.bo.client.post(f"/results/{finish.pk}/report", {"reason": "Bo's words"})
    played.moderate(f"exclude {cy.player.pk}")

    files = zipfile.ZipFile(io.BytesIO(body_of(cy.client.get("/players/me/data"))))
    own = json.loads(files.read("moderation.json"))
    assert (own["blocked"], own["excluded_from"]) == (["bo"], [GUILD])
    assert [own["reports_made"][0]["reason"], own["measures_against_you"][0]["kind"]] == [
        "Cy's words",
        "exclude",
    ]
    assert b"By Cy" in files.read("nights-made.json")

    assert ">Cy<" in played.mod.client.get(PAGE).text
    sanctions.hide(cy.player, "A test")
    assert ">Cy<" not in played.mod.client.get(PAGE).text
    sanctions.unhide(cy.player)
    erasure.erase(cy.player, CY["id"], by="a test")
    assert not Night.objects.exclude(title="").exists()
    assert (Block.objects.count(), Report.objects.count()) == (0, 1)
    assert ">Cy<" not in played.mod.client.get(PAGE).text
    assert "excluded you" in said(played.type("2048-top", CY))

    played.pass_days(366)
    days = retention.days_of(retention.current_policy())
    retention.work(RetentionRun.objects.create(started_at=timezone.now(), days=days).pk)
    assert [model.objects.count() for model in (Report, Act, Exclusion)] == [0, 0, 1]


def test_a_moderator_cannot_take_back_a_strike_on_their_own_result(community):
    community.type("2048-mod", MOD)
    community.play_daily(community.mod)
    finish = community.mod.player.finishes.get()
    places.rule(Server.objects.get(), finish, community.ada.player, False)
    for verb in ("unrule", "allow"):
        assert "Ask another" in community.moderate(f"{verb} {finish.pk}")[0]
    assert names_on(community.mod, f"?server={GUILD}") == []


def test_nobody_lets_themselves_back_in_or_overrules_the_hosts_removal(community, admin_client):
    night = community.night(community.ada, community.bo)
    ada, bo = Member.objects.order_by("pk").values_list("pk", flat=True)
    community.type("2048-mod", MOD)
    night.post(community.mod, "remove", player=ada)
    admin_client.post("/admin/heats/member/", {"action": "take_off", "_selected_action": bo})
    assert [night.post(community.ada, "admit", player=key).status_code for key in (ada, bo)] == [
        403
    ] * 2
    assert [night.post(community.mod, "admit", player=key).status_code for key in (ada, bo)] == [
        200,
        403,
    ]


def test_a_ruling_on_a_deleted_player_can_still_be_undone(played):
    finish = played.cy.player.finishes.get(member=None)
    played.moderate(f"strike {finish.pk}")
    erasure.erase(played.cy.player, CY["id"], by="a test")
    assert f'value="unrule {finish.pk}"' in played.mod.client.get(PAGE).text
    played.moderate(f"unrule {finish.pk}")
    assert names_on(played.bo, f"?server={GUILD}") == ["A deleted player", "Ada", "bo"]


def test_stored_points_can_be_rebuilt(played):
    before = played.points()
    for model in (Award, Member, Finish):
        model.objects.update(points=1)
    call_command("rebuild_points")
    assert played.points() == before


def test_a_late_joiner_is_told_why_a_servers_daily_lacks_them(community):
    community.type("2048-top", ADA)
    community.play_daily(community.bo, community.ada)
    community.next_day()
    community.type("2048-top", BO)
    page, why = f"/daily/2027-01-20?server={GUILD}", "not a member that day"
    assert why in community.bo.client.get(page).text
    assert why not in community.ada.client.get(page).text


def test_staff_cannot_delete_the_record_by_which_a_post_loses_a_name(played, admin_client):
    page = reverse("admin:communities_post_delete", args=[Post.objects.first().pk])
    assert admin_client.post(page, {"post": "yes"}).status_code == 403
