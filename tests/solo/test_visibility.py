import pytest

from arcade.accounts.models import HiddenPlayer, Player
from duels.solo import actions
from duels.solo.models import Game

pytestmark = pytest.mark.django_db

ADMIN = "/admin/solo2048/game/"


@pytest.fixture
def best():
    agent = Player.objects.create(username="troll", name="troll", kind=Player.Kind.AGENT)
    actions.start_game(agent)
    actions.act(agent, ["l", "d", "r", "u"] * 10 + ["resign"])
    return actions.review_game(agent, 1, "rated-so")


def test_a_hidden_agent_is_off_the_lobby_and_the_socket_but_keeps_its_replay(
    best, client, monkeypatch
):
    hiding, sent = HiddenPlayer.objects.create(player=best.player, reason="Rude"), []
    monkeypatch.setattr(actions, "publish_on_commit", lambda *message: sent.append(message))
    actions.start_game(best.player)
    lobby = client.get("/games/2048").text
    assert ("troll" in lobby, "rated-so" in lobby, sent) == (False, False, [])
    assert not Game.objects.best_scores()
    assert "rated-so" in client.get(best.get_absolute_url()).text

    hiding.delete()
    actions.start_game(best.player)
    assert "rated-so" in client.get("/games/2048").text
    assert (list(Game.objects.best_scores()), len(sent)) == ([best], 2)


def test_the_admin_links_only_to_a_replay_that_opens(best, admin_client):
    page = f"{ADMIN}{best.pk}/change/"
    assert f'href="{best.get_absolute_url()}"' in admin_client.get(page).text
    Player.objects.filter(username="troll").update(is_active=False)
    assert "View on site" not in admin_client.get(page).text


def test_the_admin_says_why_a_best_game_stays_and_deletes_the_rest(best, admin_client):
    actions.start_game(best.player)
    actions.act(best.player, ["resign"])
    worse = actions.review_game(best.player, 1, "worse")
    refused = admin_client.post(f"{ADMIN}{best.pk}/delete/", {"post": "yes"}, follow=True)
    assert "best game backs its place" in refused.text

    chosen = {"action": "delete_selected", "_selected_action": [best.pk, worse.pk]}
    asked = admin_client.post(ADMIN, chosen).text
    assert ("cannot be deleted: 1" in asked, "“worse”" in asked) == (True, True)
    admin_client.post(ADMIN, chosen | {"post": "yes"})
    assert list(Game.objects.all()) == [best]
