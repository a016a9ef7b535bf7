"""`serve` on the database of release 0.1.0."""

import sqlite3
from contextlib import closing

import pytest

from tests.site import EMBEDDED, Site, wait_for
from tests.upgrades.upgrading import assert_same_answers, restore, upgraded


def as_changed_on_purpose(callers, who, path, old):
    if isinstance(old, dict) and old.get("head"):  # It was the last event's hash.
        duel = next(duel for duel in callers.old["duels"].values() if duel["id"] == old["id"])
        events = callers.get(duel["players"][0], f"{path}/bundle").json()["events"]
        [ended] = [event for event in events if event["type"] == "duel_ended"]
        old = old | {"head": ended["hash"]}
    if isinstance(old, dict) and old.get("opponent", {}).get("name") == "Open seat":
        old = old | {"opponent": old["opponent"] | {"name": "A friend"}}
    if path.endswith("/build"):  # A sign is no longer part of it.
        return {"at": [100, 29, 103], "size": 1}
    closed = callers.path_of("opted out")  # Taking practice off the boards now closes it too.
    if who == "nobody" and path.startswith(closed):
        return 404
    if path == closed:
        return old | {"public": False, "counts_on": None}
    resigned = callers.path_of("shared")  # After its sixth move. The engine's lead is now cut off.
    if path == resigned:
        return old | {"opponent": {"round": 6}}
    return old[:6] if path.startswith(f"{resigned}/moves") else old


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


@pytest.mark.usefixtures("short_lived_jev")
def test_the_site_goes_on(tmp_path, new_database, jev):
    with upgraded("0.1.0", tmp_path, new_database() | jev.env) as (site, callers):
        assert_same_answers(callers, as_changed_on_purpose)
        assert_sharing_and_hiding_hold(callers)
        assert_seats_hold_the_results(site)
        assert_duels_play_to_the_end(callers)
        assert_agents_play_on(callers)
        assert_seats_hold_the_results(site)
        assert callers.post("guest", "/api/v1/duels")["status"] == "active"


def contents_of(file):
    with closing(sqlite3.connect(file)) as database:
        return list(database.iterdump())


@pytest.fixture
def old_site(tmp_path):
    return Site(tmp_path, **EMBEDDED, **restore("0.1.0", tmp_path, "")["settings"])


def test_serve_backs_sqlite_up_only_before_it_migrates(old_site, tmp_path):
    before = contents_of(tmp_path / "arcade.sqlite3")
    for _ in range(2):
        with old_site:
            [backup] = (tmp_path / "backups").iterdir()
    assert contents_of(backup / "arcade.sqlite3") == before
    assert old_site.log().count(str(backup)) == 1


def test_serve_migrates_nothing_that_it_could_not_back_up(old_site, tmp_path):
    before = contents_of(tmp_path / "arcade.sqlite3")
    (tmp_path / "backups").touch()
    done = old_site.run("serve", "--port", old_site.port)
    [line] = done.stderr.splitlines()
    assert (done.returncode, str(tmp_path / "backups") in line) == (1, True)
    assert contents_of(tmp_path / "arcade.sqlite3") == before
