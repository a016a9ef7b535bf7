"""What docs/hosting.md tells a host to do, done with real processes."""

import shutil
import stat
import subprocess

import httpx
import pytest

from duels.game.record import verifier
from tests.agents.client import PASSWORD
from tests.duels.remote import Remote, hear
from tests.site import EMBEDDED, ROOT, Site, wait_for


def succeed(site, *command):
    done = site.run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def live_a_little(site):
    """Leave an ended duel, an unfinished one, and an agent with a place on the island."""
    ada = Remote(site)
    ada.start()
    with ada.connect() as socket:
        ada.move(socket, 5)
    ada.post("resign")
    ended = wait_for(lambda: ada.look()["verified"] and ada.duel)
    ada.start()
    with ada.connect() as socket:
        ada.move(socket, 5)
    account = {"username": "mover", "password": PASSWORD}
    token = httpx.post(f"{site.url}/api/v1/agents", json=account).json()["token"]
    return ada, ended, token, tell_island(site, token, "goto ~9 ~9", "map 4")


def tell_island(site, token, *commands):
    path, headers = "/games/blocks-world/api/commands", {"Authorization": f"Bearer {token}"}
    reply = httpx.post(site.url + path, json={"commands": commands}, headers=headers)
    return reply.json()["results"][-1]["data"]


def assert_life_goes_on(site, ada, ended, token, island_map):
    again = Remote(site, cookies=ada.http.cookies)
    again.duel = ada.duel
    with again.connect() as socket:
        assert hear(socket)["you"] == ada.duel["you"]
        assert again.move(socket, 5)["you"]["round"] == 10
    bundle = again.http.get(f"/api/v1/duels/{ended['id']}/bundle").json()
    assert verifier.verify(bundle, ended["head"]).verified
    assert tell_island(site, token, "map 4") == island_map
    assert Remote(site).start()["status"] == "active"  # New ids follow on from the old.


def copy_keys(source, folder):
    folder.mkdir()
    for key in source.glob("*.key"):
        shutil.copy(key, folder)


def test_backup_and_restore_with_the_keys(tmp_path, new_database, migrated):
    original, restored, backup = new_database(), new_database(), tmp_path / "backup"
    with Site(migrated(tmp_path), **original) as site:
        life = live_a_little(site)
        if original["DATABASE_URL"]:
            dump = subprocess.check_output(["pg_dump", "-Fc", original["DATABASE_URL"]])
            copy_keys(tmp_path, backup)
            subprocess.run(["pg_restore", "-d", restored["DATABASE_URL"]], input=dump, check=True)
        else:
            succeed(site, "backup", backup)
    assert stat.S_IMODE((backup / "seed.key").stat().st_mode) == 0o600
    with Site(backup, **restored) as site:
        assert_life_goes_on(site, *life)


@pytest.mark.full
def test_the_move_from_sqlite(tmp_path, new_database):
    """To PostgreSQL where the tests have one, else to another SQLite database."""
    documented = (ROOT / "docs/hosting.md").read_text().replace("\\\n", "")
    [dumpdata] = [
        line for line in documented.splitlines() if line.startswith("tile-arcade dumpdata")
    ]
    with Site(tmp_path, **EMBEDDED) as site:
        life = live_a_little(site)
        assert not (tmp_path / "backups").exists()  # A new database has nothing to lose.
    succeed(site, *dumpdata.split()[1:])

    copy_keys(tmp_path, tmp_path / "new")
    moved = Site(tmp_path / "new", **new_database())
    succeed(moved, "migrate")
    succeed(moved, "loaddata", tmp_path / "arcade.jsonl")
    with moved:
        assert_life_goes_on(moved, *life)


@pytest.mark.once
def test_a_wrong_or_missing_seed_key_stops_start_up_with_the_cause(
    tmp_path, new_database, migrated
):
    database = new_database()
    with Site(migrated(tmp_path), **database) as site:
        ada, ended, *_ = live_a_little(site)
    assert "nothing to abandon" in site.run("abandon_seed_key", "--apply").stderr

    wrong = Site(tmp_path, **database, ARCADE_SEED_KEY="w" * 40).run("serve", "--port", site.port)
    (tmp_path / "seed.key").unlink()
    for done in (wrong, site.run("serve", "--port", site.port)):
        [line] = done.stderr.splitlines()
        assert (done.returncode, "ARCADE_SEED_KEY" in line) == (1, True)

    assert "would delete 1 duels" in succeed(site, "abandon_seed_key")
    succeed(site, "abandon_seed_key", "--apply")
    with site:
        assert ada.http.get(ada.path).status_code == 404
        assert verifier.verify(ada.http.get(f"/api/v1/duels/{ended['id']}/bundle").json()).ended


@pytest.mark.once
def test_behind_an_https_proxy(start_site):
    origin = "https://arcade.example.org:8443"
    site = start_site(ARCADE_ORIGIN=f" {origin.upper()}/")
    assert "no issues" in succeed(site, "check", "--deploy", "--fail-level", "WARNING")

    home = httpx.get(site.url, headers={"Host": "arcade.example.org"})
    assert "Secure" in home.headers["Set-Cookie"]
    assert "max-age" in home.headers["Strict-Transport-Security"]
    assert "unsafe" not in home.headers["Content-Security-Policy"]
    plain = httpx.get(f"{site.url}/watch", headers={"X-Forwarded-Proto": "http"})
    assert plain.headers["Location"] == f"{origin}/watch?redirected=https"
    again = httpx.get(f"{site.url}/watch?redirected=https", headers={"X-Forwarded-Proto": "http"})
    assert (again.status_code, "X-Forwarded-Proto: https" in again.text) == (400, True)

    token = home.cookies["csrftoken"]
    for sent_from, status in [(origin, 201), ("https://elsewhere.example.org", 403)]:
        headers = {"Origin": sent_from, "X-CSRFToken": token, "Cookie": f"csrftoken={token}"}
        assert (
            httpx.post(f"{site.url}/api/v1/duels", json={}, headers=headers).status_code == status
        )


def test_health_metrics_and_logs(start_site, jev, admin_client):
    jev.mode = 401
    site = start_site(**jev.env, ARCADE_METRICS_TOKEN="metrics-token")
    wait_for(lambda: httpx.get(f"{site.url}/healthz").raise_for_status().json()["background"])
    ada = Remote(site)
    ada.start("jev")
    wait_for(lambda: ada.look()["opponent"]["paused"])

    def metrics(token):
        return httpx.get(f"{site.url}/metrics", headers={"Authorization": f"Bearer {token}"})

    assert metrics("guess").status_code == 403
    assert "arcade_duels_paused 1.0" in metrics("metrics-token").text
    assert "arcade_jev_requests_today 1.0" in admin_client.get("/metrics").text

    httpx.get(f"{site.url}/discord/launch?token=launch-token")
    keys = [path.read_text().strip() for path in site.data_dir.glob("*.key")]
    assert "did not accept the API key" in site.log()
    for secret in (jev.key, "metrics-token", "launch-token", ada.http.cookies["sessionid"], *keys):
        assert secret not in site.log()
