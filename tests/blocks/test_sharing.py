"""A build's link: what it unfurls with, and whom it credits."""

from io import BytesIO

import pytest
from PIL import Image

from blocks.models import Builder
from tests.blocks.pictures import red_in, unfurled
from tests.blocks.playing import Agent, lay
from tests.blocks.test_visibility import ban, hide

PAGE = "/games/blocks-world"


def link_of(agent):
    return agent.post("status", rating=5, review="Fine.").json()["share_url"]


@pytest.fixture
def link(ada, bob):
    """To a red tower that Bob helped with. Ada has a smaller build too, and Cy one next door."""
    ada.carry(red_concrete=200, pickaxe=1)
    bob.carry(glass=9)
    ada.do("fill 94 29 94 96 38 96 red_concrete", "fill 106 29 106 108 30 108 red_concrete")
    ada.do("trust bob")
    bob.do("fill 94 39 94 96 39 96 glass")
    Agent("cy", at=(90, 29, 100), dirt=30).do("fill 88 29 94 90 31 96 dirt")
    return link_of(ada)


def test_a_link_credits_everyone_who_built_it_and_unfurls_with_its_picture(link, ada, bob, client):
    page = client.get(link)
    credits = page.context["build"]["builders"]
    assert [(one["name"], one["blocks"]) for one in credits] == [("ada", 90), ("Bob", 9)]
    tags = unfurled(page.text)
    assert (tags["title"], tags["url"]) == ("What ada and Bob built in Blocks World", link)
    card = Image.open(BytesIO(client.get(tags["image"]).content))
    assert (card.size, red_in(card).any(axis=1).mean() > 0.6) == ((1200, 630), True)

    assert link_of(bob) == link
    for address in (ada.builder.get_absolute_url(), f"{PAGE}?builder=ADA"):
        assert unfurled(client.get(address).text) == tags


@pytest.mark.parametrize("rock", [((97, 29, 85), (105, 50, 105)), ((85, 40, 85), (105, 50, 105))])
def test_a_card_shows_a_build_that_is_behind_or_under_a_mountain(link, client, rock):
    lay("stone", *rock)
    image = unfurled(client.get(link).text)["image"]
    assert red_in(Image.open(BytesIO(client.get(image).content))).any(axis=1).mean() > 0.5


def test_a_link_outlives_changes_to_its_build_but_not_the_build(link, ada, bob, client):
    ada.do("clear 95 29 94 96 38 96")
    bob.do("clear 94 39 94 96 39 96")
    assert unfurled(client.get(link).text)["title"] == "What ada built in Blocks World"
    ada.do("clear 94 29 94 94 38 96")
    gone = client.get(link)
    assert unfurled(gone.text)["title"] == "Blocks World"
    assert gone.context["linked"] == {"build": None, "column": (95, 95)}


@pytest.mark.parametrize("remove", [hide, ban, lambda player: player.delete()])
def test_a_withheld_or_erased_builder_has_no_credit_and_no_picture(link, ada, bob, client, remove):
    image, by_id = unfurled(client.get(link).text)["image"], ada.builder.get_absolute_url()
    remove(bob.player)
    assert "Bob" not in client.get(link).text
    remove(ada.player)
    for address in (link, by_id, f"{PAGE}?builder=ada"):
        assert unfurled(client.get(address).text)["title"] == "Blocks World"
    for address in (image, f"{PAGE}/picture.png?builder=ada"):
        assert client.get(address).status_code == 404
    assert client.get(f"{PAGE}/live/builds/95,95").json() == {"build": None}


def test_a_name_stays_text(link, ada, client):
    ada.player.name = '"><script>x</script>'
    ada.player.save()
    page = client.get(link).text
    assert ada.player.name not in page
    assert ada.player.name in unfurled(page)["description"]


@pytest.mark.parametrize(
    "query", ["build=999,1", "build=x", "build=", "builder=%00", "builder=9" * 9]
)
def test_a_mangled_link_opens_the_island(meadow, client, query):
    assert unfurled(client.get(f"{PAGE}?{query}").text)["title"] == "Blocks World"


def test_one_who_has_built_nothing_has_no_link(ada):
    assert (link_of(ada), Builder.objects.get().score) == (None, 0)
    assert Agent("new").get("state").json()["share_url"] is None


def test_state_gives_the_link_without_a_review(ada, client):
    ada.carry(planks=9)
    ada.do("fill 102 29 102 104 29 104 planks")
    link = ada.get("state").json()["share_url"]
    assert unfurled(client.get(link).text)["title"] == "What ada built in Blocks World"
    assert ada.get("state?brief=true").json()["share_url"] == link == link_of(ada)
    assert "share_url" not in client.get(f"{PAGE}/api/state").json()


def test_a_withheld_builders_state_has_no_link_that_shows_it(link, ada, bob, client):
    bob.do("clear 94 39 94 96 39 96")
    hide(ada.player)
    assert ada.get("state").json()["share_url"] == link_of(ada)
    assert unfurled(client.get(link_of(ada)).text)["title"] == "Blocks World"
    ban(ada.player)
    assert "share_url" not in ada.get("state").json()
