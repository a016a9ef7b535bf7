"""A Summit's review, and what outlives it: the deck, the trend, and staff's view of aided play."""

import csv
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.operations import erasure
from duels.game.record import manifest
from duels.game.rules import formats
from duels.game.study import bench, coach
from duels.heats import daily, drawing
from duels.models import Duel, Heat
from duels.names import with_reasons_in_words
from duels.review import climbs, deck, tasks
from duels.review.models import Card, Climb, Study
from duels.tasks import pack_verified
from tests.discord.flows import sign_in
from tests.duels.players import Browser, agent, join_server, person
from tests.leaderboards.evening import Evening
from tests.leaderboards.rated import record
from tests.review.test_duels import get, resigned, unzipped
from tests.standins.discord import ADA

pytestmark = pytest.mark.django_db

SUMMIT = formats.FORMATS[formats.SUMMIT]
STAFF_PAGE = "/admin/review/likemaster/"


@pytest.fixture(autouse=True)
def known_seed(monkeypatch):
    monkeypatch.setattr("duels.seeds.new_seed", lambda: bytes(32))


def play(browser, level=None):
    """A Summit that is climbed as that level would, or else ends in an early fall."""
    browser.start(format="summit", level="expert")
    if level:
        browser.climb(level=level)
    browser.finish()
    tasks.coach_waiting()
    return browser


def attempt(browser, card, direction):
    path = f"/api/v1/deck/{card.pk}/tries"
    return browser.client.post(path, {"direction": direction}, "application/json")


def test_a_fall_shows_in_the_odds_the_lab_the_export_and_the_preview():
    ada = play(Browser(person("Ada")))
    opinion, summary = get(ada, "coach").json(), get(ada, "replay").json()["summary"]
    own, engines = opinion["odds"]["curves"]
    assert [len(own) - 1, len(engines) - 1] == [seat["moves"] for seat in summary["seats"]]
    assert own[0] == engines[0] > 0.8
    assert (own[-1], engines[-1], opinion["odds"]["assumes"]) == (0, 1, "expert")
    assert [seat["status"] for seat in summary["seats"]] == ["blocked", "summit"]
    made = {one["tile"]: one["moves"] for one in summary["seats"][1]["milestones"]}
    assert made[256] < made[512] < made[8192] == len(engines) - 1

    worst = opinion["seats"][0]["mistakes"][0]
    assert own[worst["round"]] in [after["chance"] for after in worst["directions"].values()]
    lab = get(ada, f"lab?seat=0&round={worst['round']}").json()
    assert {one["direction"]: one["summit_chance"] for one in lab["candidates"]} == {
        way: after["chance"] for way, after in worst["directions"].items()
    }
    rows = csv.DictReader(unzipped(get(ada, "export"))["moves.csv"].decode().splitlines())
    assert [float(row["summit_chance"]) for row in rows] == own[1:] + engines[1:]

    ada.post("share", visibility="link")
    page = f"/duels/{ada.duel['id']}"
    assert (
        f"The engine won with 8192 in {made[8192]} moves" in ada.client.get(f"{page}/replay").text
    )
    assert ada.client.get(f"{page}/picture.png").status_code == 200


def test_the_deck_and_the_trend_outlive_the_duel_and_go_with_the_account(discord):
    guest = play(Browser())
    mistakes = get(guest, "coach").json()["seats"][0]["mistakes"][: deck.MOST_FROM_A_GAME]
    Duel.objects.all().delete()
    sign_in(guest.client)
    ada = Player.objects.get(discord_id=ADA["id"])
    assert [card["mistake"] for card in with_reasons_in_words(deck.cards_of(ada))] == mistakes != []
    assert "Your trend" in guest.client.get("/players/me").text
    assert "Your trend" not in Browser().client.get(ada.get_absolute_url()).text

    files = unzipped(guest.client.get("/players/me/data"))
    for mistake in mistakes:
        del mistake["pattern"]  # Only a page has a use for it.
    assert [card["mistake"] for card in json.loads(files["deck.json"])] == mistakes
    assert [one["reached_summit"] for one in json.loads(files["climbs.json"])] == [False]
    erasure.erase(ada, ADA["id"], by="a test")
    assert (Card.objects.count(), Climb.objects.count()) == (0, 0)


def test_a_duel_is_dealt_once_however_often_it_is_coached_and_never_to_an_agent():
    ada = Browser(person())
    ada.start(format="summit")
    ada.finish()
    tasks.coach_waiting()
    dealt = Card.objects.count()
    Study.objects.update(coach_due_at=timezone.now())
    tasks.coach_waiting()
    play(agent())
    assert (Card.objects.count(), Climb.objects.count()) == (dealt, 1)
    assert dealt == deck.MOST_FROM_A_GAME


@pytest.mark.parametrize("format_", ["summit", "classic"])
def test_a_duel_that_is_given_up_before_any_move_is_reviewed(format_):
    ada = resigned(Browser(person()), 0, format=format_)
    tasks.coach_waiting()
    assert get(ada, "coach").json()["seats"][0]["accuracy"] is None
    assert not Climb.objects.exists()


def test_a_mended_card_rests_longer_each_time_and_a_miss_brings_it_back():
    ada = play(Browser(person()))
    card = Card.objects.first()
    played, better = card.mistake["played"], card.mistake["better"]

    def rest():
        card.refresh_from_db()
        return round((card.due_at - timezone.now()) / timedelta(days=1))

    assert attempt(ada, card, better).json() == {"mended": True}
    attempt(ada, card, better)  # Practice, before it is due.
    assert rest() == 1
    Card.objects.update(due_at=F("due_at") - timedelta(days=1))
    attempt(ada, card, better)
    assert rest() == 3
    assert attempt(ada, card, played).json() == {"mended": False}
    assert (rest(), card.streak) == (0, 0)

    for stranger in (Browser(), Browser(person("Bo"))):
        assert attempt(stranger, card, better).status_code == 404
        assert "Next position" not in stranger.client.get("/deck").text
    del card.mistake["directions"][played]
    card.save()
    assert attempt(ada, card, played).status_code == 422


def test_what_is_kept_is_bounded_and_the_best_learnt_goes_first(monkeypatch):
    monkeypatch.setattr(deck, "MOST_CARDS", 4)
    monkeypatch.setattr(climbs, "MOST_KEPT", 1)
    ada = play(Browser(person()))
    unlearnt, *learnt = Card.objects.order_by("pk")
    for card in learnt:
        attempt(ada, card, card.mistake["better"])
    first = Climb.objects.get()
    play(ada)
    assert list(Card.objects.values_list("streak", flat=True)) == [0] * 4
    assert unlearnt in Card.objects.all()
    assert Climb.objects.get() != first


def test_staff_see_who_plays_like_master_and_not_who_is_merely_strong(admin_client, monkeypatch):
    monkeypatch.setattr(climbs, "FEWEST_CLOSE_CALLS", 20)
    play(Browser(person("<b>Aided")), "master")
    honest = person("Honest")
    turns = bench.turns(bench.VISITORS["classic-master"], bytes(32), SUMMIT)
    review = coach.consider(*bench.positions(list(turns)), SUMMIT).review
    climbs.add(honest, review, {"status": "summit", "move_ms": {"p50": 900}}, timezone.now())
    assert review["close_calls"] > 20

    page = admin_client.get(f"{STAFF_PAGE}?o=4").text
    assert "&lt;b&gt;Aided" in page
    assert "Honest" not in page
    assert "proof of nothing" in page
    assert Browser(honest).client.get(STAFF_PAGE).status_code == 302

    between = {"close_calls": 100, "agreed": climbs.IMPLAUSIBLE_IF_FAST}
    honest.climbs.update(**between)
    assert "Honest" not in admin_client.get(STAFF_PAGE).text
    honest.climbs.update(median_move_ms=50)
    assert "Honest" in admin_client.get(STAFF_PAGE).text
    honest.climbs.update(ended_at=timezone.now() - climbs.RECENT)
    assert "Honest" not in admin_client.get(STAFF_PAGE).text


def test_a_heat_has_one_board_before_and_after_packing_and_as_an_import(pass_days, client):
    ada = Browser(person("Ada"))
    ada.start(daily="today", format="summit")
    moves = ada.finish()["you"]["round"]
    pass_days(1)
    tasks.coach_waiting()
    replay = get(ada, "replay").json()
    pack_verified()
    assert get(ada, "replay").json() == replay
    assert [len(made) for made in replay["timeline"]["moves"]] == [moves]
    assert [get(ada, f"lab?round=0{s}").status_code for s in ("", "&seat=1")] == [200, 404]
    assert unzipped(get(ada, "export"))["moves.jsonl"].count(b"\n") == moves

    file = SimpleUploadedFile("duel.json", json.dumps(ada.bundle()).encode())
    page = client.get(client.post("/api/v1/imports", {"file": file}).json()["url"]).text
    assert f"Player 1 made {ada.duel['you']['score']:,} points in {moves} moves." in page


def test_a_recording_is_named_as_one_and_teaches_its_owner_nothing_twice():
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    record(ada, "easy")
    tasks.coach_waiting()
    assert bo.start("anyone")["pairing"] == "earlier"
    recorded_at = bo.finish()["opponent"]["recorded_at"]
    tasks.coach_waiting()
    for each in (ada, bo):
        assert (each.player.cards.count(), each.player.climbs.count()) == (3, 1)

    join_server("1", ada.player, bo.player)
    page = bo.client.get(f"/duels/{bo.duel['id']}/replay").text
    assert "is a recording of a game played on" in page
    assert f'<a href="{ada.player.get_absolute_url()}">Ada</a>' in page
    seat = json.loads(unzipped(get(bo, "export"))["summary.json"])["seats"][1]
    assert (seat["source"], seat["recorded_at"]) == ("recording", recorded_at)
    assert seat["move_ms"] is None


def test_a_nights_replay_leads_its_player_back_to_the_night(pass_days):
    evening, ada = Evening(pass_days, "Bo", heats=1), Browser(person("Ada"))
    evening.join("", ada)
    evening.begin()
    evening.enter(ada)
    ada.finish()
    drawing.end(Duel.objects.get().heat)
    page, way_back = (f"/duels/{ada.duel['id']}/{part}" for part in ("replay", "night"))
    assert way_back in ada.client.get(page).text
    watched = Browser().client.get(page)
    assert (watched.status_code, way_back in watched.text) == (200, False)


def test_an_older_heats_engine_is_in_its_export_alone(pass_days):
    day = daily.today()
    terms = manifest.build(manifest.Opponent.ENGINE, "hard", 256, rules=formats.SUMMIT, day=day)
    Heat.objects.create(day=day, **drawing.draw(formats.SUMMIT, day) | {"manifest": terms})
    ada = Browser(person("Ada"))
    ada.start(daily="today")
    ada.finish()
    pass_days(1)
    tasks.coach_waiting()
    assert list(map(bool, get(ada, "coach").json()["odds"]["curves"])) == [True, False]
    page = ada.client.get(f"/duels/{ada.duel['id']}/replay").text
    assert ('id="board-0"' in page, 'id="board-1"' in page) == (True, False)
    assert b",engine," in unzipped(get(ada, "export"))["moves.csv"]
