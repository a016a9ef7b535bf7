"""`doctor`, against a live site behind a proxy, and the stand-ins for TypeSafe and Discord."""

import contextlib
import re
from io import StringIO

import httpx
import pytest
from django.core.management import CommandError, call_command

from arcade.accounts.models import Player
from tests.site import Site, free_port, wait_for
from tests.standins.proxy import ProxyStandIn

# Its site is embedded on both set-ups. `test_going_live.py` runs `doctor` on PostgreSQL.
pytestmark = [pytest.mark.django_db, pytest.mark.once]


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with ProxyStandIn() as proxy:
        env = {"DATABASE_URL": "", "REDIS_URL": "", "ARCADE_ORIGIN": proxy.url, "ARCADE_PROXIES": 1}
        with Site(migrated(tmp_path_factory.mktemp("site")), **env) as site:
            site.proxy, proxy.upstream_port = proxy, site.port
            wait_for(lambda: httpx.get(f"{site.url}/healthz").json()["background"])
            yield site


@pytest.fixture(autouse=True)
def all_set_up(site, jev, discord, settings):
    site.proxy.reset()
    settings.ARCADE_ORIGIN = origin = site.proxy.url
    settings.SECRET_KEY = (site.data_dir / "secret.key").read_text().strip()
    discord.application["redirect_uris"] = [f"{origin}/accounts/discord/login/callback/"]
    discord.application["interactions_endpoint_url"] = f"{origin}/discord/interactions"
    discord.application["privacy_policy_url"] = f"{origin}/privacy"
    discord.application["terms_of_service_url"] = f"{origin}/terms"
    settings.ARCADE_CONTACT = discord.env["ARCADE_CONTACT"] = "host@example.org"
    call_command("register_discord_commands", stdout=StringIO())


def faults():
    output = StringIO()
    with contextlib.suppress(CommandError):
        call_command("doctor", stdout=output)
    assert "hush" not in output.getvalue()
    return "\n".join(re.findall(r"^FAIL.*(?:\n  .*)*", output.getvalue(), re.M))


def test_the_command_passes_a_sound_site_and_fails_another(site, jev, discord, monkeypatch):
    done = site.run("doctor")
    assert (done.returncode, done.stdout.count("skip  ")) == (0, 6)
    assert "Nobody can sign in to the admin" in done.stdout

    monkeypatch.setattr(
        site, "env", site.env | discord.env | {k: str(v) for k, v in jev.env.items()}
    )
    done = site.run("doctor")
    assert (done.returncode, done.stdout.count("ok    "), len(jev.requests)) == (0, 9, 1)
    assert "198.51.100.7" in done.stdout

    jev.has_credit = False
    done = site.run("doctor")
    assert (done.returncode, done.stderr) == (1, "CommandError: To mend: TypeSafe.\n")


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        ({"drops": {"Upgrade"}}, "Upgrade, Connection"),
        ({"hops": []}, "set ARCADE_PROXIES=0"),
        ({"hops": ["198.51.100.7", "198.51.100.8"]}, "Set ARCADE_PROXIES=2"),
        ({"hops": ["unknown"]}, "append one"),
        (
            {"drops": {"X-Forwarded-For"}, "headers": {"CF-Connecting-IP": "203.0.113.6"}},
            "trusted_proxies",
        ),
        ({"headers": {"Host": "web"}}, "Host header"),
    ],
)
def test_a_proxys_fault_gets_its_cure(site, change, cure):
    vars(site.proxy).update(change)
    assert cure in faults()


def test_a_site_that_is_down_behind_a_working_proxy_is_not_blamed_on_the_proxy(site, monkeypatch):
    monkeypatch.setattr(site.proxy, "upstream_port", free_port())
    found = faults()
    assert ("the site behind it is down" in found, "Have the proxy" in found) == (True, False)


def test_setup_makes_no_admin_who_cannot_sign_in_and_mends_one(monkeypatch, discord):
    discord.accepts_endpoint = lambda url: True  # This site does not have its public key.

    def set_up(password):
        monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", password)
        call_command("setup", admin="host", no_input=True, stdout=StringIO())

    for password in ("", "short"):
        with pytest.raises(CommandError, match="DJANGO_SUPERUSER_PASSWORD"):
            set_up(password)
    assert not Player.objects.exists()
    Player.objects.create_superuser("host")  # As release 0.3.0 did.
    set_up("a long enough password")
    assert Player.objects.get().check_password("a long enough password")


def test_setup_goes_no_further_with_a_site_that_is_not_this_folders(settings, discord):
    settings.SECRET_KEY, discord.registered[:] = "hush" * 10, []
    with pytest.raises(CommandError, match="Go to its folder"):
        call_command("setup", no_input=True, stdout=StringIO())
    assert not discord.registered


def test_a_proxy_that_replaces_the_header_and_adds_a_port_is_sound(site):
    site.proxy.drops, site.proxy.hops = {"X-Forwarded-For"}, ["198.51.100.7:50001"]
    assert not faults()


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("SECRET_KEY", "hush" * 10, "own settings and keys"),
        ("TYPESAFE_API_KEY", "hush", "Copy TYPESAFE_API_KEY"),
        ("JEV_MODEL", "jev-0.0.1", "Unknown model: jev-0.0.1"),
        ("DISCORD_CLIENT_SECRET", "hush", "OAuth2 page"),
        ("DISCORD_CLIENT_ID", "43", "one application"),
        ("DISCORD_BOT_TOKEN", "hush", "Reset Token"),
        ("DISCORD_CLIENT_ID", "", "Set DISCORD_CLIENT_ID"),
        ("DISCORD_PUBLIC_KEY", "0" * 64, "Set DISCORD_PUBLIC_KEY="),
    ],
)
def test_a_wrong_setting_gets_its_cure(settings, name, value, cure):
    setattr(settings, name, value)
    assert cure in faults()


@pytest.mark.parametrize("name", ["ARCADE_ORIGIN", "TYPESAFE_BASE_URL", "DISCORD_BASE_URL"])
def test_an_address_where_nothing_listens_is_named(settings, name):
    setattr(settings, name, f"http://127.0.0.1:{free_port()}")
    assert name in faults()


def test_what_is_left_to_do_at_the_services(jev, discord):
    jev.has_credit = False
    discord.registered.pop()
    discord.application["redirect_uris"] = ["https://old.example.org/"]
    discord.application["privacy_policy_url"] = None
    found = faults()
    for cure in ("Add credit", "register_discord_commands", "under OAuth2, Redirects", "/privacy"):
        assert cure in found

    jev.has_credit, jev.mode = True, "nonsense"
    discord.application["interactions_endpoint_url"] = None
    found = faults()
    assert "answer cannot be used" in found
    assert "Interactions Endpoint URL" in found


def test_only_the_doctor_may_see_the_proxies(site):
    assert httpx.get(f"{site.url}/healthz/caller").status_code == 403


def test_each_of_the_activitys_steps_gets_its_cure(start_site, discord, settings):
    settings.DISCORD_ACTIVITY, settings.DISCORD_ACTIVITY_ORIGIN = True, discord.url
    assert "Enable Activities" in faults()
    discord.application["flags"] = 1 << 17
    assert "register_discord_commands" in faults()
    call_command("register_discord_commands", stdout=StringIO())
    assert "URL Mappings" in faults()
    settings.DISCORD_ACTIVITY_ORIGIN = start_site(**discord.env, DISCORD_ACTIVITY="on").url
    assert faults() == ""
