"""Replays of this site's own duels, through the API."""

import json
from contextlib import suppress
from datetime import timedelta
from io import BytesIO, StringIO
from unittest import mock
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.utils import timezone
from PIL import Image

from duels.models import Duel, Event
from duels.review import coaching, computing, tasks
from duels.review.models import Study, Timing
from duels.tasks import verify_duel
from tests.duels.players import Browser, body_of, person, run_machine

pytestmark = pytest.mark.django_db

PARTS = ("replay", "lab?round=0", "coach", "verification", "export")


def get(browser, part, duel=None):
    return browser.client.get(f"/api/v1/duels/{(duel or browser.duel)['id']}/{part}")


def unzipped(response):
    with ZipFile(BytesIO(body_of(response))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def resigned(browser, moves, opponent="engine", **terms):
    browser.start(opponent, **terms)
    for _ in range(moves):
        browser.move()
        run_machine(browser.duel["id"])
    verify_duel(browser.post("resign").json()["id"])
    return browser


def friends():
    host, guest = Browser(person("Ada")), Browser(person("Grace"))
    guest.join(host.start("friend"))
    host.look()
    return host, guest


def test_a_private_replay_opens_only_while_it_is_shared():
    owner, stranger = resigned(Browser(person("<b>Ada")), 3), Browser()
    page = f"/duels/{owner.duel['id']}"

    def statuses():
        pages = [stranger.client.get(f"{page}/{part}") for part in ("replay", "picture.png")]
        return {r.status_code for r in [*pages, *(get(stranger, p, owner.duel) for p in PARTS)]}

    assert statuses() == {404}
    assert "og:" not in owner.client.get(f"{page}/replay").text
    owner.post("share", visibility="link")
    assert statuses() == {200}
    for path in (page, f"{page}/replay"):
        html = stranger.client.get(path).text
        assert 'og:title" content="&lt;b&gt;Ada against Engine (normal)"' in html
        assert "The engine won: &lt;b&gt;Ada resigned." in html
        assert f"{page}/picture.png" in html
    picture = Image.open(BytesIO(stranger.client.get(f"{page}/picture.png").content))
    assert (picture.format, picture.size) == ("PNG", (1200, 630))
    owner.post("share", visibility="private")
    assert statuses() == {404}


def test_an_unfinished_duel_shows_nobody_the_future():
    ahead, behind = friends()
    ahead.post("share", visibility="link")
    behind.move(2)
    ahead.move(2)
    watcher, picture = Browser(), f"/duels/{ahead.duel['id']}/picture.png"
    before = watcher.client.get(picture).content
    ahead.move(5)
    assert watcher.client.get(picture).content == before

    for viewer, seen in ((ahead, [7, 2]), (behind, [2, 2]), (watcher, [2, 2])):
        data = get(viewer, "replay", ahead.duel).json()
        assert [len(moves) for moves in data["timeline"]["moves"]] == seen
        assert get(viewer, f"lab?seat=0&round={seen[0]}", ahead.duel).status_code == 404
        options = get(viewer, "lab?seat=0&round=1", ahead.duel).json()["candidates"]
        assert not any(option["lookahead"] for option in options)
        assert get(viewer, "coach", ahead.duel).json()["error"] == "still_playing"
        files = unzipped(get(viewer, "export", ahead.duel))
        moves = [json.loads(line) for line in files["moves.jsonl"].splitlines()]
        assert [move["engine_direction"] for move in moves] == [None] * sum(seen)


def test_the_lab_keeps_back_jevs_rounds_ahead(jev):
    player = Browser()
    player.start("jev")
    player.move(2)
    run_machine(player.duel["id"])
    assert len(jev.requests) > 2
    assert [get(player, f"lab?round={n}").status_code for n in (1, 2)] == [200, 404]
    assert get(player, "replay").json()["summary"]["jev"]["requests"] == 2


def test_the_lab_shows_the_request_that_was_sent_and_the_sum(jev):
    player = resigned(Browser(), 2, "jev", level="hard")
    decision = get(player, "lab?round=1").json()
    assert json.loads(decision["attempts"][0]["request"]) == jev.requests[1]
    for option in decision["candidates"]:
        parts = sum(answer["part"] for answer in option["answers"])
        assert option["utility"] == pytest.approx(parts - option["block_penalty"])
    best = max(decision["candidates"], key=lambda option: option["utility"])
    assert (decision["source"], decision["played"]) == ("jev", best["direction"])


def test_after_a_switch_the_lab_shows_the_failure(jev):
    jev.mode, player = 401, Browser()
    run_machine(player.start("jev", level="easy")["id"])
    player.post("switch-to-practice")
    run_machine(player.duel["id"])
    player.post("resign")
    decision = get(player, "lab?round=0").json()
    assert (decision["source"], decision["attempts"][0]["status"]) == ("engine", 401)
    jevs = get(player, "replay").json()["summary"]["jev"]
    assert (jevs["moves_by_source"]["jev"], jevs["failures"], jevs["confidence"]) == (0, 1, None)


@pytest.mark.parametrize(("fault", "seconds"), [(SystemExit, 15), (RuntimeError, 120)])
def test_a_review_that_was_cut_off_is_soon_begun_again_and_one_that_failed_later(
    fault, seconds, pass_days
):
    player = Browser()
    player.start()
    player.move(3)
    player.post("resign")
    verify_duel(player.duel["id"])
    with mock.patch("arcade.base.pools.COACHING.run", side_effect=fault), suppress(SystemExit):
        tasks.coach_waiting()
    for wait, is_ready in [(seconds - 1, False), (1, True)]:
        pass_days(seconds=wait)
        tasks.coach_waiting()
        assert get(player, "coach").json()["ready"] is is_ready


def test_calls_for_the_coach_do_not_pile_up(django_capture_on_commit_callbacks):
    def calls_after_three_duels():
        with (
            mock.patch.object(coaching, "enqueue_on_commit") as send,
            django_capture_on_commit_callbacks(execute=True),
        ):
            for _ in range(3):
                coaching.wake()
        return send.call_count

    assert [calls_after_three_duels(), calls_after_three_duels()] == [1, 0]
    tasks.coach_waiting()
    assert calls_after_three_duels() == 1


def test_the_sweep_coaches_both_friends_though_the_task_was_lost():
    host, guest = friends()
    host.move(2048)
    guest.move(5)
    guest.post("resign")
    assert get(guest, "coach").json()["ready"] is False
    verify_duel(guest.duel["id"])
    tasks.coach_waiting()
    long_game, short_game = get(guest, "coach").json()["seats"]
    assert long_game["choices"] > 20 >= short_game["choices"] > 0
    moves = get(host, "replay").json()["timeline"]["moves"][0]
    assert all(moves[found["round"]][0] == found["played"] for found in long_game["mistakes"])
    assert not Study.objects.filter(coach_due_at__isnull=False).exists()


def test_a_daily_duel_stays_closed_until_its_day_is_over(monkeypatch):
    player = resigned(Browser(person()), 3, daily="today")
    page = f"/duels/{player.duel['id']}/replay"
    tasks.coach_waiting()
    assert {get(player, part).json()["error"] for part in PARTS if part != "coach"} == {
        "day_not_over"
    }
    assert player.client.get(page).status_code == 403

    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert {get(player, part).status_code for part in PARTS} == {200}
    assert get(player, "coach").json()["ready"]


def test_an_ended_duel_is_replayed_once(monkeypatch):
    player = resigned(Browser(), 3)
    first = get(player, "replay").json()
    monkeypatch.delattr(computing, "story")
    assert get(player, "replay").json() == first
    assert get(player, "lab?round=2").json()["round"] == 2


def test_verify_reads_the_journal_afresh():
    player = resigned(Browser(), 3)
    assert get(player, "replay").status_code == 200
    assert get(player, f"verification?head={player.duel['head']}").json()["ok"]
    assert "trusted head" in get(player, f"verification?head={'0' * 64}").json()["error"]
    event = Event.objects.get(seq=2)
    Event.objects.filter(seq=2).update(line=event.line.replace('"round":0', '"round":1'))
    assert get(player, "verification").json()["seq"] == 2
    tasks.coach_waiting()
    assert Study.objects.filter(opinion__isnull=True, coach_due_at=None).exists()


def test_the_zip_is_what_the_command_writes(jev, tmp_path):
    player = resigned(Browser(), 4, "jev")
    (tmp_path / "bundle.json").write_text(json.dumps(player.bundle()))
    call_command("export", tmp_path / "bundle.json", tmp_path / "out", stdout=StringIO())
    written = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert unzipped(get(player, "export")) == written
    assert len(written) == 16


def test_timing_is_a_players_own_and_outside_the_chain():
    host, guest = friends()
    host.move(2)
    host.post("share", visibility="link")
    head = Duel.objects.get().head

    def report(browser, *rounds, think_ms=700):
        samples = [{"round": round_, "think_ms": think_ms, "reply_ms": 20} for round_ in rounds]
        return browser.client.post(
            f"{host.path}/telemetry", {"samples": samples}, "application/json"
        )

    assert report(host, 0, 1, 2).json() == {"accepted": 2}  # Round 2 has not been played.
    assert report(host, 1, think_ms=5).status_code == 200
    assert report(host, 0, think_ms=-1).status_code == 422
    assert report(host, *range(51)).status_code == 422
    assert report(Browser(), 0).status_code == 403
    assert [timing["think_ms"] for timing in get(host, "replay").json()["timings"]] == [700, 700]
    assert get(guest, "replay").json()["timings"] == []
    assert unzipped(get(host, "export"))["telemetry.csv"].count(b",700,20,false") == 2
    assert Duel.objects.get().head == head

    host.post("resign")
    verify_duel(guest.post("resign").json()["id"])
    assert Study.objects.exists()
    Duel.objects.all().delete()
    assert not Timing.objects.exists()
    assert not Study.objects.exists()
