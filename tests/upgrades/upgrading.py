"""Today's `serve` on the database of a release, as that release's `make.py` left it."""

import json
import lzma
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import ANY

import httpx
import psycopg
from websockets.sync.client import connect

from arcade.base.background import app
from arcade.base.environment import KEYS
from duels.game.record import verifier
from tests.duels.players import is_playing
from tests.duels.remote import hear, send
from tests.site import Site, wait_for
from tests.upgrades.answers import as_far_as, gist

CSRF = "c" * 32
WAYS = ["up", "right", "down", "left"]
# Sweeps whose modules have moved since 0.2.0. A worker logs one that was left queued, and drops it.
RENAMED = {
    "leaderboards.heats.tasks.advance_nights",
    "leaderboards.pairing.tasks.hand_old_runs_to_the_engine",
}


def unpack(release, name):
    return lzma.decompress((Path(__file__).parent / release / name).read_bytes()).decode()


def restore(release, folder, url):
    """Give what the release answered on that data."""
    if url:
        with psycopg.connect(url) as database:
            database.execute(unpack(release, "postgresql.sql.xz"))
    else:
        with closing(sqlite3.connect(folder / "arcade.sqlite3")) as database:
            database.executescript(unpack(release, "sqlite.sql.xz"))
    return json.loads(unpack(release, "postgresql.json.xz" if url else "sqlite.json.xz"))


class Callers:
    """Everyone who had a cookie or a token, with that alone."""

    def __init__(self, http, old):
        self.http, self.old = http, old

    def get(self, who, path):
        return self.http.get(path, headers=self.old["callers"][who])

    def send(self, who, path, **body):
        headers = {"X-CSRFToken": CSRF, **self.old["callers"][who]}
        headers["Cookie"] = f"csrftoken={CSRF}; {headers.get('Cookie', '')}".strip()
        return self.http.post(path, json=body, headers=headers)

    def post(self, who, path, **body):
        response = self.send(who, path, **body)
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
                send(socket, type="move", round=round_, directions=WAYS * 16)
                duel = hear(socket, lambda heard, sent=round_: heard["you"]["round"] > sent)

    def verified(self, who, path):
        wait_for(lambda: self.get(who, path).json()["verified"] is not None, what=path)
        duel = self.get(who, path).json()
        assert verifier.verify(self.get(who, f"{path}/bundle").json(), duel["head"]).verified
        return duel


def assert_same_answers(callers, as_changed_on_purpose):
    for who, path, old in callers.old["answers"]:
        old = reworded(as_changed_on_purpose(callers, who, path, old))
        if isinstance(old, dict):  # Snapshots had it until 0.2.0.
            old = {name: old[name] for name in old if name != "shared"}
            if old.get("rated") or old.get("pairing"):
                old = old | {"counts_on": "ratings"}
            if old.get("daily") or old.get("counts_on") == "night":  # And a pacer.
                old = old | {"opponent": None, "outcome": None, "can_stop": False, "decided": ANY}
            if old.get("deadline"):
                old = old | {"deadline": as_put_off(old)}
            if path.endswith("/coach") and old.get("ready") and not old.get("odds"):
                assert_reviewed_again(callers, who, path, old)
                continue
        response = callers.get(who, path)
        new = gist(path, response.status_code, response.content)
        assert as_far_as(old, new) == old, (who, path)


@dataclass
class NamesOneOf:
    moves: tuple[str, str]

    def __eq__(self, sentence):
        return any(move.capitalize() in sentence for move in self.moves)

    __hash__ = None


def reworded(old):
    """Up to 0.3.0, a reason named no move, and a night's race was called a heat."""
    if isinstance(old, list):
        return [*map(reworded, old)]
    if not isinstance(old, dict):
        return old.replace("in the heat.", "in the race.") if isinstance(old, str) else old
    if old.get("reason") and "played" in old:
        return old | {"reason": NamesOneOf((old["played"], old["better"]))}
    return {name: reworded(part) for name, part in old.items()}


def assert_reviewed_again(callers, who, path, old):
    """Up to 0.3.0, a classic duel was judged in other units."""
    wait_for(lambda: callers.get(who, path).json()["ready"])
    new = callers.get(who, path).json()
    assert [*map(bool, new["seats"])] == [*map(bool, old["seats"])]
    assert any(new["odds"]["curves"])


def as_put_off(duel):
    """Up to 0.3.0, a challenge and a machine each waited for a day."""
    days = 6 if duel["status"] == "waiting" else 0
    if (duel["opponent"] or {}).get("kind") in ("engine", "jev"):
        days = 29
    return (datetime.fromisoformat(duel["deadline"]) + timedelta(days)).isoformat()


def restore_as_a_nightly_backup(site):
    """In the form that 0.3.0 gave them: the database and two keys, with no checksums."""
    (backup := site.data_dir / "backups/nightly-2025-04-01").mkdir(parents=True)
    for name, setting in KEYS.items():
        (backup / name).write_text(site.env.pop(setting) + "\n")
    if url := site.env["DATABASE_URL"]:
        subprocess.run(["pg_dump", "-Fc", "-f", backup / "arcade.dump", url], check=True)
        with psycopg.connect(url) as database:
            database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    else:
        shutil.move(site.data_dir / "arcade.sqlite3", backup)
    done = site.run("restore")
    assert done.returncode == 0, done.stderr


@contextmanager
def upgraded(release, folder, env, discord=None):
    """Gives the site and its `Callers`. If the release's clock had stopped, the site's has too."""
    env = env | {"REDIS_URL": os.environ.get("REDIS_URL", ""), "ARCADE_RATE_LIMITS": "off"}
    old = restore(release, folder, env["DATABASE_URL"])
    if discord:
        discord.restore(deepcopy(old["posts"]))
    if env["REDIS_URL"]:  # Without it, no queue outlives its process.
        for name, arguments, queue in old["queued"]:
            if name not in RENAMED:
                app.send_task(name, arguments, queue=queue)

    site = Site(folder, **env | old["settings"])
    if release == "0.3.0":
        restore_as_a_nightly_backup(site)
    if "now" in old:
        site.stop_clock(old["now"])
    with site, httpx.Client(base_url=site.url, timeout=30) as http:
        yield site, Callers(http, old)
    assert "ERROR" not in site.log()  # As for a task that no worker knows.
