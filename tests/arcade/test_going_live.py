"""From an empty folder to a second server's game night, through `setup` and a real Caddy."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.hosts.first_night import PASSWORD, InDiscord, open_admin
from tests.leaderboards.servers import said
from tests.site import EMBEDDED, ROOT, Site, free_port, wait_for
from tests.standins.discord import ADA, HOST, MANAGE_SERVER, holding

SECOND = {"guild_id": "55", "channel_id": "56"}
# Its certificate comes from an authority of its own, which only this test trusts.
LOCAL_CADDY = """{
    admin off
    skip_install_trust
    default_bind 127.0.0.1
    auto_https disable_redirects
}
import %s
"""


@contextmanager
def caddy(folder, origin, upstream):
    folder.mkdir()
    (folder / "Caddyfile").write_text(LOCAL_CADDY % (ROOT / "deploy/Caddyfile"))
    own = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    env = {"PATH": os.environ["PATH"], "ARCADE_ORIGIN": origin, "ARCADE_UPSTREAM": upstream, **own}
    with subprocess.Popen(["caddy", "run"], cwd=folder, env=env) as process:
        try:
            wait_for(lambda: list(folder.glob("caddy/certificates/local/localhost/*.crt")))
            yield folder / "caddy/pki/authorities/local/root.crt"
        finally:
            process.kill()


@pytest.mark.database
@pytest.mark.skipif(not shutil.which("caddy"), reason="It needs Caddy.")
def test_from_an_empty_folder_to_a_second_servers_night(tmp_path, discord, new_database, new_page):
    (folder := tmp_path / "site").mkdir()
    origin = f"https://localhost:{free_port()}"
    services = new_database() | {"REDIS_URL": os.environ.get("REDIS_URL", "")}
    site = Site(
        folder, **services, DISCORD_BASE_URL=discord.url, DJANGO_SUPERUSER_PASSWORD=PASSWORD
    )
    del site.env["ARCADE_ORIGIN"]
    answers = ["--origin", origin, "--bot-token", "bot-token", "--client-secret", "client-secret"]
    answers += ["--contact", "host@example.org", "--admin", "host", "--no-input"]

    with caddy(tmp_path / "caddy", origin, f"127.0.0.1:{site.port}") as authority:
        site.env["SSL_CERT_FILE"] = str(authority)
        discord.trust = ssl.create_default_context(cafile=authority)
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        setup = subprocess.Popen(site.command("setup", *answers), env=site.env, cwd=folder, **piped)
        wait_for(lambda: (folder / "seed.key").exists() or setup.poll() is not None)
        with setup, site:
            first = setup.communicate(timeout=150)[0]
            assert re.findall(r"^  Under .* (\S+)$", first, re.M) == [
                f"{origin}{path}"
                for path in ("/accounts/discord/login/callback/", "/privacy", "/terms")
            ], first
            assert (first.count("/oauth2/authorize?"), setup.returncode) == (1, 1)
            assert not re.search(f"bot-token|client-secret|{PASSWORD}", first + site.log())

            written = (folder / ".env").read_text()
            discord.application |= {
                "redirect_uris": [f"{origin}/accounts/discord/login/callback/"],
                "privacy_policy_url": f"{origin}/privacy",
                "terms_of_service_url": f"{origin}/terms",
            }
            again = site.run("setup", "--no-input")
            assert (again.returncode, "portal:" in again.stdout) == (0, False), again.stdout
            assert (folder / ".env").read_text() == written
            assert_another_folder_is_told_so(tmp_path / "elsewhere", site, written)
            play_in_a_second_server(SimpleNamespace(url=origin), discord, new_page)


def assert_another_folder_is_told_so(folder, site, settings):
    folder.mkdir()
    (folder / ".env").write_text(settings.replace("ARCADE_SET_UP=on", ""))
    (other := Site(folder)).env = site.env | {"ARCADE_DATA_DIR": str(folder), **EMBEDDED}
    [line] = other.run("setup", "--no-input").stderr.splitlines()
    assert "though this site has been set up" in line  # Which only Discord could tell it.


def play_in_a_second_server(site, discord, new_page):
    server = InDiscord(discord, site)
    assert "is approved" in said(server.approve(holding(0, HOST)))
    manager = holding(MANAGE_SERVER, ADA)
    assert "Ask the site's host" in said(server.send(discord.command(member=manager, **SECOND)))
    host = open_admin(site, new_page)
    expect(host.locator("#to-do")).to_contain_text("Nothing is being deleted")
    host.goto(f"{site.url}/admin/accounts/siteoptions/")
    host.locator("[name=open_to_servers]").check()
    with host.expect_navigation():
        host.locator("[name=_save]").click()
    host.goto(site.url)
    expect(host.get_by_role("link", name="Add to Discord")).to_have_attribute(
        "href", re.compile("=42&")
    )

    assert "is approved" in said(server.approve(manager, **SECOND))
    pages = server.play_a_night(new_page, **SECOND)
    pages[0].goto(f"{site.url}/servers/55")
    expect(pages[0].locator("#board tbody tr")).to_have_count(2)
