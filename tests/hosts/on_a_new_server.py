"""A host's first weeks, on a fresh Debian with real systemd. `make test-live` runs this.

The commands are read from the README and docs/hosting.md, and the code is the last commit's. The
one step that they lack is an `.env` that names Discord's stand-in and Caddy's local authority.
"""

import fcntl
import re
import ssl
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.duels.pages import cells, choose, play
from tests.hosts.first_night import PASSWORD, InDiscord, open_admin
from tests.hosts.server import AUTHORITIES, REPOSITORY, Server
from tests.leaderboards.servers import said
from tests.leaderboards.test_night_page import give_up
from tests.site import wait_for
from tests.standins.discord import HOST, holding

SITE = SimpleNamespace(url="https://localhost")
CADDYS_AUTHORITY = "/var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt"
TRUSTED = "/etc/trusted.crt"
KEEP_ANSWERS = {r"\[Enter .*\]: ": ""}
PORTAL = {
    "Redirects": "redirect_uris",
    "Privacy": "privacy_policy_url",
    "Terms": "terms_of_service_url",
}


class Host:
    def __init__(self, server, discord):
        self.server, self.discord, self.updater = server, discord, ExitStack()

    def go_live(self, has_slips):
        """The README's commands."""
        *before, self.last_command = self.server.commands("README.md", "Go live")
        for command in before:
            self.server.type(command.replace("ADDRESS", REPOSITORY))
        self.server.as_root(f"cp {AUTHORITIES} {TRUSTED}")
        return self.answer_from_the_start(has_slips)

    def answer_from_the_start(self, has_slips=False, fails=False):
        server = self.server
        server.type(f"echo DISCORD_BASE_URL={self.discord.url} >> .env")
        server.type(f"echo SSL_CERT_FILE={TRUSTED} >> .env")
        secrets = iter(["wrong-secret", "client-secret"][not has_slips :])
        if has_slips:  # And the server's own updater is still at work.
            lock = self.updater.enter_context(server.path("/var/lib/dpkg/lock-frontend").open("w"))
            fcntl.lockf(lock, fcntl.LOCK_EX)
        replies = {
            r"Waiting for another program": self.updater.close,
            r"The site's address.*: ": "localhost",
            r"The bot token.*: ": "bot-token",
            r"The client secret.*: ": lambda: next(secrets),
            r"An email address.*: ": "host@example.org",
            r"A TypeSafe key.*: ": "",
            r"Waiting .*to answer": self.trust_caddy,
            r"Username.*: ": "host",
            r"Password.*: ": PASSWORD,
            r"Press Enter once": self.fill_in_portal,
        }
        return server.type(self.last_command, replies, fails)

    def trust_caddy(self):
        authority = self.server.path(CADDYS_AUTHORITY)
        with self.server.path(TRUSTED).open("a") as trusted:
            trusted.write(wait_for(lambda: authority.exists() and authority.read_text()))
        self.discord.trust = ssl.create_default_context(cafile=authority)

    def fill_in_portal(self):
        for label, field in PORTAL.items():
            [url] = re.findall(rf"Under .*{label}.* (https:\S+)", self.server.shown)
            self.discord.application[field] = [url] if field == "redirect_uris" else url
        return ""

    def status_of(self, path):
        with suppress(httpx.TransportError):
            return httpx.get(SITE.url + path, verify=self.discord.trust).status_code
        return None

    def wait_for_site(self):
        wait_for(lambda: self.status_of("/healthz") == 200, 120, "the site")

    def service(self, name):
        return self.server.as_root(f"systemctl show --value --property {name} tile-arcade")

    def process(self):
        everything = self.server.nspawn.children(recursive=True)
        [serve] = [each for each in everything if each.cmdline()[-1:] == ["serve"]]
        return serve


def make_a_move(page):
    expect(page.locator("#you-board .tile").first).to_be_visible()
    play(page, 1)


def assert_nothing_is_lost(host, player, guest):
    host.wait_for_site()
    player.reload()
    expect(player.locator("#podium bdi")).to_have_count(2)
    guest.reload()
    make_a_move(guest)
    assert "FAIL" not in host.server.type("(cd / && tile-arcade doctor)")


def assert_the_site_is_confined(host):
    server, serve = host.server, host.process()
    assert serve.uids().real == int(server.as_root("id -u tile-arcade")) != 0
    limits = Path(f"/proc/{serve.pid}/limits").read_text()
    assert int(re.search(r"open files +(\d+)", limits)[1]) > 1024
    server.type("touch ~/diary && chmod a+rw ~/diary")
    as_site = f"nsenter -m -t {host.service('MainPID')} setpriv --reuid tile-arcade --clear-groups"
    clone = f"{server.home}/tile-arcade"
    for trial in (f"! -e {server.home}/diary", f"! -w {clone}/arcade", f"-w {clone}/.data"):
        server.as_root(f"{as_site} test {trial}")
    assert server.path("~/tile-arcade/.env").stat().st_mode & 0o007 == 0
    if server.user != "root":  # Whose clone must stay their own to pull into, or to delete.
        assert not server.type("find . -path ./.data -prune -o -user root -print").strip()
    plain = httpx.get("http://localhost/watch")
    assert plain.headers["Location"] == f"{SITE.url}/watch"


def assert_a_killed_child_is_replaced(host, page):
    def have_a_duel_verified():
        choose(page, SITE)
        make_a_move(page)
        give_up(page)
        duel = page.url.replace("/duels/", "/api/v1/duels/")
        wait_for(lambda: page.request.get(duel).json()["verified"])

    serve = host.process()
    have_a_duel_verified()
    children = [each for each in serve.children() if "in_child" in " ".join(each.cmdline())]
    assert children
    for child in children:
        child.kill()
    have_a_duel_verified()
    assert (host.process(), host.service("OOMPolicy")) == (serve, "continue")


def lose_the_data_and_restore(host, guest):
    server = host.server
    saved = cells(guest)
    server.follow("Backup and restore")
    server.type("cp -r ~/tiles-backup /tmp/fetched")  # As `scp` would read it.
    make_a_move(guest)

    server.type("sudo rm -r .data")
    refusal = "though this site has been set up"
    wait_for(lambda: refusal in server.as_root("journalctl --no-pager -u tile-arcade"), 120)
    assert host.status_of("/") == 502
    cures = server.type("tile-arcade doctor", fails=True)
    assert (refusal in cures, "the site behind it is down" in cures) == (True, True)

    server.follow("Backup and restore", 1)
    host.wait_for_site()
    expect(guest.locator("#note-text")).to_contain_text("went back")
    assert cells(guest) == saved


def move_the_data_after_two_slips(host):
    server, serve = host.server, host.process()
    server.type("mkdir ~/papers && touch ~/papers/diary && echo 'ARCADE_DATA_DIR=~/papers' >> .env")
    assert "such as diary" in server.type("make live", fails=True)
    server.type("sed -i s/papers/tiles/ .env")
    assert "move that folder first" in server.type("make live", fails=True)
    assert (server.type("ls ~/papers").split(), host.process()) == (["diary"], serve)
    for command in ("sudo systemctl stop tile-arcade", "sudo mv .data ~/tiles", "make live"):
        server.type(command, KEEP_ANSWERS)


def lose_the_settings_too_and_restore(host):
    """As on a new server, where only Discord remembers the site."""
    host.server.type("sudo rm -r .data .env")
    assert "though this site has been set up" in host.answer_from_the_start(fails=True)
    assert host.status_of("/") == 502
    host.server.follow("Backup and restore", 1)
    host.server.type(host.last_command, KEEP_ANSWERS)


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("first_installed", ["HEAD", "7dc2dac"])
@pytest.mark.parametrize("user", ["root", "ada"])
@pytest.mark.parametrize("debian", ["trixie", "bookworm"])
def test_a_host_follows_the_manual(debian, user, first_installed, tmp_path, discord, new_page):
    with Server(tmp_path / "server", debian, user) as server:
        server.hand_over()
        server.publish(first_installed)
        host = Host(server, discord)
        shown = host.go_live(has_slips=first_installed == "HEAD")
        assert "/oauth2/authorize?client_id=42" in shown
        assert not re.search(f"bot-token|client-secret|{PASSWORD}", shown)

        in_discord = InDiscord(discord, SITE)
        assert "is approved" in said(in_discord.approve(holding(0, HOST)))
        player, _ = in_discord.play_a_night(new_page)
        expect(open_admin(SITE, new_page).locator("#to-do")).to_be_visible()
        guest = new_page(ignore_https_errors=True)
        choose(guest, SITE)
        make_a_move(guest)

        if first_installed != "HEAD":
            server.type(".venv/bin/tile-arcade backup ~/old-backup")
            server.publish("HEAD")
            server.follow("Upgrades", replies=KEEP_ANSWERS)
            assert_nothing_is_lost(host, player, guest)
            for command in server.commands("docs/hosting.md", "Backup and restore", 1):
                server.type(command.replace("tiles-backup", "old-backup"))
            assert_nothing_is_lost(host, player, guest)
        server.reboot()
        assert_nothing_is_lost(host, player, guest)
        assert_the_site_is_confined(host)
        assert_a_killed_child_is_replaced(host, new_page(ignore_https_errors=True))
        assert "Traceback" not in server.as_root("journalctl --no-pager -u tile-arcade")
        lose_the_data_and_restore(host, guest)
        assert_nothing_is_lost(host, player, guest)
        lose_the_settings_too_and_restore(host)
        assert_nothing_is_lost(host, player, guest)
        move_the_data_after_two_slips(host)
        assert_nothing_is_lost(host, player, guest)
        caddys_log = server.as_root("journalctl --no-pager --boot -u caddy")
        assert '"request":' not in caddys_log, "it names a visitor's address and link"
