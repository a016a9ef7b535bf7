"""`serve` on the database of release 0.1.0, as `0.1.0/make.py` left it."""

import json
import lzma
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import psycopg
import pytest
from websockets.sync.client import connect

from arcade.base.background import app
from duels.game.record import verifier
from tests.duels.players import is_playing, short_lived_move
from tests.duels.remote import hear, send
from tests.site import EMBEDDED, Site, wait_for
from tests.upgrades.answers import as_far_as, gist

CSRF = "c" * 32


def unpack(name):
    return lzma.decompress((Path(__file__).parent / "0.1.0" / name).read_bytes()).decode()


def restore(folder, url):
    """Give what the release answered on that data."""
    if url:
        with psycopg.connect(url) as database:
            database.execute(unpack("postgresql.sql.xz"))
    else:
        with closing(sqlite3.connect(folder / "arcade.sqlite3")) as database:
            database.executescript(unpack("sqlite.sql.xz"))
    return json.loads(unpack("postgresql.json.xz" if url else "sqlite.json.xz"))


class Callers:
    """Everyone who had a cookie or a token, with that alone."""

    def __init__(self, http, old):
        self.http, self.old = http, old

    def get(self, who, path):
        return self.http.get(path, headers=self.old["callers"][who])

    def post(self, who, path, **body):
        headers = {"X-CSRFToken": CSRF, **self.old["callers"][who]}
        headers["Cookie"] = f"csrftoken={CSRF}; {headers.get('Cookie', '')}".strip()
        response = self.http.post(path, json=body, headers=headers)
        assert response.is_success, response.text
        return response.json()

    def path_of(self, name):
        return f"/api/v1/duels/{self.old['duels'][name]['id']}"

    def play_out(self, who, duel_id):
        url = f"ws://{self.http.base_url.netloc.decode()}/ws/duels/{duel_id}"
        with connect(url, additional_headers=self.old["callers"][who], max_queue=None) as socket:
            duel = hear(socket)
            while is_playing(duel):
                round_ = duel["you"]["round"]
                send(socket, type="move", round=round_, direction=short_lived_move(duel))
                duel = hear(socket, lambda heard, sent=round_: heard["you"]["round"] > sent)

    def verified(self, who, path):
        wait_for(lambda: self.get(who, path).json()["verified"] is not None, what=path)
        duel = self.get(who, path).json()
        assert verifier.verify(self.get(who, f"{path}/bundle").json(), duel["head"]).verified
        return duel


def as_changed_on_purpose(callers, who, path, old):
    closed = callers.path_of("opted out")  # Taking practice off the boards now closes it too.
    if who == "nobody" and path.startswith(closed):
        return 404
    if path == closed:
        return old | {"public": False, "counts_on": None}
    resigned = callers.path_of("shared")  # After its sixth move. The engine's lead is now cut off.
    if path == resigned:
        return old | {"opponent": {"round": 6}}
    return old[:6] if path.startswith(f"{resigned}/moves") else old


def assert_same_answers(callers):
    for who, path, old in callers.old["answers"]:
        old = as_changed_on_purpose(callers, who, path, old)
        response = callers.get(who, path)
        new = gist(path, response.status_code, response.content)
        assert as_far_as(old, new) == old, (who, path)


def assert_seats_hold_the_results(site):
    done = site.run("shell", "-c", "from tests.upgrades import rows; rows.check_seats()")
    assert done.returncode == 0, done.stderr


def assert_sharing_and_hiding_hold(callers):
    shown = {
        name: callers.get(duel["players"][0], callers.path_of(name)).json()["visibility"]
        for name, duel in callers.old["duels"].items()
    }
    assert [shown[name] for name in ("ranked", "shared", "opted out", "friendly")] == [
        *("listed", "link", "private", "private")
    ]
    assert "Played by a script" in callers.get("moderator", "/admin/accounts/hiddenplayer/").text
    assert callers.get("moderator", "/admin/accounts/hiddenplayer/add/").status_code == 200
    assert callers.get("moderator", "/admin/duels/duel/").status_code == 403


def assert_duels_play_to_the_end(callers):
    duels = callers.old["duels"]
    callers.post("ada", f"{callers.path_of('waiting')}/join", invite=duels["waiting"]["invite"])
    duels["waiting"]["players"].append("ada")
    callers.post("bo", f"{callers.path_of('paused')}/retry")
    wait_for(lambda: callers.get("bo", callers.path_of("overdue daily")).json()["head"])
    for duel in duels.values():
        for who in duel["players"]:
            callers.play_out(who, duel["id"])

    ended = {
        name: callers.verified(duel["players"][0], callers.path_of(name))
        for name, duel in duels.items()
    }
    cut_short = {
        name: duel["status"] for name, duel in ended.items() if duel["status"] != "finished"
    }
    resigned = dict.fromkeys(["shared", "cancelled", "half resigned", "unverified"], "resigned")
    assert cut_short == resigned | {"overdue daily": "expired"}
    assert {name for name, duel in ended.items() if duel["published"]} == {
        *("ranked", "practice", "daily", "hidden player's", "opted out"),
        *("unfinished ranked", "unfinished practice", "paused"),
    }
    board = callers.get("nobody", "/api/v1/leaderboards/world?moves=256").json()
    assert sorted(row["name"] for row in board["rows"]) == ["Ada", "Bo"]


def assert_agents_play_on(callers):
    state = callers.get("agent", "/games/2048/api/state").json()
    reply = callers.post("agent", "/games/2048/api/act", command=state["legal_moves"][0])
    assert (state["moves"], reply["moves"]) == (3, 4)
    api = "/games/blocks-world/api"
    assert "Hello from 0.1.0" in callers.get("agent", f"{api}/chat").text
    assert not callers.post("agent", f"{api}/commands", commands=["place 100 30 103 planks"])[
        "failed"
    ]


def test_a_site_of_the_last_release_goes_on(tmp_path, new_database, jev):
    env = new_database() | jev.env | {"REDIS_URL": os.environ.get("REDIS_URL", "")}
    old = restore(tmp_path, env["DATABASE_URL"])
    if env["REDIS_URL"]:  # Without it, no queue outlives its process.
        for name, arguments, queue in old["queued"]:
            app.send_task(name, arguments, queue=queue)

    site = Site(tmp_path, **env, **old["settings"], ARCADE_RATE_LIMITS="off")
    with site, httpx.Client(base_url=site.url, timeout=30) as http:
        callers = Callers(http, old)
        assert_same_answers(callers)
        assert_sharing_and_hiding_hold(callers)
        assert_seats_hold_the_results(site)
        assert_duels_play_to_the_end(callers)
        assert_agents_play_on(callers)
        assert_seats_hold_the_results(site)
        assert callers.post("guest", "/api/v1/duels")["status"] == "active"
    assert "ERROR" not in site.log()  # As for a task that no worker knows.


def contents_of(file):
    with closing(sqlite3.connect(file)) as database:
        return list(database.iterdump())


@pytest.fixture
def old_site(tmp_path):
    return Site(tmp_path, **EMBEDDED, **restore(tmp_path, "")["settings"])


def test_serve_backs_sqlite_up_only_before_it_migrates(old_site, tmp_path):
    before = contents_of(tmp_path / "arcade.sqlite3")
    for _ in range(2):
        with old_site:
            [backup] = (tmp_path / "backups").iterdir()
    assert contents_of(backup) == before
    assert old_site.log().count(str(backup)) == 1


def test_serve_migrates_nothing_that_it_could_not_back_up(old_site, tmp_path):
    before = contents_of(tmp_path / "arcade.sqlite3")
    (tmp_path / "backups").touch()
    done = old_site.run("serve", "--port", old_site.port)
    [line] = done.stderr.splitlines()
    assert (done.returncode, str(tmp_path / "backups") in line) == (1, True)
    assert contents_of(tmp_path / "arcade.sqlite3") == before
