import re

import httpx
from playwright.sync_api import expect

from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import opened_duel, play, stored_board
from tests.duels.players import person
from tests.leaderboards.results import add_result
from tests.standins.discord import ADA, link_in

MARKUP = "<img src=x onerror=alert(1)>"
NAMES = [MARKUP, "@everyone", "ليلى بنت عبد الله"]


def test_from_a_signed_command_to_the_right_row_on_all_three_boards(
    start_site, discord, jev, short_lived_jev, new_page
):
    site = start_site(**discord.env, **jev.env)
    assert f"{site.url}/discord/interactions" in site.log()
    discord.user = ADA | {"global_name": MARKUP}
    add_result(person("Elsewhere"), 99_996)
    onlooker, page = new_page(), new_page()
    onlooker.goto(f"{site.url}/leaderboards")

    body, headers = discord.sign(discord.command())
    answer = httpx.post(f"{site.url}/discord/interactions", content=body, headers=headers).json()
    page.goto(link_in(answer))
    expect(page.locator("#launched")).to_contain_text(re.compile("#games.*TypeSafe's AI model"))
    page.get_by_role("button", name="Play Jev").click()
    duel = opened_duel(page)
    play(page)
    expect(page.locator("#result-note")).to_contain_text("on the high scores", timeout=120_000)

    score = f"{stored_board(duel).score:,}"
    expect(onlooker.locator("tbody tr").nth(1)).to_contain_text(score)
    page.goto(f"{site.url}/leaderboards")
    for board, rank in [("World", "2"), ("Server", "1"), ("#games", "1")]:
        page.locator("#other-boards summary").click()
        page.get_by_role("link", name=re.compile(f"^{board}")).click()
        row = page.locator("tr.own")
        expect(row.locator(".rank")).to_have_text(rank)
        expect(row.locator("bdi")).to_have_text(MARKUP)
        expect(row).to_contain_text(score)
        page.wait_for_load_state()  # Until its styles have come, a row has two such links.
        expect(row.get_by_role("link", name="Replay")).to_have_attribute(
            "href", f"/duels/{duel.id}/replay"
        )
    assert accessibility_problems(page) == []


def test_awkward_names_stay_text_and_fit_a_phone_everywhere(start_site, jev, new_page):
    page = new_page(**PHONE)
    results = [add_result(person(name), 1000 - 4 * place) for place, name in enumerate(NAMES)]
    site = start_site(**jev.env)
    for name, result in zip(NAMES, results, strict=True):
        for path in (
            "/",
            "/leaderboards",
            result.player.get_absolute_url(),
            f"/duels/{result.duel_id}",
        ):
            page.goto(site.url + path)
            expect(page.locator("bdi").get_by_text(name, exact=True).first).to_be_attached()
            expect(page.locator("img[src=x]")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
