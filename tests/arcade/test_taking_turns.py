"""Requests wait for their turn without a connection, and are told if it does not come."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event
from uuid import uuid4

import httpx
import psutil
import pytest
from django.db import connection, transaction
from django.http import HttpResponse
from django.test import RequestFactory

from arcade.base import waiting
from arcade.operations import start_up
from duels import tasks
from duels.heats import planning
from duels.heats.running import lock_night
from duels.models import Duel
from duels.storage.saving import lock_duel
from tests.duels.players import Browser, person
from tests.duels.remote import Remote, hear, send
from tests.site import wait_for

pytestmark = pytest.mark.django_db

DUEL = f"/api/v1/duels/{uuid4()}"


def request(method="get", path="/", address="10.0.0.1"):
    return getattr(RequestFactory(), method)(path, REMOTE_ADDR=address)


def status_of(asked):
    return waiting.take_turns(lambda _: HttpResponse())(asked).status_code


@contextmanager
def under_way(requests, meanwhile=lambda: None):
    begun, may_end = [], Event()

    def view(asked):
        meanwhile()
        begun.append(asked)
        may_end.wait(60)

    with ThreadPoolExecutor(len(requests)) as threads:
        try:
            for asked in requests:
                threads.submit(waiting.take_turns(view), asked)
            wait_for(lambda: len(begun) == len(requests))
            yield
        finally:
            may_end.set()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(waiting, "LONGEST_WAIT_SECONDS", 0.05)


def test_turns_go_in_the_order_of_coming_and_pass_over_whoever_has_given_up():
    queue, stays = waiting.Queue(width=1), [ExitStack() for _ in range(4)]
    turns = [stay.enter_context(queue.place()) for stay in stays[:3]]
    stays[1].close()
    assert [turn.is_set() for turn in turns] == [True, False, False]
    stays[0].close()
    latecomer = stays[3].enter_context(queue.place())
    assert (turns[2].is_set(), latecomer.is_set()) == (True, False)


def test_one_address_leaves_room_for_the_others(impatient):
    with under_way([request()] * waiting.MOST_OF_AN_ADDRESS):
        assert (status_of(request()), status_of(request(address="10.0.0.2"))) == (503, 200)
    assert status_of(request()) == 200


def test_a_request_whose_turn_never_comes_is_told_so_without_a_query(
    impatient, django_assert_num_queries
):
    client = Browser(person()).client
    crowd = [request(address=f"10.0.0.{number}") for number in range(waiting.MOST_AT_ONCE)]
    with under_way(crowd), django_assert_num_queries(0):
        replies = [client.get(path) for path in ("/", "/nowhere", "/healthz", "/api/v1/duels")]
    assert {(each.status_code, each["Retry-After"]) for each in replies} == {(503, "1")}
    assert replies[-1].json()["error"] == "overloaded"


def test_changes_to_one_duel_go_one_after_another_and_reading_it_goes_on(impatient):
    with under_way([request("post", f"{DUEL}/resign")]):
        assert status_of(request("post", f"{DUEL}/moves", "10.0.0.2")) == 503
        assert status_of(request("get", DUEL)) == 200
        assert status_of(request("post", f"/api/v1/duels/{uuid4()}/moves")) == 200


def test_a_committed_change_lets_the_next_begin_and_keeps_its_other_turns(impatient):
    joins = [request("post", DUEL)] * waiting.MOST_OF_AN_ADDRESS
    with (
        under_way(joins[:1], waiting.let_next_change),
        under_way(joins[1:], waiting.let_next_change),
    ):
        assert status_of(request("post", DUEL, "10.0.0.2")) == 200
        assert status_of(request()) == 503


def test_an_address_that_crowds_itself_keeps_nobody_from_a_duel():
    with ThreadPoolExecutor(5) as threads, under_way([request()] * waiting.MOST_OF_AN_ADDRESS):
        crowded = [threads.submit(status_of, request("post", DUEL)) for _ in range(5)]
        time.sleep(0.1)
        assert status_of(request("post", DUEL, "10.0.0.2")) == 200
        assert not any(each.done() for each in crowded)


def test_a_request_that_waits_for_something_else_gives_up_its_turn():
    with under_way([request("post", DUEL)] * 20, meanwhile=waiting.release_database):
        assert status_of(request("post", DUEL)) == 200


def test_requests_leave_no_files_open(site):
    web, guest = psutil.Process(site.processes["web"].pid), Remote(site)
    guest.start()
    before = web.num_fds()
    for _ in range(60):
        guest.look()
    assert web.num_fds() < before + 20


@pytest.mark.full
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/", "/nowhere", "/healthz", "/api/v1/duels"])
def test_a_request_asks_an_empty_pool_only_once(path, monkeypatch):
    client, pool = Browser(person()).client, connection.pool
    client.raise_request_exception = False
    connection.close()
    with ExitStack() as taken:
        for _ in range(pool.max_size):
            taken.enter_context(pool.connection())
        monkeypatch.setattr(pool, "timeout", 0.01)
        pool.pop_stats()
        assert client.get(path).status_code == 503
        assert pool.pop_stats()["requests_num"] == 1


def waiting_for_locks():
    with start_up.connect_to_postgres() as watcher:
        query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND "
        return watcher.execute(query + "wait_event_type = 'Lock'").fetchone()[0]


@pytest.mark.full
def test_a_held_duel_and_a_held_night_stall_nobody_else(site):
    stuck, other, night = Remote(site), Remote(site), planning.make(person())
    stuck.start()
    other.start()
    wait_for(lambda: not Duel.objects.exclude(machine_due_at=None).exists())
    headers = {"X-CSRFToken": stuck.http.cookies["csrftoken"]}

    def post(path, **body):
        return stuck.http.post(path, json=body, headers=headers).status_code

    with ThreadPoolExecutor(41) as threads, other.connect() as socket:
        with transaction.atomic():
            lock_night(night.id)
            lock_duel(stuck.duel["id"])
            move, join = f"{stuck.path}/moves", f"/api/v1/nights/{night.id}/join"
            first = threads.submit(post, join, name="Di")
            wait_for(waiting_for_locks)
            queued = [threads.submit(post, move, round=0, directions=["up"]) for _ in range(20)]
            queued += [threads.submit(post, join, name="Di") for _ in range(20)]
            while not all(each.done() for each in queued):
                assert waiting_for_locks() == 1
                assert httpx.get(f"{site.url}/healthz").is_success
                send(socket, type="ping")
                assert hear(socket)["type"] == "snapshot"
                time.sleep(0.2)
            assert other.move(socket, 3)["you"]["round"] == 3
        assert ({each.result() for each in queued}, first.result()) == ({503}, 200)


@pytest.mark.full
@pytest.mark.django_db(transaction=True)
def test_a_sweep_passes_over_a_held_duel():
    def sweep():
        tasks.for_each(Duel.objects.all(), attended.append)
        connection.close()

    attended, (held, free) = [], (Browser().start()["id"] for _ in range(2))
    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        lock_duel(held)
        thread.submit(sweep).result(30)
    assert list(map(str, attended)) == [free]
