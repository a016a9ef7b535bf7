"""Two weeks of one server in real browsers, with the worker and beat doing all that is timed.

The site's clock runs, and is put forward between events.
"""

import os
import re
import time
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from duels.game.minds import engine
from duels.game.rules import spawns
from duels.game.rules.board import play
from duels.heats.models import Finish, Night
from duels.models import Duel
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import opened_duel
from tests.duels.remote import Remote
from tests.leaderboards.servers import CY, MOD, plain, said
from tests.leaderboards.test_night_page import button, climb, give_up
from tests.site import wait_for
from tests.standins.discord import ADA, BO, MANAGE_EVENTS, buttons_in, holding, link_in

TROLL = {"id": "666", "username": "Troll"}


class Fortnight:
    def __init__(self, start_site, discord, new_page, clock):
        self.discord, self.new_page, self.clock, self.pages = discord, new_page, clock, {}
        clock.touch()
        self.go_to(3, 22, 12)
        shifted = {"DJANGO_SETTINGS_MODULE": "tests.stopped_clock.settings", "CLOCK_RUNS": "on"}
        self.site = start_site(**discord.env, **shifted)

    def go_to(self, *moment):
        ahead = datetime(2027, *moment, tzinfo=UTC).timestamp() - time.time()
        os.utime(self.clock, (ahead, ahead))

    def send(self, interaction):
        answer = self.discord.interact(self.site, interaction)
        if answer["type"] == 5:  # On a busy machine.
            late = self.discord.late[interaction["token"]]
            wait_for(lambda: late[-1].get("components") or len(late[-1].get("content", "")) > 5)
            return {"data": late[-1]}
        return answer

    def as_moderator(self, name, **options):
        member = holding(MANAGE_EVENTS, MOD)
        return self.send(self.discord.command(name, options=options, member=member))

    def press(self, message, user):
        return self.send(self.discord.press(buttons_in(message)[0], user))

    def open(self, answer, user):
        if user["id"] not in self.pages:
            self.pages[user["id"]] = self.new_page(**PHONE)
        self.discord.user, page = user, self.pages[user["id"]]
        page.goto(link_in(answer))
        return page

    def post(self, words):
        def found():
            return [each for each in self.discord.messages if words in plain(each["content"])]

        return wait_for(found, what=f"a post with {words!r}")[-1]

    def play_night(self, message, *best_first):
        answers = [self.press(message, user) for user in best_first]
        pages = [self.open(answer, user) for answer, user in zip(answers, best_first, strict=True)]
        for page in pages:
            opened_duel(page)
            expect(page.locator("#heat-countdown")).to_be_hidden()
        # Each plays on from the same first moves until it has outscored the last.
        beaten = -1
        for page in reversed(pages):
            while True:
                climb(page, 1)
                if (
                    score := int(page.locator("#you-score").inner_text().replace(",", ""))
                ) > beaten:
                    break
            beaten = score
            give_up(page)
        pages[0].locator("#result-night").click()
        expect(pages[0].locator("#podium li")).to_have_count(len(pages))
        for page in pages:
            page.goto("about:blank")

    def daily_by_api(self, user):
        cookies = self.pages[user["id"]].context.cookies()
        [session] = (each["value"] for each in cookies if each["name"] == "sessionid")
        remote = Remote(self.site, {"sessionid": session})
        remote.start(daily="today")
        return remote


def engines_line(duel):
    board, line = duel.match.seats[0].board, []
    while duel.format.status_of(board) == "playing":
        line.append(engine.choose(board, "expert", duel.rules))
        board, _ = play(board, line[-1], spawns.after_move(duel.seed, board.round))
    return line


@pytest.mark.full
@pytest.mark.timeout(600)
def test_a_server_runs_its_own_two_weeks(start_site, discord, new_page, settings):
    weeks = Fortnight(start_site, discord, new_page, settings.ARCADE_DATA_DIR / "clock")
    weeks.send(discord.as_manager(posts=True))
    invitation = weeks.as_moderator(
        "2048-night", when="Friday 20:00 CET", weekly=True, title="Friday Tiles", heats=1
    )
    for user in (ADA, BO, TROLL):
        assert "You will get a reminder" in said(weeks.press(invitation, user))

    weeks.go_to(3, 26, 18, 50)
    reminder = weeks.post("**Friday Tiles** starts")
    assert reminder["allowed_mentions"]["users"] == [ADA["id"], BO["id"], TROLL["id"]]
    weeks.go_to(3, 26, 18, 59, 58)
    weeks.play_night(reminder, TROLL, ADA, BO)
    podium = weeks.post("🥇 Troll: 3 points")
    next_week = weeks.post("and every week")

    page = weeks.open(weeks.as_moderator("2048-mod"), MOD)
    assert accessibility_problems(page) == []
    page.get_by_role("link", name="Troll").click()
    button(page, "Exclude them").click()
    expect(page.get_by_role("status")).to_contain_text("They are excluded")
    wait_for(lambda: "Troll" not in podium["content"], what="the podium's edit")
    assert "excluded you" in said(weeks.press(invitation, TROLL))

    # On the month's last day Cy sends Bo's moves again, in one request.
    weeks.go_to(3, 31, 12)
    cy = weeks.open(weeks.press(podium, CY), CY)
    original = weeks.daily_by_api(BO)
    line = engines_line(Duel.objects.get(pk=original.duel["id"]))
    for start in range(0, len(line), 16):
        original.post("moves", round=start, directions=line[start : start + 16])
        time.sleep(0.45)
    weeks.daily_by_api(CY).post("moves", round=0, directions=line)
    wait_for(lambda: Finish.objects.filter(member=None).count() == 2, what="both results")
    cy.goto(f"{weeks.site.url}/daily")
    expect(cy.locator("#verdict")).to_contain_text("It is held")
    expect(cy.locator("#board tbody tr")).to_have_text([re.compile("bo")])
    page = weeks.open(weeks.as_moderator("2048-mod"), MOD)
    expect(page.locator("#doubted")).to_contain_text("Cy")
    button(page, "Disqualify").click()
    expect(page.locator("#log li").first).to_contain_text("Mo disqualified the result of Cy")
    final = weeks.as_moderator("2048-night", when="Saturday 8pm Berlin", final=2, heats=1)

    weeks.go_to(4, 1, 0, 1)
    assert "Cy" not in weeks.post("🥇 bo: ")["content"]
    assert "top 2 of March" in said(weeks.press(final, CY))

    # The clocks have gone forward, and the night is still at 20:00 in Berlin.
    starts = Night.objects.filter(title="Friday Tiles").order_by("planned_at")
    assert [f"{night.planned_at:%d %H:%M}" for night in starts] == ["26 19:00", "02 18:00"]
    weeks.go_to(4, 2, 17, 59, 58)
    weeks.play_night(next_week, CY, ADA)
    assert not [each for each in discord.messages if "The champion of" in each["content"]]

    weeks.go_to(4, 3, 17, 59, 58)
    weeks.play_night(final, ADA, BO)
    champion = weeks.post("The champion of March 2027")
    assert plain(champion["content"]).splitlines()[1] == "🥇 Ada: 2 points"
    page = weeks.open(weeks.press(champion, BO), BO)
    expect(page.locator("main .notice")).to_have_text("🏆 Champion, by the final: Ada")
    expect(page.locator("#board tbody tr")).to_have_text(
        [re.compile("bo.*26", re.S), re.compile("Ada.*20", re.S)]
    )
