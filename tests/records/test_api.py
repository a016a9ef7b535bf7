import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.test import Client

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from duels.casual import history
from duels.game.rules import verse
from duels.game.rules.records import Size
from duels.records import importing
from duels.solo import actions
from duels.solo.models import Game
from tests.casual.games import Casual
from tests.duels.players import Browser, agent, body_of, person, run_machine
from tests.records.files import API, file_of, record_of, upload
from tests.records.test_verse import OPENING
from tests.review.games import jev_duel

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return Browser(person())


def downloaded(client, id, **query):
    reply = client.get(f"{API}/{id}/verse", query)
    assert reply.status_code == 200
    return verse.read(reply.content)


def test_a_program_with_no_cookies_opens_a_long_game_and_gets_it_back():
    game = Casual(Size(6, 6)).play(importing.QUICK_BYTES // 3)
    reply = upload(Client(enforce_csrf_checks=True), file_of(game))
    link = str(Game.objects.get(player__kind="guest").link)
    assert reply.status_code == 201
    assert reply.json() == {
        **{"id": link, "rows": 6, "columns": 6, "moves": game.board.round},
        **{"score": game.board.score, "top_tile": max(game.board.cells), "url": f"/records/{link}"},
    }
    back = Client().get(f"{API}/{link}/verse")
    assert back.content == file_of(game)
    assert f'"tile-arcade_6x6_{game.board.score}.vrs"' in back["Content-Disposition"]
    cut = upload(Client(), file_of(game)[:-1]).json()
    assert (cut["cause"], cut["move"]) == ("cut_short", game.board.round)
    assert Player.objects.count() == 1


def test_another_sites_page_cannot_open_a_file_for_a_player(ada):
    ada.client.handler.enforce_csrf_checks = True
    for headers in ({"Origin": "https://other.example"}, {"Sec-Fetch-Site": "cross-site"}):
        assert upload(ada.client, OPENING.encode(), headers=headers).status_code == 403


def test_a_file_is_one_game_in_any_encoding_and_keeps_its_times(ada):
    [id] = {upload(ada.client, OPENING.encode(e)).json()["id"] for e in ("l1", "utf_8", "utf_16")}
    assert Client().get(f"{API}/{id}/verse").content == OPENING.encode("latin_1")
    assert upload(Client(), OPENING.encode()).json()["id"] != id


def test_a_file_that_is_too_large_or_of_the_other_kind_is_told_so(client):
    assert upload(client, b"4x4-1_" + b"0" * verse.LARGEST_BYTES).status_code == 413
    assert "/api/v1/imports" in upload(client, json.dumps(jev_duel(1)).encode()).json()["message"]
    misdirected = client.post("/api/v1/imports", {"file": BytesIO(OPENING.encode("utf_16"))})
    assert API in misdirected.json()["message"]
    assert not Player.objects.exists()


def test_an_import_is_listed_but_counts_for_nothing(ada):
    url = upload(ada.client, file_of(Casual().play(90))).json()["url"]
    page = ada.client.get("/players/me")
    assert url in page.text
    assert ">Imported<" in page.text
    assert page.context["games"]["best"] is None

    (own := Casual().play(25)).save(ada, is_put_away=True)
    card = ada.client.get("/players/me").context["games"]
    assert (card["best"].score, card["chart"], len(card["page"])) == (own.board.score, None, 2)
    assert history.best_tile_of(ada.player) == max(own.board.cells)
    offered = ada.client.get("/api/v1/casual").json()
    assert (offered["games"], offered["bests"][0]["score"]) == ([], own.board.score)
    assert "Carry on" not in ada.client.get(url).text


def test_an_agents_import_is_not_its_solo_game():
    bot = agent()
    game, _ = actions.start_game(bot.player)
    opened = upload(bot.client, OPENING.encode()).json()
    assert actions.current_game(bot.player) == Game.objects.public().get() == game
    assert bot.client.post(f"{API}/{opened['id']}/remove").status_code == 200
    assert Game.objects.get() == game


def test_a_link_names_nobody_and_only_its_owner_deletes_the_game(ada, client):
    opened, bo = upload(ada.client, OPENING.encode()).json(), Browser(person("Bo"))
    remove, number = f"{opened['url']}/remove", Game.objects.get().pk
    page = client.get(opened["url"]).text
    assert f"{API}/{opened['id']}/verse" in page
    assert not [secret for secret in ("Ada", remove) if secret in page]
    for other in (client, bo.client):
        assert other.post(remove).status_code == 404
        assert other.get(f"{API}/{number}/verse").status_code == 404

    sanctions.ban(ada.player)
    assert client.get(opened["url"]).status_code == 404
    assert client.get(f"{API}/{opened['id']}/verse").status_code == 404
    sanctions.ban(ada.player, lifted=True)
    assert remove in ada.client.get(opened["url"]).text
    assert ada.client.post(remove, follow=True).status_code == 200
    assert not Game.objects.exists()


def test_the_cap_and_retention_take_imports_and_spare_a_lower_best(ada, monkeypatch, pass_days):
    monkeypatch.setattr(importing, "MOST_KEPT", 2)
    Casual().play(20).save(ada, is_put_away=True)
    for moves in (50, 60, 50, 70):
        pass_days(1)
        upload(ada.client, file_of(Casual().play(moves)))
    assert sorted(Game.objects.values_list("moves", flat=True)) == [20, 50, 70]
    pass_days(200)
    retention.work(RetentionRun.objects.create(days={"solo_games": 180}).pk)
    assert Game.objects.get().moves == 20


def test_imports_follow_a_sign_in_are_in_the_download_and_go_with_the_account(ada):
    links = [upload(each.client, OPENING.encode()).json()["id"] for each in (ada, Browser())]
    merge_guest(Player.objects.get(kind="guest"), ada.player)
    zipped = ZipFile(BytesIO(body_of(ada.client.get("/players/me/data"))))
    kept = [(game["link"], game["verse_file"]) for game in json.loads(zipped.read("games.json"))]
    assert kept == [(link, OPENING) for link in links]
    erasure.erase(ada.player, ada.player.account_id, by="the account's owner")
    assert not Game.objects.exists()


def test_a_casual_game_downloads_for_its_player_and_an_agents_for_anyone(ada, client):
    (casual := Casual(Size(3, 4)).play(30)).save(ada)
    for id in (casual.key, Game.objects.get().pk):
        assert downloaded(ada.client, id).record == record_of(casual)
        assert client.get(f"{API}/{id}/verse").status_code == 404
    actions.start_game(bot := agent().player)
    game, _ = actions.act(bot, ["left", "down", "right"])
    assert downloaded(client, game.pk).end == game.board
    assert f"{API}/{game.pk}/verse" in client.get(game.get_absolute_url()).text
    for nothing in ("9" * 30, "²", "no", f"{game.pk}/verse?seat=1&"):
        assert client.get(f"{API}/{nothing}/verse").status_code == 404


def test_a_duels_boards_download_only_as_far_as_their_viewer_sees(ada, client):
    id = ada.start(level="easy", moves=256)["id"]
    ada.post("share", visibility="private")
    run_machine(id)
    ada.move(5)
    assert downloaded(ada.client, id, seat=1).end.round <= 5
    ada.post("resign")
    for seat, side in enumerate(("you", "opponent")):
        end, shown = downloaded(ada.client, id, seat=seat).end, ada.look()[side]
        assert (list(end.cells), end.score, end.round) == (shown["cells"], shown["score"], 5)
        assert f"{API}/{id}/verse?seat={seat}" in ada.client.get(f"/duels/{id}/replay").text
    assert client.get(f"{API}/{id}/verse").status_code == 404


def test_a_counted_game_and_a_bundle_download_but_a_summit_does_not(ada, client):
    counted = ada.start_counted()["id"]
    cells = ada.move(3)["you"]["cells"]
    assert list(downloaded(ada.client, counted).end.cells) == cells
    assert ada.client.get(f"{API}/{counted}/verse?seat=1").status_code == 404

    file = BytesIO(json.dumps(jev_duel(4)).encode())
    bundle = client.post("/api/v1/imports", {"file": file}).json()
    assert downloaded(client, bundle["id"], seat=1).end.round == 4
    assert f"{API}/{bundle['id']}/verse" in client.get(bundle["url"]).text

    summit = ada.start(format="summit")["id"]
    refused = ada.client.get(f"{API}/{summit}/verse")
    page = ada.client.get(f"/duels/{summit}/replay").text
    assert refused.status_code == 409
    assert refused.json()["message"] in page
    assert API not in page
