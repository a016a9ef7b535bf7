"""What a host and two friends do once a site is live, through Discord's stand-in and Chromium."""

import re

from playwright.sync_api import expect

from tests.conftest import PHONE
from tests.leaderboards.test_night_page import give_up
from tests.site import wait_for
from tests.standins.discord import ADA, BO, buttons_in, link_in

PASSWORD = "a long enough password"
A_FEW_MOVES = re.compile("^[1-3] (of 256 moves|moves? made)")  # The second are 0.3.0's words.


def open_admin(site, new_page):
    page = new_page(ignore_https_errors=True)
    page.goto(f"{site.url}/admin/")
    page.get_by_label("Username").fill("host")
    page.get_by_label("Password", exact=False).first.fill(PASSWORD)
    page.keyboard.press("Enter")
    return page


class InDiscord:
    def __init__(self, discord, site):
        self.discord, self.site = discord, site

    def send(self, interaction):
        answer = self.discord.interact(self.site, interaction)
        late = self.discord.late.get(interaction["token"])
        if late:  # On a busy machine.
            wait_for(lambda: len(late[-1].get("content", "")) > len("Done."))
        return {"data": late[-1]} if late else answer

    def approve(self, member, **place):
        offer = self.send(self.discord.command(member=member, **place))
        return self.send(self.discord.press(buttons_in(offer)[0], member=member, **place))

    def play_a_night(self, new_page, **place):
        """Gives the two players' pages. The first shows the podium."""
        discord, pages = self.discord, []
        night = discord.command("2048-night", options={"when": "now", "heats": 1}, **place)
        join = buttons_in(self.send(night))[0]
        for discord.user in (ADA, BO):
            pages.append(new_page(ignore_https_errors=True, **PHONE))
            pages[-1].goto(link_in(self.send(discord.press(join, discord.user, **place))))
        for page in pages:
            page.wait_for_url("**/duels/*")
            expect(page.locator("#heat-countdown")).to_be_hidden()
            for key in ("ArrowUp", "ArrowLeft", "ArrowDown"):
                page.keyboard.press(key)
            expect(page.locator("#moves-left")).to_have_text(A_FEW_MOVES)
            give_up(page)
        pages[0].locator("#result-night").click()
        expect(pages[0].locator("#podium bdi")).to_have_count(2)
        return pages
