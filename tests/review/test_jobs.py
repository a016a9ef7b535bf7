"""Whole journals are gone through by the workers, while a request waits or a page polls."""

import json
from io import BytesIO

import pytest
from django.db.models import F

from duels.review import jobs, tasks
from duels.review.models import Job, JobChunk, Study
from tests.duels.players import Browser, person
from tests.review.games import jev_duel
from tests.review.test_duels import friends, resigned, unzipped

pytestmark = pytest.mark.django_db

ASYNC = {"Prefer": "respond-async"}


@pytest.fixture(autouse=True)
def worker():
    """Here a job waits until the test does it."""


@pytest.fixture
def ada():
    return resigned(Browser(person("Ada")), 3)


def start(browser, path):
    accepted = browser.client.get(path, headers=ASYNC)
    assert accepted.status_code == 202
    return accepted["Location"]


def age(by):
    Job.objects.update(heard_at=F("heard_at") - by)


def test_an_import_is_left_to_a_worker_which_reports_its_progress(client, monkeypatch):
    file = BytesIO(json.dumps(jev_duel(6)).encode())
    url = client.post("/api/v1/imports", {"file": file}, headers=ASYNC).json()["url"]
    assert client.get(url).json()["stage"] == "Waiting for a worker"
    assert not Study.objects.exists()

    seen, note = [], jobs._note_progress

    def note_and_look(*arguments):
        note(*arguments)
        seen.append(client.get(url).json()["stage"])

    monkeypatch.setattr(jobs, "_note_progress", note_and_look)
    tasks.do_jobs()
    stages = ["Reading the file", "Replaying the moves", "Saving", "Working out the analytics"]
    assert list(dict.fromkeys(seen)) == stages
    assert client.get(url).status_code == 201
    assert client.get(client.get(url).json()["url"]).status_code == 200
    assert not Job.objects.get().given


def test_a_job_is_done_once_however_often_its_task_comes(ada):
    url = start(ada, f"{ada.path}/export")
    for _ in range(2):
        tasks.do_job(str(Job.objects.get().pk))
    assert JobChunk.objects.count() == 1
    assert "moves.csv" in unzipped(ada.client.get(url))


def test_a_zip_is_its_owners_alone_and_is_soon_forgotten(ada, monkeypatch):
    monkeypatch.setattr(jobs, "CHUNK_BYTES", 100)
    url = start(ada, "/players/me/data")
    tasks.do_jobs()
    assert f"bundles/{ada.duel['id']}.json" in unzipped(ada.client.get(url))
    assert Browser(person("Eve")).client.get(url).status_code == 404
    assert Browser().client.get(url).status_code == 404
    age(jobs.LIFETIME)
    tasks.do_jobs()
    assert (ada.client.get(url).status_code, JobChunk.objects.count()) == (404, 0)


def test_a_job_follows_its_duels_visibility(ada):
    ada.post("share", visibility="link")
    done = start(stranger := Browser(), f"{ada.path}/export")
    tasks.do_jobs()
    waiting = start(stranger, f"{ada.path}/verification?head=%00")
    assert "moves.csv" in unzipped(stranger.client.get(done))
    ada.post("share", visibility="private")
    assert [stranger.client.get(url).status_code for url in (done, waiting)] == [404, 404]


def test_a_job_goes_with_its_owner():
    host, _ = friends()
    start(host, "/players/me/data")
    tasks.do_jobs()
    host.player.delete()
    assert not JobChunk.objects.exists()


def test_without_workers_the_queue_fills_and_then_says_so(ada):
    urls = [start(ada, f"{ada.path}/verification") for _ in range(jobs.MOST_UNFINISHED)]
    assert ada.client.get(f"{ada.path}/export")["Retry-After"] == "5"
    age(jobs.PATIENCE)
    assert ada.client.get(urls[0]).json()["error"] == "workers_busy"
    fresh = start(ada, f"{ada.path}/verification")
    tasks.do_jobs()
    assert ada.client.get(fresh).json()["ok"]


def test_a_cancelled_challenge_has_no_replay_and_no_coach():
    host = Browser(person("Ada"))
    page = f"/duels/{host.start('friend')['id']}"
    host.post("resign")
    assert host.client.get(f"{page}/replay")["Location"] == page
    assert not Study.objects.exists()
