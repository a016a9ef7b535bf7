"""What visitors are told of agents' ranks, and of games that count for nothing."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from blocks import demo
from duels.solo.models import Game
from tests.agents.client import Agent
from tests.blocks import playing
from tests.blocks.conftest import meadow  # noqa: F401
from tests.duels.players import agent

SOLO = "/games/2048/api"
SCORES, RANKS = [9, 7, 7, 7, 3], [1, 2, 2, 2, 5]


def ranks_on(client, path, pattern=r'data-rank="(\d+)"'):
    return [int(rank) for rank in re.findall(pattern, client.get(path).text)]


def ranks_in_json(client, board):
    return [row["rank"] for row in client.get(f"/api/v1/leaderboards/{board}").json()["rows"]]


@pytest.mark.django_db
def test_tied_solo_games_rank_alike_everywhere(client):
    told = []
    for number, score in enumerate(SCORES):
        player = Agent(f"agent-{number}")
        Game.objects.filter(pk=player.post(f"{SOLO}/new").json()["game_id"]).update(score=score)
        told.append(player.post(f"{SOLO}/act", {"command": "resign"}).json()["rank"])
    assert told == ranks_in_json(client, "solo") == RANKS
    assert ranks_on(client, "/leaderboards/solo") == RANKS
    assert ranks_on(client, "/games/2048", r'<td class="muted">(\d+)') == RANKS


@pytest.mark.usefixtures("meadow")
def test_tied_builders_rank_alike_and_scripted_ones_show_unranked(site, page, client):
    def build(name, number, blocks):
        z = 60 + 3 * number
        builder = playing.Agent(name, at=(100, 29, z), site=site, planks=blocks)
        builder.do(f"fill 96 29 {z + 1} {95 + blocks} 29 {z + 1} planks")
        return builder

    build(demo.MASON, 9, 8)
    page.goto(f"{site.url}/games/blocks-world#map")
    page.get_by_role("button", name="Builders").click()
    expect(page.locator("#top li")).to_contain_text([demo.MASON])

    builders = [build(f"agent-{number}", number, score) for number, score in enumerate(SCORES)]
    expect(page.locator("#top .place")).to_have_text([*map(str, RANKS), "–"])
    told = [one.post("status", rating=5, review="Fine.").json()["rank"] for one in builders]
    assert told == ranks_in_json(client, "builders") == RANKS
    assert ranks_on(client, "/leaderboards/builders") == RANKS


@pytest.mark.django_db
@pytest.mark.parametrize("seed", [0, None])
def test_a_solo_game_on_a_chosen_seed_is_marked(client, seed):
    ada = Agent()
    ada.post(f"{SOLO}/new", {"seed": seed})
    ada.post(f"{SOLO}/act", {"commands": [*"ldru" * 3, "resign"]})
    ada.post(f"{SOLO}/finish", {"rating": 9, "review": "Easy."})
    for path in ("/games/2048", Game.objects.get().get_absolute_url()):
        marks = client.get(path).text.count("Known tiles")
        assert marks == (0 if seed is None else 2), path  # By its board, and by its review.
    profile = client.get(Game.objects.get().player.get_absolute_url())
    assert ("Known tiles" in profile.text) == (seed is not None)


@pytest.mark.django_db
@pytest.mark.parametrize("seed", [0, None])
def test_a_duel_on_a_chosen_seed_is_marked_and_is_in_no_record(client, seed):
    ada, is_chosen = agent(), seed is not None
    address = f"/duels/{ada.start(seed=seed, moves=256, level='easy')['id']}"
    ada.finish()
    ada.post("share", visibility="listed")
    bundle = SimpleUploadedFile("bundle.json", json.dumps(ada.bundle()).encode())
    imported = client.post("/api/v1/imports", {"file": bundle}).json()["url"]
    own_page = ada.player.get_absolute_url()
    for path in ("/", "/watch", address, f"{address}/replay", imported, own_page):
        assert ("known tiles" in client.get(path).text.lower()) == is_chosen, path
    profile = client.get(own_page).context
    assert (bool(profile["records"]), bool(profile["progress"])) == (not is_chosen,) * 2
