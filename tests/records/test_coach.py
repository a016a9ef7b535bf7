"""The coach on game records: casual games, imports and agents' solo games."""

import pytest

from arcade.accounts.models import Player
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure
from duels.game.rules.records import Size
from duels.review import coaching, imports
from duels.review.models import Card, Climb, Study
from duels.solo import actions
from duels.solo.models import Game
from tests.casual.games import Casual
from tests.duels.players import Browser, agent, person
from tests.records.files import API, file_of, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return Browser(person())


def coached(client, id):
    client.get(f"{API}/{id}/coach")
    coaching.coach_waiting()
    told = client.get(f"{API}/{id}/coach").json()
    assert told["ready"]
    return told


def test_a_casual_game_goes_to_the_deck_and_the_trend_the_first_time_that_it_ends(ada, client):
    (game := Casual().play(40)).save(ada)
    assert not Study.objects.exists()
    assert len(coached(ada.client, game.key)["odds"]["curves"][0]) == 41
    assert not Climb.objects.exists()

    game.play().save(ada)
    coaching.coach_waiting()
    told = ada.client.get(f"{API}/{game.key}/coach").json()
    [review], [curve] = told["seats"], told["odds"]["curves"]
    assert (len(curve), curve[-1]) == (game.board.round + 1, 0)
    assert review["mistakes"][0]["reason"].endswith(".")
    assert Climb.objects.get(is_ordinary=True).accuracy == review["accuracy"]
    cards = [card.mistake["round"] for card in ada.player.cards.order_by("pk")]
    assert cards == [mistake["round"] for mistake in review["mistakes"][:3]]
    assert "games that began with two tiles" in ada.client.get("/players/me", follow=True).text
    assert client.get(f"{API}/{game.key}/coach").status_code == 404
    pages = [each.get("/solo/review", {"game": game.key}) for each in (ada.client, client)]
    assert [page.status_code for page in pages] == [200, 404]

    game.undo(20).play().save(ada, used_undo=True)
    assert len(coached(ada.client, game.key)["odds"]["curves"][0]) == game.board.round + 1
    assert (Card.objects.count(), Climb.objects.count()) == (len(cards), 1)


def test_an_import_is_reviewed_for_whoever_has_its_link_and_goes_with_its_owner(ada, client):
    id = upload(Browser().client, file_of(Casual().play())).json()["id"]
    merge_guest(Player.objects.get(kind="guest"), ada.player)
    assert coached(client, id)["seats"][0]["mistakes"]
    assert Climb.objects.get().player == ada.player

    study = Study.objects.get()
    assert client.get(f"/replays/{study.pk}").status_code == 404
    Study.objects.update(created_at=study.created_at - 2 * imports.LIFETIME)
    imports.forget_old_imports()
    assert Study.objects.exists()
    ada.client.post(f"{API}/{id}/remove")
    assert [model.objects.count() for model in (Study, Card, Climb)] == [0, 0, 0]

    coached(client, upload(ada.client, file_of(Casual().play())).json()["id"])
    erasure.erase(ada.player, ada.player.account_id, by="the account's owner")
    assert not Study.objects.exists()


def test_of_another_size_the_coach_claims_nothing(ada):
    opened = upload(ada.client, file_of(Casual(Size(3, 3)).play())).json()
    told = coached(ada.client, opened["id"])
    assert (told["seats"], told["odds"], Study.objects.count()) == ([None], None, 0)
    assert "only the 4×4 board" in ada.client.get(opened["url"]).text


def test_an_agents_game_is_reviewed_once_it_is_over(client):
    actions.start_game(bot := agent().player)
    game, _ = actions.act(bot, ["left", "down", "right", "down"])
    assert client.get(f"{API}/{game.pk}/coach").status_code == 409
    actions.start_game(bot)
    curve = coached(client, game.pk)["odds"]["curves"][0]
    assert len(curve) == Game.objects.get(pk=game.pk).moves + 1
    assert Study.objects.get().is_dealt is False


def test_a_classic_duel_that_an_earlier_release_reviewed_is_reviewed_again(ada):
    id = ada.start(level="easy")["id"]
    ada.finish()
    first = coached(ada.client, id)
    kept = Card.objects.count(), Climb.objects.count()
    assert kept[1] == 1
    Study.objects.update(opinion={"coach": [{"version": "coach-v3"}, None], "jev_agreement": None})
    assert not ada.client.get(f"{API}/{id}/coach").json()["ready"]
    assert coached(ada.client, id) == first
    assert (Card.objects.count(), Climb.objects.count()) == kept
