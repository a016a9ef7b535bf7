import copy
import json
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from duels.casual import saving
from duels.game.rules.records import Size
from duels.solo.models import Game
from tests.casual.games import API, Casual
from tests.discord.flows import sign_in
from tests.duels.players import Browser, agent, body_of, on_known_tiles, person

pytestmark = pytest.mark.django_db
LARGE = Size(6, 6)


@pytest.fixture
def ada():
    return Browser(person())


def test_a_game_that_is_sent_in_pieces_and_undone_is_kept_as_it_stands(ada):
    game, dice = Casual(LARGE), Random(1)
    for _ in range(12):
        game.play(dice.choice([1, 30, 400, 1300]))
        assert game.save(ada).status_code == 200
        game.undo(min(dice.choice([1, 150, 450]), game.board.round))
        assert game.save(ada, used_undo=True).status_code == 200
        assert Game.objects.get().board == game.board
    assert ada.client.get(f"{API}/{game.key}").json()["moves"] == game.moves


def test_one_device_cannot_write_over_anothers_moves(ada):
    phone = Casual().play(30)
    phone.save(ada)
    laptop = copy.deepcopy(phone)
    assert phone.play(5).save(ada).status_code == 200

    assert laptop.play(2).save(ada).json()["error"] == "out_of_date"
    assert laptop.save(ada, revision="", kept=0, moves=laptop.moves).status_code == 409
    assert Game.objects.get().record == phone.moves


@pytest.mark.once
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"moves": "u02"}, "Move 1: Sliding up moves nothing."),
        ({"moves": "l12l02"}, "Move 2: Sliding left moves nothing."),
        ({"moves": "l02"}, "Move 1: Cell 0 is not an empty cell."),
        ({"moves": "lz2"}, "Move 1: Cell 35 is not an empty cell."),
        ({"moves": "l18"}, "moves"),
        ({"moves": "l12\n"}, "moves"),
        ({"start": [2048, 2, *[0] * 14]}, "starts with two tiles"),
        ({"start": [2, 2]}, "has 16 cells"),
        ({"rows": 9}, "the sizes are 2×4"),
        ({"kept": saving.MOST_MOVES, "moves": "l12"}, "at most 250,000 moves"),
    ],
)
def test_a_record_that_is_not_legal_is_refused_with_its_cause_and_makes_no_guest(changes, cause):
    reply = Casual().save(Browser(), **changes)
    assert (reply.status_code, cause in reply.json()["message"]) == (422, True), reply.json()
    assert not Player.objects.exists()


def test_a_casual_game_is_its_players_alone_and_on_no_list(ada, admin_client):
    game = Casual().play()
    game.save(ada)
    saved, stranger = Game.objects.get(), Browser(person("Bo"))
    assert ada.client.get(f"/solo/games/{saved.pk}").status_code == 200

    for client in (stranger.client, Browser().client, admin_client):
        for path in (
            *(f"/solo/games/{saved.pk}", f"{API}/{game.key}"),
            *(f"/games/2048/replays/{saved.pk}", f"/games/2048/api/games/{saved.pk}"),
        ):
            assert client.get(path).status_code == 404, path
        assert client.get(f"{API}?key={game.key}").json()["games"] == []
        assert "Your games</h2>" not in client.get(ada.player.get_absolute_url()).text
    for path in ("/games/2048", "/leaderboards/solo", "/leaderboards?ladder=endless"):
        assert "Ada" not in stranger.client.get(path).text
    assert "Ada" not in admin_client.get("/admin/solo2048/game/").text
    assert Casual().play(30).save(agent()).status_code == 403


def test_each_size_has_a_best_and_undo_has_its_own(ada):
    plain, undone, small = Casual().play(40), Casual().play(80), Casual(Size(2, 4)).play()
    plain.save(ada, idle_seconds=60)
    undone.save(ada, used_undo=True)
    small.save(ada)

    listed = ada.client.get(API).json()
    scores = [game.board.score for game in (plain, undone, small)]
    assert {best["kind"]: best["score"] for best in listed["bests"]} == dict(
        zip(("4x4", "4x4-undo", "2x4"), scores, strict=True)
    )
    assert "4x4-undo" not in ada.client.get(API, {"key": undone.key}).text
    assert [game["key"] for game in listed["games"]] == [undone.key, plain.key]


@pytest.mark.once
def test_a_game_of_a_few_moves_is_not_kept_once_it_is_put_away(ada):
    short, long = Casual().play(3), Casual().play(saving.WORTH_KEEPING)
    for game in (short, long):
        game.save(ada)
        game.save(ada, is_put_away=True)
    assert list(Game.objects.values_list("key", "status")) == [(long.key, "abandoned")]


def test_the_oldest_games_and_retention_both_spare_a_best(ada, monkeypatch, pass_days):
    monkeypatch.setattr(saving, "MOST_GAMES", 4)
    games = [Casual().play(count) for count in (70, 30, 40, 50, 25)]
    for age, game in enumerate(games):
        game.save(ada, is_put_away=game is not games[-1], idle_seconds=100 - age)
    assert sorted(Game.objects.values_list("moves", flat=True)) == [25, 40, 50, 70]

    pass_days(200)
    retention.work(RetentionRun.objects.create(days={"solo_games": 180}).pk)
    assert sorted(Game.objects.values_list("moves", flat=True)) == [25, 70]


def test_signing_in_brings_a_guests_games_and_loses_neither_branch_of_one(ada):
    longer, parted, guest = Casual().play(25), Casual().play(30), Browser()
    for game in (longer, parted):
        game.save(ada)
        game.revision, game.kept = "", 0
    before = parted.moves
    longer.play(5).save(guest)
    parted.undo(5).play(3).save(guest)

    merge_guest(Player.objects.get(kind="guest"), ada.player)
    kept = Game.objects.casual_of(ada.player).values_list("record", flat=True)
    assert sorted(kept) == sorted([longer.moves, parted.moves, before])


def test_games_are_in_the_download_and_go_with_the_account(ada):
    game = Casual().play(30)
    game.save(ada)
    zipped = ZipFile(BytesIO(body_of(ada.client.get("/players/me/data"))))
    assert [each["record"] for each in json.loads(zipped.read("games.json"))] == [game.moves]
    erasure.erase(ada.player, ada.player.account_id, by="the account's owner")
    assert not Game.objects.exists()


@pytest.mark.once
def test_a_browser_is_told_once_of_its_accounts_erasure_and_of_no_other_loss(ada, discord):
    plays_on, begins_anew, signs_in = (Browser(ada.player) for _ in range(3))
    banned, guest, game = Browser(person("Bo")), Browser(), Casual().play(30)
    browsers = ada, plays_on, begins_anew, signs_in, banned, guest

    def answers():
        return [each.client.get(API).status_code for each in browsers]

    game.save(plays_on)
    Casual().play(30).save(guest)
    assert answers() == [200] * 6
    erasure.erase(ada.player, ada.player.account_id, by="the account's owner")
    sanctions.ban(banned.player)
    Player.objects.get(kind="guest").delete()  # As retention would.

    assert game.play(2).save(plays_on).status_code == 409
    assert Casual().play(30).save(begins_anew).status_code == 200
    assert sign_in(signs_in.client).wsgi_request.user.is_person
    assert (answers(), answers()) == ([410] * 4 + [200] * 2, [200] * 6)


def test_a_players_page_shows_how_their_casual_and_counted_games_have_gone(ada):
    for age, count in enumerate([90, 90, 25, 25, 25]):
        Casual(seed=age).play(count).save(ada, is_put_away=True, idle_seconds=60 * (age + 1))
    with on_known_tiles():  # On which this game makes 64.
        ada.start_counted()
    counted = ada.finish()["you"]
    Casual().play(21).save(ada)
    ada.start_counted()
    ada.move()

    page = ada.client.get("/players/me")
    card, tops = page.context["games"], [max(game.cells) for game in Game.objects.all()]
    assert card["best"].score == max(
        counted["score"], *Game.objects.values_list("score", flat=True)
    )
    assert card["best_tile"] == max(*tops, *counted["cells"])
    assert (card["span"], dict(card["tiles"])[64]) == (3, [100, 0, 50])
    assert len(card["page"]) == 8
    assert not page.context["duels"]
    for game in card["page"]:
        assert game.replay_url in page.text
        assert ada.client.get(game.replay_url).status_code == 200


@pytest.mark.once
def test_someone_who_has_made_4096_is_not_told_to_learn_the_corner(ada):
    Casual().play(30).save(ada)
    assert ada.client.get("/learn").context["next_step"].peak.goal == 1024

    Game.objects.update(cells=[4096, *[0] * 15])
    step = ada.client.get("/").context["next_step"]
    assert (step.lesson.before if hasattr(step, "lesson") else step.peak.goal) == 8192
    assert ada.client.get("/learn").text.count("Made in a whole game") == 3
