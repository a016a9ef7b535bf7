"""A night's buttons, answers and pages say what is so."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from arcade.discord.models import Server
from arcade.flows import organising
from duels.heats import invitations, nights, planning
from duels.heats.models import Night
from tests.conftest import accessibility_problems
from tests.discord.test_activity import sign_in
from tests.duels.players import person
from tests.leaderboards.servers import CY, MOD, PAGE, said
from tests.leaderboards.test_night_page import button, signed_in
from tests.standins.discord import ADA, BO, buttons_in, link_in

AGAIN, JOIN_AGAIN = "announced again with its title", "Each week takes a new Join"


def to_come():
    return list(Night.objects.filter(ended_at=None).order_by("planned_at"))


def nights_of(browser):
    return {member.night for member in browser.player.nights.all()}


@pytest.mark.parametrize("is_activity", [False, True])
def test_an_invitation_leads_to_its_own_week_and_then_onward(
    community, discord, settings, is_activity
):
    settings.DISCORD_ACTIVITY = is_activity
    first = community.type("2048-night", when="2h", weekly=True)
    [night] = to_come()
    community.moderate(f"end {night.id}")
    community.posts()
    community.moderate(f"reopen {night.id}")
    [second], (this_week, next_week) = discord.messages, to_come()

    community.press(first, CY)
    community.press(second, BO)
    assert (nights_of(community.cy), nights_of(community.bo)) == ({this_week}, {next_week})
    if is_activity:
        opens = sign_in(discord.launch(BO)).json()["opens"]
        assert Client().get(opens).url == next_week.get_absolute_url()

    community.moderate(f"end {next_week.id}")
    community.press(second, ADA)
    assert nights_of(community.ada) == {to_come()[1]}
    from_an_earlier_release = {"custom_id": f"web/n/{night.code}"}
    assert str(night.id) in link_in(community.send(discord.press(from_an_earlier_release, MOD)))


@pytest.mark.django_db
@pytest.mark.parametrize("ending", ["-x", "-9999999999", "-" + "9" * 30, "-²", "%00x"])
def test_a_spoilt_code_finds_nothing(client, ending):
    assert client.get(planning.make(person()).short_path + ending).status_code == 404


def test_join_and_leave_say_what_came_of_them(community):
    invitation = community.type("2048-night")
    joined = community.press(invitation, BO)
    assert JOIN_AGAIN not in said(invitation) + said(joined)
    assert "You have left" in said(community.press(joined, BO, 1))
    for user in (BO, CY):
        assert said(community.press(joined, user, 1)) == "You are not in this night."

    community.press(invitation, BO)
    night = community.attend(run_by=community.ada)
    night.post(community.ada, "end")
    for user in (BO, CY):
        assert said(community.press(invitation, user)) == "This night is over."
        assert said(community.press(joined, user, 1)) == "This night is over."
    assert [night.post(community.bo, verb).status_code for verb in ("join", "leave")] == [200, 200]


def test_a_weekly_night_says_that_each_week_takes_a_join(community):
    invitation = community.type("2048-night", when="2h", weekly=True)
    assert JOIN_AGAIN in said(community.press(invitation, BO))
    community.moderate(f"end {to_come()[0].id}")
    assert JOIN_AGAIN in community.posts()[-1]


def test_a_moderator_is_warned_that_a_skipped_night_comes_back(community):
    night = community.night(title="Rude", when="2h", weekly=True)
    community.type("2048-mod", MOD)
    assert AGAIN in community.mod.client.get(PAGE).text
    assert AGAIN in community.moderate(f"end {night.id}")[0]
    assert AGAIN in community.moderate(f"finish {night.id}")[0]  # From a page that is out of date.


def test_one_press_ends_a_weekly_night_for_good_and_can_be_undone(community):
    night = community.night(title="Rude", when="2h", weekly=True)
    hour = Night.objects.get().weekly_at
    assert community.moderate(f"finish {night.id}") == ["The night is ended."]
    assert (to_come(), community.posts()) == ([], [])
    for verb in ("reopen", "repeat"):
        community.moderate(f"{verb} {night.id}")
    assert [each.weekly_at for each in to_come()] == [hour]


def test_reopened_weeks_leave_one_weekly_night_and_no_week_twice(community):
    def weeks():
        return [
            ((each.planned_at - first.planned_at).days // 7, each.repeats) for each in to_come()
        ]

    community.night(when="2h", weekly=True)
    [first] = to_come()
    for verb in ("end", "reopen"):
        community.moderate(f"{verb} {first.id}")
    second = to_come()[1]
    assert "weekly already" in community.moderate(f"repeat {first.id}")[0]
    community.moderate(f"stop {second.id}")
    assert community.moderate(f"repeat {second.id}") == ["It is now weekly."]

    for order in (f"stop {second.id}", f"repeat {first.id}", f"end {first.id}"):
        community.moderate(order)
    assert weeks() == [(1, False), (2, True)]

    third = to_come()[1]
    for order in (f"finish {third.id}", f"repeat {second.id}", f"end {second.id}"):
        community.moderate(order)
    community.moderate(f"reopen {third.id}")
    assert weeks() == [(2, True)]


def test_nothing_says_that_an_excluded_makers_night_comes_back(community):
    night = community.night(when="2h", weekly=True)
    community.moderate(f"exclude {community.ada.player.pk}")
    assert AGAIN not in community.mod.client.get(PAGE).text
    assert not community.mod.client.get(night.path).json()["weekly"]
    assert (community.moderate(f"end {night.id}"), to_come()) == (["The night is ended."], [])


def test_a_night_says_that_its_server_is_suspended(community):
    page = f"/nights/{community.night().id}"
    assert "suspended" not in community.bo.client.get(page).text
    Server.objects.update(suspended=True)
    assert "host has suspended this server" in community.bo.client.get(page).text


def test_a_night_whose_results_are_out_was_still_played(site, new_page):
    night = planning.make(maker := person())
    for player in (ada := person("Al"), bo := person("Bo")):
        organising.join(night.id, player)
    organising.start(night.id, maker)
    night.heats.update(starts_at=timezone.now(), doors_close_at=None)
    Night.objects.update(ended_at=timezone.now(), finalists=2)
    night.members.filter(player=ada).update(removed=True)
    night.members.filter(player=bo).update(points=1)
    pages = [signed_in(new_page, site, player) for player in (ada, bo)]
    for page, detail in zip(pages, ("You have been removed", "table decides"), strict=True):
        page.goto(site.url + night.get_absolute_url())
        expect(page.locator("h1")).to_contain_text("wins the night")
        expect(page.locator("#night-detail")).to_contain_text(detail)

    night.members.update(points=0)  # As a recount does, while the page is open.
    expect(page.locator("h1")).to_have_text("No result of this night stands")
    assert "was played" in said(invitations.invitation(Night.objects.get()))


def test_no_public_answer_mentions_someone_who_opted_out(community, discord):
    assert f"<@{ADA['id']}> made this night" in said(community.type("2048-night"))
    community.type("2048-settings", name_me=False)
    for answer in (
        community.type("2048-night"),
        community.type("2048", open=True),
        community.send(discord.command(opponent=BO)),
    ):
        assert ("A member" in said(answer), ADA["id"] in str(answer)) == (True, False)

    challenge = community.send(discord.command(user=CY, opponent=ADA))
    assert (challenge["data"]["flags"], buttons_in(challenge)[0]["label"]) == (64, "Open the duel")
    assert "Cy" in community.ada.client.get("/").text


def test_a_weekly_night_is_skipped_and_then_ended_for_good_on_its_page(
    start_site, discord, new_page
):
    site = start_site(**discord.env)
    discord.interact(site, discord.command("2048-night", options={"weekly": True, "when": "2h"}))
    [night] = to_come()
    page = signed_in(new_page, site, night.maker)
    page.goto(site.url + night.get_absolute_url())
    button(page, "Skip this week").click()
    expect(page.locator("#night-confirm")).to_contain_text(AGAIN)
    button(page, "End it").click()
    expect(page.get_by_text(AGAIN).filter(visible=True)).to_have_id("comes-back")
    expect(page.get_by_text(JOIN_AGAIN)).to_be_visible()
    assert accessibility_problems(page) == []

    page.get_by_role("link", name="Go to the next night").click()
    page.wait_for_url(site.url + to_come()[0].get_absolute_url())
    button(page, "End for good").click()
    button(page, "End it").click()
    expect(page.locator("h1")).to_have_text("This night was not played")
    expect(page.locator("#comes-back, #next-week").filter(visible=True)).to_have_count(0)
    assert to_come() == []


def test_the_podium_has_all_who_tie_and_its_maker_lets_someone_back_in(site, new_page):
    night = planning.make(maker := person())
    organising.end(night.id, maker)
    for name, points in {"Al": 5, "Bo": 4, "Cy": 2, "Di": 2, "Ed": 1}.items():
        night.members.create(player=person(name), points=points)
    night.members.create(player=person("Flo"), removed=True)
    night.members.create(player=person("Gus"), removed=True, removed_by_staff=True)
    page, screen = signed_in(new_page, site, maker), new_page()
    for each, path in ((page, ""), (screen, "/screen")):
        each.goto(site.url + night.get_absolute_url() + path)
        steps = ["Al5 points1", "Bo4 points2", "CyDi2 points3"]
        expect(each.locator("#podium li")).to_have_text(steps)

    expect(page.locator("#maker")).to_be_hidden()
    button(page, "Let back in").click()
    expect(page.locator("#night-players")).to_contain_text("Flo")
    expect(page.locator("#removed")).to_be_hidden()


def test_any_number_of_boards_fills_the_shared_screen(site, new_page):
    night = planning.make(maker := person(), planning.Plan(title="W" * 60))
    players = [person(f"{'W' * 20} {number}") for number in range(15)]
    for player in players:
        organising.join(night.id, player)
    organising.start(night.id, maker)
    night.heats.update(
        starts_at=timezone.now(), doors_close_at=timezone.now() + timedelta(minutes=5)
    )
    screen = new_page()
    screen.goto(f"{site.url}{night.get_absolute_url()}/screen")
    boards = screen.locator("#night-boards .board")
    for count, player in enumerate(players[:12], start=1):
        nights.play(night.id, player)
        screen.reload()
        expect(boards).to_have_count(count)
        for width, height in ((1920, 1080), (1280, 720), (1024, 768)):
            screen.set_viewport_size({"width": width, "height": height})
            covered = count * boards.first.bounding_box()["width"] ** 2 / (width * height)
            assert covered > 0.22, (count, width)
            assert screen.evaluate("document.documentElement.scrollHeight") == height
