"""In a pseudo-language that is a third longer, any plain word is one that nobody marked."""

import re
from pathlib import Path

import pytest

from duels.heats.models import Night
from tests.duels.players import agent, person
from tests.languages.catalogues import PSEUDO, write_pseudo_language
from tests.languages.walk import Walk
from tests.standins.discord import MANAGE_EVENTS, holding

NAMES = {"Tile", "Arcade", "Jev", "Discord", "TypeSafe", "UTC"}
# Addresses, commands, hashes, a guest's random tag, and versions such as `2048-summit-v1`.
NOT_WORDS = re.compile(
    r"Blocks World|\S*/\S*|\b[0-9a-f-]{8,}\b|Güéstøø [A-F]{4}\b|\S+-v\d\S*|jev-[\d.]+|stand-in-\d+"
)
PLAIN_WORD = re.compile(r"(?<!\w)[A-Za-z]{2,}(?!\w)")
ZOE = {"id": "1234567890123456701", "username": "Zoë"}
RENE = {"id": "1234567890123456702", "username": "René"}


@pytest.fixture
def walk(start_site, discord, jev, new_page):
    def inspected_page(**options):
        page = new_page(**options)
        page.add_init_script(path=Path(__file__).with_name("inspect.js"))
        return page

    write_pseudo_language()
    env = {"DJANGO_SETTINGS_MODULE": "tests.languages.pseudo_settings", "JEV_FOR_GUESTS": "on"}
    return Walk(start_site(**discord.env, **jev.env, **env), inspected_page, locale=PSEUDO)


def faults(*walks):
    found = {}
    for name, page in (stop for walk in walks for stop in walk):
        assert page.locator("html").get_attribute("lang") == PSEUDO
        for text in page.evaluate("gather()"):
            if unmarked := set(PLAIN_WORD.findall(NOT_WORDS.sub("", text))) - NAMES:
                found.setdefault(f"Unmarked {sorted(unmarked)} in {text[:80]!r}", name)
        for text in page.evaluate("cutOffAnywhere()"):
            found.setdefault(f"Cut off: {text[:80]!r}", name)
    return [f"{name}: {fault}" for fault, name in found.items()]


def test_a_newcomers_pages(walk):
    page, friend = walk.page(), walk.page()
    agent("röbö").start()
    found = faults(
        walk.first_climb(page),
        walk.careless_duel(page, format="summit", seed=34),
        walk.stopped_by_the_guide(page),
        walk.casual_game(page),
        walk.opened_replay(page),
        walk.analysis_board(page),
        walk.challenge(page, friend),
        walk.visit(page, "/deck", "/players/me", "/players/me/delete", "/play", "/daily"),
        walk.visit(page, "/privacy", "/terms", "/nowhere", "/nights", "/agents"),
        walk.visit(page, "/games/2048", "/games/2048/rules", "/games/blocks-world/rules"),
        walk.visit(page, "/games/blocks-world?build=9,9", "/leaderboards/builders"),
    )
    assert not found, "\n".join(found)


def test_a_members_pages_and_a_night(walk, discord):
    here = {"channel": {"id": discord.command()["channel_id"], "type": 0, "name": "çà"}}
    discord.interact(walk.site, discord.command("2048-top", RENE, **here))
    moderator = holding(MANAGE_EVENTS, ZOE)
    asked = discord.command("2048-night", options={"heats": 1}, member=moderator, **here)
    discord.interact(walk.site, asked)
    zoe, rene = (walk.page(person(each["username"], each["id"])) for each in (ZOE, RENE))
    found = faults(
        walk.visit(zoe, "/"),
        walk.night(Night.objects.get(), zoe, rene),
        walk.careless_duel(zoe, daily="today"),
        walk.careless_duel(zoe, opponent="jev", moves=256),
        walk.careless_duel(rene, opponent="anyone"),
        walk.visit(zoe, "/", "/daily", "/players/me", "/watch", "/leaderboards?ladder=ranked"),
        walk.visit(rene, "/leaderboards/ratings", "/leaderboards/solo", "/players/me"),
    )
    assert not found, "\n".join(found)
