"""A hidden or banned builder is named and quoted nowhere, until that is lifted."""

import pytest

from arcade.accounts.models import HiddenPlayer
from blocks import news, storage
from blocks.models import Builder
from tests.blocks.playing import Agent

LIVE = "/games/blocks-world/live"
TRACES = ["troll", "said-so", "signed-so", "rated-so"]


def hide(player, is_withheld=True):
    if is_withheld:
        HiddenPlayer.objects.create(player=player, reason="Rude")
    else:
        HiddenPlayer.objects.filter(player=player).delete()


def ban(player, is_withheld=True):
    player.is_active = not is_withheld
    player.save(update_fields=["is_active"])


def leave_traces(agent):
    agent.do("say said-so", "sign 102 30 100 signed-so", "give ada planks", "trust ada")
    agent.post("status", rating=1, review="rated-so")


@pytest.fixture
def troll(ada):
    troll = Agent("troll", at=(104, 29, 100), planks=9)
    ada.do("trust troll")
    troll.do("place 102 29 100 planks", "place 102 29 101 planks")
    return troll


def seen_by(agent, client):
    paths = ["scene", "signs", "blocks/102/29/100", "blocks/102/30/100"]
    replies = [client.get(f"{LIVE}/{path}") for path in paths]
    replies += [agent.get("state"), agent.get("chat"), agent.get("chat?after=0")]
    replies.append(agent.post("commands", commands=["look", "players", "trust"]))
    return "".join(reply.text for reply in replies)


@pytest.mark.parametrize("withhold", [hide, ban])
def test_a_withheld_builder_is_nowhere_until_restored(ada, troll, client, withhold):
    leave_traces(troll)
    assert "troll" in client.get(f"{LIVE}/scene").text
    withhold(troll.player)
    seen = seen_by(ada, client)
    assert [trace for trace in TRACES if trace in seen] == []
    assert not Builder.objects.ranked()
    block = client.get(f"{LIVE}/blocks/102/29/100").json()
    assert (block["block"], block["natural"], block["owner"]) == ("planks", False, None)
    log = client.get(f"{LIVE}/changes?after=0&until=99").json()["changes"]
    assert [change["withheld"] for change in log] == [True, True]
    assert "no player called" in ada.fail("visit troll")
    assert "belongs to another player" in Agent("eve", at=(100, 29, 99)).fail("mine 102 29 100")

    withhold(troll.player, False)
    seen = seen_by(ada, client)
    assert all(trace in seen for trace in [*TRACES, "gave you 1 planks"])
    assert list(Builder.objects.ranked()) == [troll.builder]


def test_a_hidden_builder_plays_on_and_spectators_hear_only_of_blocks(ada, troll, monkeypatch):
    hide(troll.player)
    sent = []
    monkeypatch.setattr(news, "publish_on_commit", lambda crowd, message: sent.append(message))
    leave_traces(troll)
    assert sent[0]["cells"]
    assert [trace for trace in TRACES if trace in str(sent)] == []
    assert all(trace in troll.get("state").text for trace in TRACES[:3])

    ada.do("untrust troll")
    assert not ada.builder.trusted.exists()


def test_a_banned_builder_has_no_address(troll, client, admin_client):
    build = f"{LIVE}/builders/{troll.builder.pk}/build"
    page = f"/admin/blocks/builder/{troll.builder.pk}/change/"
    hide(troll.player)
    assert client.get(build).status_code == 200
    assert troll.builder.get_absolute_url() in admin_client.get(page).text
    ban(troll.player)
    assert client.get(build).status_code == 404
    assert "View on site" not in admin_client.get(page).text
    assert storage.island().revised_at_seq == storage.island().seq
