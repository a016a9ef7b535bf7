import contextlib

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from arcade.accounts.models import Player
from arcade.operations.workers import JEV_THREADS
from duels.game.record import verifier
from duels.live.sockets import TRUSTED_SECONDS
from duels.models import Duel
from tests.agents.client import Agent
from tests.duels.players import short_lived_move
from tests.duels.remote import Remote, hear, send
from tests.site import wait_for


def is_error(message):
    return message["type"] == "error"


def test_a_socket_checks_origin_and_ownership(site):
    ada = Remote(site)
    duel = ada.start()
    for attempt in (
        lambda: ada.connect(origin="https://evil.example"),
        lambda: ada.connect(origin="http://127.0.0.1:1"),
        lambda: Remote(site).connect(duel),
    ):
        with pytest.raises(InvalidStatus, match="403"):
            attempt()
    with ada.connect(origin=f"http://localhost:{site.port}") as socket:
        assert hear(socket)["id"] == duel["id"]

    bearer = {"Authorization": f"Bearer {Agent().token}"}
    own = Remote(site).http.post("/api/v1/duels", json={}, headers=bearer).json()
    with connect(f"{site.socket_url}/ws/duels/{own['id']}", additional_headers=bearer) as socket:
        assert hear(socket)["you"]["source"] == "agent"


def test_bad_messages_get_errors_and_lose_nothing(site):
    ada = Remote(site)
    ada.start()
    with ada.connect() as socket:
        for text in ("{", "[]", "[" * 4000, b"\xff", '{"type": "close"}', '{"type": "move"}'):
            socket.send(text)
            assert hear(socket, is_error)["message"]
        send(socket, type="move", round=5, direction="up")
        assert hear(socket, is_error)["error"] == "wrong_round"
        assert ada.move(socket)["you"]["round"] == 1


def test_two_tabs_that_send_the_same_move_make_it_once(site):
    ada = Remote(site)
    move = {"type": "move", "round": 0, "direction": short_lived_move(ada.start())}
    with ada.connect() as first, ada.connect() as second:
        send(first, **move)
        send(second, **move)
        ada.duel = hear(first, lambda message: message["you"]["round"] == 1)
        ada.move(first, 2)
        assert hear(second, lambda message: message["opponent"]["round"] == 3)["you"]["round"] == 3
    assert Duel.objects.get().events.filter(seat=0).count() == 3


def test_spectators_follow_the_slower_friend_are_counted_and_can_be_shut_out(site):
    ada, bo = Remote(site), Remote(site)
    bo.join(ada.start("friend"))
    ada.post("share")
    with ada.connect() as adas, Remote(site).connect(ada.duel) as spectators:
        with bo.connect() as bos:
            assert hear(adas, lambda seen: seen["watching"] == 1 and seen["opponent"]["present"])
            ada.move(adas, 8)
            bo.move(bos, 3)
        assert hear(spectators, lambda seen: seen["opponent"]["round"] == 3)["you"]["round"] == 3
        assert hear(adas, lambda seen: not seen["opponent"]["present"])
        send(spectators, type="move", round=8, direction="up")
        assert hear(spectators, is_error)["error"] == "not_your_duel"

        ada.post("share", visibility="private")
        with pytest.raises(ConnectionClosed):
            hear(spectators, is_error)


@pytest.mark.parametrize("victim", [pytest.param("worker", marks=pytest.mark.full), "web"])
def test_kill_9_in_mid_duel_loses_no_acknowledged_move(start_site, jev, victim):
    site = start_site(**jev.env, JEV_TIMEOUT_MS=3000)
    victim = victim if site.is_full else "web"  # Embedded, the web process is the worker too.
    ada = Remote(site)
    ada.start("jev", level="easy", moves=256)
    with ada.connect() as socket:
        ada.move(socket, 10)
        jev.mode, asked = "hang", len(jev.requests)
        acknowledged = ada.move(socket, 20)["you"]
        wait_for(lambda: len(jev.requests) > asked or Duel.objects.get().lease, what="a call")
        site.kill(victim)
    jev.mode, jev.loses_fast = "ok", True
    site.start(victim)

    with ada.connect() as socket:
        assert hear(socket)["you"] == acknowledged
        ada.move(socket, 256)
    wait_for(lambda: ada.look()["verified"], 120, "the duel to finish")
    replay = verifier.verify(ada.http.get(f"{ada.path}/bundle").json(), ada.duel["head"])
    assert list(replay.moves[0][29].after.cells) == acknowledged["cells"]
    assert ada.duel["status"] == "finished"


def test_a_socket_does_not_outlast_a_ban(site):
    ada = Remote(site)
    ada.start()
    with ada.connect() as socket:
        ada.move(socket)
        Player.objects.update(is_active=False)

        def is_refused():  # Repeating a move changes nothing, so it can be asked again and again.
            send(socket, type="move", round=0, direction=ada.duel["you"]["last_move"])
            return is_error(hear(socket))

        with contextlib.suppress(ConnectionClosed):
            wait_for(is_refused, TRUSTED_SECONDS + 10)
            send(socket, type="move", round=1, direction=short_lived_move(ada.duel))
            hear(socket, is_error)
    assert Duel.objects.get().match.seats[0].board.round == 1


def test_a_jev_that_hangs_on_every_thread_delays_no_practice_game(start_site, jev):
    jev.mode = "hang"
    site = start_site(**jev.env, JEV_TIMEOUT_MS=600_000)
    for _ in range(JEV_THREADS + 2):
        Remote(site).start("jev")
    wait_for(lambda: len(jev.requests) == JEV_THREADS, what="every thread to be calling Jev")
    ada = Remote(site)
    ada.start()
    with ada.connect() as socket:
        ada.move(socket, 20)
    wait_for(lambda: ada.look()["opponent"]["round"] == 20, what="the engine")
