"""One client, a full disk or a stalled Redis cannot take the site down."""

import contextlib
import re
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect

from arcade.accounts.agents.actions import FAILED_LOGINS
from arcade.operations import start_up
from tests.duels.remote import Remote, hear
from tests.site import Site, wait_for

pytestmark = pytest.mark.timeout(120, func_only=True)

EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}
MOST_GROWTH_MB = 50
PING = '{"type": "ping"}'


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    as_under_systemd = ["prlimit", "--nofile=1024:"]
    folder = migrated(tmp_path_factory.mktemp("site"))
    site = Site(folder, as_under_systemd, **EMBEDDED, ARCADE_PROXIES=1)
    site.stop_clock(1_800_000_000)  # So that a flood is one, however slowly this machine sends it.
    with site:
        yield site


@pytest.fixture
def in_flat_memory(site):
    Remote(site).start()
    before = site.memory()
    yield
    assert site.memory() < before + MOST_GROWTH_MB
    assert Remote(site).start()["status"] == "active"


def open_socket(site, address="192.0.2.1", path="/ws/leaderboards", **options):
    headers = {"X-Forwarded-For": address}
    return connect(site.socket_url + path, additional_headers=headers, max_queue=None, **options)


def close_after(client, act, times=1001):
    """Do `act` flat out, and give the server's close frame. A client that went on sending could be
    cut off in mid-send, and its library would then discard that frame."""
    with contextlib.suppress(ConnectionClosed):
        for _ in range(times):
            act()
    with contextlib.suppress(ConnectionClosed):
        hear(client, lambda message: False)
    return client.protocol.close_rcvd


@pytest.mark.usefixtures("in_flat_memory")
@pytest.mark.parametrize(
    ("message", "code", "reason"),
    [
        (PING.ljust(4096), 1008, "1,000 messages a second"),
        (PING, 1008, "1,000 messages a second"),
        (PING.ljust(4097), 1009, "4096"),
        ([" " * 4000] * 2, 1009, "4096"),
    ],
    ids=["large", "small", "too large", "too large in parts"],
)
def test_a_flood_is_closed_with_the_limit_that_it_met(site, message, code, reason):
    with open_socket(site, path="/ws/blocks-world") as client:
        close = close_after(client, partial(client.send, message), 1001 if code == 1008 else 1)
    assert close.code == code
    assert re.search(reason, close.reason)


@pytest.mark.usefixtures("in_flat_memory")
def test_the_protocols_own_pings_are_counted(site):
    with open_socket(site) as client:
        assert close_after(client, partial(client.pong, b"")).code == 1008


def test_a_burst_within_the_limits_is_answered_whole(site):
    with open_socket(site) as client:
        for message, count in [(PING, 500), *[(PING.ljust(4096), 60)] * 3]:
            for _ in range(count):
                client.send(message)
            assert [hear(client)["type"] for _ in range(count)] == ["pong"] * count


def test_each_second_has_its_own_allowance_to_the_message(site, settings):
    most = settings.MAX_SOCKET_MESSAGES_A_SECOND
    with open_socket(site, ping_interval=None) as client:
        for _ in range(2):
            site.pass_time(1)
            for _ in range(most):
                client.send(PING)
            assert [hear(client)["type"] for _ in range(most)] == ["pong"] * most
        client.send(PING)
        with pytest.raises(ConnectionClosed, match="1008"):
            hear(client)


@pytest.mark.usefixtures("in_flat_memory")
def test_an_address_has_only_so_many_sockets(site, settings):
    with contextlib.ExitStack() as stack:
        for _ in range(settings.MAX_SOCKETS_AN_ADDRESS):
            last = stack.enter_context(open_socket(site, "192.0.2.2"))
        with pytest.raises(InvalidStatus, match="429") as refusal:
            open_socket(site, "192.0.2.2")
        assert "300 sockets" in refusal.value.response.reason_phrase
        stack.enter_context(open_socket(site, "192.0.2.3"))
        last.close()

        def reopens():
            with contextlib.suppress(InvalidStatus):
                return stack.enter_context(open_socket(site, "192.0.2.2"))

        wait_for(reopens)


def test_a_crowd_may_have_more_connections_than_systemd_allows_open_files(site):
    start_up.allow_many_sockets()  # For this end of them.
    with contextlib.ExitStack() as crowd:
        for _ in range(1100):
            crowd.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        assert Remote(site).start()["status"] == "active"


def test_threads_share_one_heap_so_that_what_one_frees_another_can_use(site):
    Remote(site).start()
    maps = Path(f"/proc/{site.processes['web'].pid}/maps").read_text()
    # For each further heap, glibc reserves 64 MiB, and leaves the end of that closed to access.
    closed = re.findall(r"^(\w+)-(\w+) ---p 0+ 00:00", maps, re.MULTILINE)
    spans = [range(int(start, 16), int(end, 16)) for start, end in closed]
    assert not [span for span in spans if span.stop % 2**26 == 0 and len(span) > 2**20]


def test_every_socket_turns_away_another_origin_without_a_traceback(site):
    for path in (
        "leaderboards",
        "blocks-world",
        "games/2048",
        f"duels/{Remote(site).start()['id']}",
    ):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(site, path=f"/ws/{path}", origin="https://elsewhere.example")


def test_a_huge_body_is_refused(site, settings):
    body = bytes(settings.MAX_REQUEST_BYTES + 1)
    for content in (body, iter([body])):
        response = httpx.post(f"{site.url}/api/v1/duels", content=content)
        assert (response.status_code, response.json()["error"]) == (413, "too_large")
    assert httpx.get(site.url).status_code == 200


def test_endless_headers_and_text_that_is_not_utf_8_are_refused_quietly(site):
    with socket.create_connection(("127.0.0.1", site.port)) as raw:
        raw.sendall(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: " + b"a" * 33_000)
        assert b" 400 " in raw.recv(1000)
    with open_socket(site) as client:
        client.send(b"\xff", text=True)
        assert close_after(client, client.recv).code == 1007
    assert "ERROR" not in site.log()


QUICK_TO_DROP = """
import asyncio, sys
from arcade.operations import server

async def application(scope, receive, send):
    await receive()
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
    await asyncio.sleep(1.5)
    if scope["type"] == "websocket":
        await send({"type": "websocket.send", "text": "still here"})
    else:
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

server.QUIET_SECONDS = 0.5
tell_port = lambda: print(daphne.listening_addresses[0][1], flush=True)
(daphne := server.CappedServer(application, "127.0.0.1", 0, tell_port)).run()
"""


def test_a_quiet_request_is_dropped_but_a_quiet_socket_and_a_slow_answer_are_not(site):
    options = {"env": site.env, "cwd": site.data_dir, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", QUICK_TO_DROP], **options) as server:
        try:
            port = int(server.stdout.readline())
            half_a_body = b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n1"
            for start in (b"", b"GET / HTT", half_a_body):
                with socket.create_connection(("127.0.0.1", port), timeout=30) as raw:
                    raw.sendall(start)
                    assert raw.recv(1000) == b""
            assert httpx.get(f"http://127.0.0.1:{port}", timeout=30).status_code == 204
            with connect(f"ws://127.0.0.1:{port}") as client:
                assert client.recv(30) == "still here"
        finally:
            server.kill()


def test_a_malformed_header_fails_at_most_its_own_connection(site):
    ada = Remote(site)
    odd = {"Content-Type": "a/b; c*=nope''%41", "Daphne-Root-Path": "/elsewhere"}
    cookie = {"Cookie": f"sessionid={ada.start() and ada.http.cookies['sessionid']}"}
    url = f"{site.socket_url}/ws/duels/{ada.duel['id']}"
    with connect(url, additional_headers=odd | cookie) as client:
        assert hear(client)["seat"] == 0
    assert httpx.get(site.url, headers=odd).status_code == 400
    assert "/elsewhere" not in httpx.get(site.url, headers={"Daphne-Root-Path": "/elsewhere"}).text


def test_a_start_that_waits_for_a_lock_holds_up_no_page(site):
    ada = Remote(site)
    page = f"{site.url}/duels/{ada.start()['id']}"
    with contextlib.closing(sqlite3.connect(site.data_dir / "arcade.sqlite3")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with ThreadPoolExecutor() as thread:
            starting = thread.submit(Remote(site).start)
            assert not wait([starting], timeout=0.5).done
            for path in (page, f"{site.url}/duels/rules.md"):
                assert httpx.get(path, cookies=ada.http.cookies, timeout=20).status_code == 200
            assert not starting.done()
            holder.rollback()
    assert starting.result()["status"] == "active"


def test_a_plain_daphne_stops_with_one_line(site):
    command = [sys.executable, "-m", "daphne", "--port", "0", "arcade.asgi:application"]
    done = subprocess.run(command, env=site.env, capture_output=True, text=True, timeout=60)
    [line] = done.stderr.splitlines()
    assert (done.returncode, "tile-arcade serve" in line) == (1, True)


def test_a_port_that_is_taken_is_named_in_one_line(site, tmp_path):
    site.run("backup", tmp_path / "copy")
    [line] = (
        Site(tmp_path / "copy", **EMBEDDED).run("serve", "--port", site.port).stderr.splitlines()
    )
    assert f"Cannot listen on 127.0.0.1:{site.port}: Address already in use" in line


def test_a_second_serve_on_the_data_folder_is_refused(site):
    second = Site(site.data_dir, **EMBEDDED)
    [line] = second.run("serve", "--port", second.port).stderr.splitlines()
    assert "Another `serve`" in line


def fill_disk(process_id=0, room=1000):
    """No file may grow past `room` bytes, which is how a full disk looks to one process."""
    resource.prlimit(process_id, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))


def test_a_backup_onto_a_full_disk_leaves_nothing(site, tmp_path):
    done = site.run("backup", tmp_path / "monday", preexec_fn=partial(fill_disk, room=100_000))
    [line] = done.stderr.splitlines()
    assert (done.returncode, "No backup was made" in line) == (1, True)
    assert not list(tmp_path.iterdir())


def test_without_rate_limits_sizes_hold_and_a_full_disk_fails_health(tmp_path, migrated, settings):
    with Site(migrated(tmp_path), **EMBEDDED, ARCADE_RATE_LIMITS="off") as site:
        with contextlib.ExitStack() as stack:
            for _ in range(settings.MAX_SOCKETS_AN_ADDRESS + 1):
                stack.enter_context(open_socket(site))
        before = site.memory()
        with open_socket(site) as client:
            for _ in range(20_000):
                client.send(PING.ljust(4096))
            assert all(hear(client)["type"] == "pong" for _ in range(20_000))
        assert_a_client_that_reads_nothing_is_dropped(site)
        assert site.memory() < before + MOST_GROWTH_MB

        site.may_raise, web = True, site.processes["web"].pid
        fill_disk(web)
        wait_for(lambda: not httpx.get(f"{site.url}/healthz").json()["database"])
        assert httpx.get(f"{site.url}/healthz").status_code == 503
        fill_disk(web, resource.RLIM_INFINITY)
        wait_for(lambda: httpx.get(f"{site.url}/healthz").is_success)


def assert_a_client_that_reads_nothing_is_dropped(site):
    with socket.create_connection(("127.0.0.1", site.port)) as raw:
        raw.sendall(
            b"GET /ws/leaderboards HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
            b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n"
        )
        assert b" 101 " in raw.recv(1000)
        pings = Frame(Opcode.PING, bytes(125)).serialize(mask=True) * 400_000  # Each is echoed.
        with pytest.raises(ConnectionError):
            raw.sendall(pings)


def test_sigterm_under_load_ends_quietly(tmp_path, migrated):
    moved = threading.Event()

    def play():
        with contextlib.suppress(httpx.TransportError, ConnectionClosed, OSError):
            ada = Remote(site)
            while ada.start(moves=256):
                with ada.connect() as client:
                    ada.move(client, 30)
                moved.set()
                ada.post("resign")

    with Site(migrated(tmp_path), **EMBEDDED) as site, ThreadPoolExecutor() as players:
        for _ in range(4):
            players.submit(play)
        was_busy = moved.wait(60)
        site.processes["web"].terminate()
        assert (site.processes["web"].wait(), was_busy) == (0, True)
    assert "CRITICAL" not in site.log()


@pytest.fixture
def redis_server(tmp_path_factory):
    """One of the test's own, on a Unix socket. Call it again to replace one that was killed."""
    path, servers = tmp_path_factory.mktemp("redis") / "r.sock", []

    def start():
        path.unlink(missing_ok=True)
        options = ["--port", "0", "--unixsocket", path, "--save", "", "--requirepass", "a/b"]
        servers.append(subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL))
        wait_for(path.exists)
        return servers[-1]

    start.url = f"unix://:a%2Fb@{path}?db=3"
    yield start
    for server in servers:
        server.kill()
        server.wait()


def test_play_goes_on_while_redis_is_frozen_or_dead_and_all_resumes(
    tmp_path, migrated, redis_server
):
    def health():
        return httpx.get(f"{site.url}/healthz").json()

    def assert_the_engine_is_heard():
        ada = Remote(site)
        ada.start()
        with ada.connect() as client:
            ada.move(client, 40)
            if ada.duel["opponent"]["round"] < 40:
                hear(client, lambda seen: seen["opponent"]["round"] == 40)
            ada.post("resign")
            hear(client, lambda seen: seen["verified"])  # Which only the worker can have told it.

    def assert_life_goes_on(username):
        ada, bo = Remote(site), Remote(site)
        bo.join(ada.start("friend"))
        ada.look()
        with ada.connect() as adas, bo.connect() as bos:
            ada.move(adas, 3)
            bo.move(bos, 3)
            hear(adas, lambda seen: seen["opponent"]["round"] == 3)
        ada.post("resign")
        bo.start()
        assert health() == {"database": True, "cache": False, "background": False}
        details = {"username": username, "password": "a wrong password"}
        attempts = (
            httpx.post(f"{site.url}/api/v1/login", json=details).status_code
            for _ in range(2 * FAILED_LOGINS.count + 1)  # They may straddle two windows.
        )
        assert 429 in attempts

    redis = redis_server()
    with Site(migrated(tmp_path), DATABASE_URL="", REDIS_URL=redis_server.url) as site:
        site.may_raise = True  # Celery logs a lost connection with its traceback.
        wait_for(lambda: health()["background"])
        assert_the_engine_is_heard()

        redis.send_signal(signal.SIGSTOP)
        assert_life_goes_on("frozen")
        redis.kill()
        assert_life_goes_on("dead")

        redis_server()
        wait_for(lambda: health()["background"])
        assert_the_engine_is_heard()
