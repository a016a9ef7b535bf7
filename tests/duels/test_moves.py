"""Lists of directions, and moves that share a commit."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest
from django.db import OperationalError, connection, transaction
from django.db.utils import ConnectionHandler
from django.forms import model_to_dict

from arcade.accounts.models import Player
from arcade.base.sqlite import base as sqlite
from duels.actions.moving import Order, make_move
from duels.game.record import verifier
from duels.game.record.chain import EventType
from duels.game.rules import spawns
from duels.game.rules.board import Direction, legal_moves, play
from duels.live import commits
from duels.models import Duel, Seat
from duels.storage.saving import lock_duel, save_duels
from duels.viewing.snapshots import snapshot
from tests.duels.players import Browser, person
from tests.site import wait_for

pytestmark = pytest.mark.django_db


def board_after(duel_id, keys):
    """What a game on paper would give."""
    duel = Duel.objects.get(pk=duel_id)
    board = spawns.starting_board(duel.seed)
    for key in keys:
        if key in legal_moves(board.cells) and board.round < duel.move_cap:
            board, _ = play(board, Direction(key), spawns.after_move(duel.seed, board.round))
    return list(board.cells), board.round


def reached(browser):
    return browser.duel["you"]["cells"], browser.duel["you"]["round"]


@pytest.mark.parametrize("seed", range(3))
def test_directions_are_played_in_order_to_the_end_and_any_list_is_safe_to_repeat(seed):
    dice, guest, typed, sent = Random(seed), Browser(), [], []
    guest.start(moves=256)
    while guest.duel["you"]["status"] == "playing":
        keys = dice.choices(list(Direction), k=dice.randint(1, 40))
        sent.append({"round": guest.duel["you"]["round"], "directions": keys})
        typed += keys
        for move in (sent[-1], dice.choice(sent)):
            assert guest.post("moves", **move).status_code == 200
            assert reached(guest) == board_after(guest.duel["id"], typed)
    assert verifier.verify(guest.bundle()).match.seats[0].board.round == reached(guest)[1]


def test_a_list_that_goes_on_from_an_earlier_one_plays_only_the_rest():
    guest, keys = Browser(), ["left", "left", "down", "down", "right", "up", "left"]
    guest.start()
    for count in (3, 4, 7):
        guest.post("moves", round=0, directions=keys[:count])
        assert reached(guest) == board_after(guest.duel["id"], keys[:count])


def test_a_list_for_another_board_or_beyond_the_limit_is_refused_whole():
    guest = Browser()
    first, other, *_ = legal_moves(tuple(guest.start()["you"]["cells"]))
    guest.post("moves", round=0, direction=first)
    for move, status in [
        ({"round": 0, "directions": [other, first]}, 409),
        ({"round": 2, "directions": [first]}, 409),
        ({"round": 1, "directions": []}, 422),
        ({"round": 1, "directions": ["left", "sideways"]}, 422),
        ({"round": 1, "directions": ["left"] * 257}, 422),
        ({"round": 1, "directions": ["left"], "direction": "left"}, 422),
    ]:
        assert guest.post("moves", **move).status_code == status, move
    assert guest.look()["you"]["round"] == 1


def first_moves(count):
    orders = []
    for _ in range(count):
        browser = Browser(person())
        duel = Duel.objects.get(pk=browser.start()["id"])
        orders.append(Order(duel.pk, browser.player, 0, list(Direction)))
    return orders


def stored_round(duel):
    """Through another connection, which sees only what has been committed."""

    def read():
        try:
            return Duel.objects.get(pk=duel.pk).match.seats[0].board.round
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(read).result()


@pytest.fixture
def submit_all(transactional_db):
    """Runs a coroutine that is given `submit`, in a thread with a loop of its own."""
    shared = commits.Commits()
    with ThreadPoolExecutor(1) as thread:
        yield lambda run: thread.submit(asyncio.run, run(shared.submit)).result()
    shared.thread.submit(lambda: connection.close()).result()


def test_waiting_moves_share_a_commit_and_a_bad_duel_fails_alone(submit_all, monkeypatch):
    orders, sizes, make_moves = first_moves(8), [], commits.make_moves
    Duel.objects.filter(pk=orders[2].duel_id).update(state={})
    Duel.objects.filter(pk=orders[5].duel_id).delete()
    monkeypatch.setattr(
        commits,
        "make_moves",
        lambda batch, **how: sizes.append(len(batch)) or make_moves(batch, **how),
    )

    async def run(submit):
        twice = [*orders, orders[0]]
        return await asyncio.gather(
            *(submit(order, stored_round) for order in twice), return_exceptions=True
        )

    answers = submit_all(run)
    assert sizes[0] == len(orders)
    assert (answers.pop(5).status, answers.pop(2).status) == (404, 500)
    assert min(answers) >= 2, "each was answered only once it was committed"
    assert answers[-1] == answers[0]


def test_a_move_waits_for_its_own_duels_lock_and_holds_up_no_other(submit_all):
    held, free = first_moves(2)
    is_locked, may_release = Event(), Event()

    def hold():
        with transaction.atomic():
            lock_duel(held.duel_id)
            is_locked.set()
            may_release.wait(30)
        connection.close()

    async def run(submit):
        waiting = asyncio.create_task(submit(held, stored_round))
        if connection.vendor != "sqlite":  # Which has one lock for all.
            assert await submit(free, stored_round) >= 2
        assert not (await asyncio.wait([waiting], timeout=0.3))[0], "it passed the lock"
        may_release.set()
        return await waiting

    with ThreadPoolExecutor(1) as holder:
        holder.submit(hold)
        assert is_locked.wait(30)
        assert submit_all(run) >= 2


def test_a_connection_that_died_while_idle_costs_no_move(submit_all, monkeypatch):
    [order], make_moves, faults = first_moves(1), commits.make_moves, [OperationalError()]

    def after_a_fault(batch, **how):
        if faults:
            raise faults.pop()
        return make_moves(batch, **how)

    monkeypatch.setattr(commits, "make_moves", after_a_fault)
    assert submit_all(lambda submit: submit(order, stored_round)) >= 2


@pytest.mark.django_db(transaction=True)  # Or the test's own transaction would hold the turn.
def test_on_sqlite_moves_wait_for_the_transaction_under_way_and_not_for_its_queue(tmp_path):
    order, options = [], {"NAME": tmp_path / "turns.sqlite3", "OPTIONS": {"timeout": 30}}
    databases = ConnectionHandler({"default": {"ENGINE": "arcade.base.sqlite", **options}})

    def write(name, meanwhile=lambda: None):
        database = databases["default"]
        database.goes_first = name == "moves"
        database.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
        order.append(name)
        meanwhile()
        database.commit()
        database.close()

    def let_a_queue_form():
        for name in ("chore", "chore", "chore", "moves"):
            threads.submit(write, name)
        wait_for(lambda: sqlite._turn.waiting_to_go_first)

    with ThreadPoolExecutor(4) as threads:
        write("first", let_a_queue_form)
    assert order == ["first", "moves", "chore", "chore", "chore"]


def test_a_save_keeps_every_field_and_any_text():
    duel = Duel.objects.get(pk=Browser().start()["id"])
    duel.keep, duel.invite = True, "changed"
    words = {"text": "\x00 \ud800 é '\"\\ %s"}
    duel.scribe.note(EventType.SEAT_PAUSED, {})
    duel.scribe.events[-1]["data"] = words
    save_duels([duel])
    assert Duel.objects.values_list("keep", "invite").get() == (True, "changed")
    assert json.loads(duel.events.get(seq=2, position__isnull=True).line)["data"] == words


def test_a_move_takes_three_statements_and_sees_any_change_to_its_duel_or_players(
    django_assert_num_queries,
):
    def move():
        board = Duel.objects.get().match.seats[0].board
        return Order(duel_id, ada.player, board.round, legal_moves(board.cells)[:1])

    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    bo.join(ada.start("friend"))
    duel_id = Duel.objects.get().pk
    make_move(move())
    order = move()
    with django_assert_num_queries(3 + 2):  # And a savepoint, since a test is a transaction.
        make_move(order)
    for change in (
        lambda: Duel.objects.update(visibility="link", keep=True),
        lambda: Player.objects.filter(name="Bo").update(name="Bob"),
        lambda: Seat.objects.filter(number=1).update(wants_listing=True),
        lambda: Seat.objects.filter(number=1).update(player=None),
    ):
        change()
        moved = make_move(move())
        stored = Duel.objects.with_players().get()
        assert model_to_dict(moved) == model_to_dict(stored)
        assert snapshot(moved, ada.player) == snapshot(stored, ada.player)
    assert stored.keep
