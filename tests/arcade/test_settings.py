"""What hosts type either works, or stops with one line that names the cure and holds no secret."""

import os
import re
import runpy
import subprocess
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.site import ROOT, Site

EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}


@pytest.fixture
def read_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(**env):
        with mock.patch.dict(os.environ, env, clear=True):
            return runpy.run_path(ROOT / "arcade/settings.py")

    return read


def stops_with(done):
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    return line


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("JEV_MODEL", "jev-latest", "pinned"),
        ("ARCADE_ORIGIN", "arcade.example.org", "https://"),
        ("ARCADE_ORIGIN", "https://me:hush@arcade.example.org", "https://"),
        ("JEV_TIMEOUT_MS", "soon", "whole number"),
        ("DISCORD_ALLOWED_CHANNELS", "general", "SERVER_ID:CHANNEL_ID"),
        ("DISCORD_CLIENT_ID", "hush", "digits"),
        ("DISCORD_BOT_TOKEN", "Bot hush", "alone"),
        ("TYPESAFE_API_KEY", "“hush”", "alone"),
        ("TYPESAFE_API_KEY", '"hush', "alone"),
        ("TYPESAFE_BASE_URL", "api.typesafe.ai", "https://"),
        ("typesafe_api_key", "hush", "TYPESAFE_API_KEY"),
        ("Arcade_Seed_Key", "hush" * 10, "ARCADE_SEED_KEY"),
        ("DATABASE_URL", "mysql://arcade:hush@127.0.0.1/arcade", "postgresql://"),
        ("DATABASE_URL", "postgresql://arcade:hush/9k@127.0.0.1/arcade", "%2F"),
        ("DATABASE_URL", "postgresql://arcade:12/hush@127.0.0.1/arcade", "%2F"),
        ("DATABASE_URL", "postgresql://arcade:12?hush@127.0.0.1/arcade", "%3F"),
        ("DATABASE_URL", "postgresql://arcade:[hush]@127.0.0.1/arcade", "%5B"),
        ("DATABASE_URL", "postgresql://arcade:hush", "port"),
        ("REDIS_URL", "redis://:hush#1@127.0.0.1", "%23"),
        ("REDIS_URL", "127.0.0.1", "redis://"),
    ],
)
def test_a_bad_setting_is_named_with_its_cure(read_settings, name, value, cure):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} .*{cure}") as refusal:
        read_settings(**{name: value})
    assert "hush" not in str(refusal.value)


def test_quotes_that_docker_keeps_are_dropped_except_from_a_key_that_has_sealed_seeds(
    read_settings,
):
    key = f'"{"k" * 32}"'
    read = read_settings(TYPESAFE_API_KEY='"abc"', JEV_TIMEOUT_MS="'7'", ARCADE_SEED_KEY=key)
    assert (read["TYPESAFE_API_KEY"], read["JEV_TIMEOUT_MS"]) == ("abc", 7)
    assert read["ARCADE_SEED_KEY"] == key


def test_an_encoded_password_is_read(read_settings):
    read = read_settings(DATABASE_URL="postgresql://arcade:Xy%2F9k@127.0.0.1/arcade")
    assert read["DATABASES"]["default"]["PASSWORD"] == "Xy/9k"


def test_an_env_file_saved_on_windows_is_read_like_a_clean_one(read_settings, tmp_path):
    text = (ROOT / ".env.example").read_text() + "JEV_FOR_GUESTS = OFF \nJEV_MODEL='Jev-2.0.0'\n"
    (tmp_path / ".env").write_text(
        "JEV_TIMEOUT_MS=7\n" + text.replace("JEV_TIMEOUT_MS=", "#"), "utf-8-sig", newline="\r\n"
    )
    read = read_settings()
    assert (read["JEV_TIMEOUT_MS"], read["JEV_MODEL"]) == (7, "jev-2.0.0")
    assert not read["JEV_FOR_GUESTS"]


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_an_env_file_that_is_not_utf_8_stops_only_what_needs_it(tmp_path, encoding):
    (tmp_path / ".env").write_text("# Clé\nTYPESAFE_API_KEY=hush\n", encoding)
    site = Site(tmp_path, **EMBEDDED)
    assert ".env is not UTF-8" in stops_with(site.run("serve", "--port", site.port))
    assert site.run("verify", ROOT / "tests/duels/game/bundle-format-1.json").returncode == 0


@pytest.mark.parametrize(
    ("listen", "origin", "for_guests"),
    [
        ("", "", True),
        ("127.0.0.1:9000", "http://localhost:9000", True),
        ("0.0.0.0:8787", "", False),
        ("8787", "", False),
        ("", "https://arcade.example.org", False),
    ],
)
def test_under_compose_guests_get_jev_only_on_loopback(read_settings, listen, origin, for_guests):
    typed = {"ARCADE_LISTEN": listen, "ARCADE_ORIGIN": origin}
    passed = re.findall(
        r"(ARCADE_\w+): \$\{(\w+):-(.*?)\}", (ROOT / "docker-compose.yml").read_text()
    )
    env = {name: typed[source] or default for name, source, default in passed}
    assert read_settings(**env, ARCADE_SERVED_AT="0.0.0.0:8787")["JEV_FOR_GUESTS"] == for_guests


def test_serving_to_the_network_keeps_guests_from_jev_whatever_the_origin(read_settings):
    assert read_settings()["JEV_FOR_GUESTS"]
    for origin in ("", "http://localhost:8787"):
        read = read_settings(ARCADE_SERVED_AT="[::]:8787", ARCADE_ORIGIN=origin)
        assert not read["JEV_FOR_GUESTS"]
        assert read["ARCADE_ORIGIN"] == (origin or "http://127.0.0.1:8787")


@pytest.mark.parametrize("name", ["DATABASE_URL", "REDIS_URL"])
def test_a_service_that_is_not_there_stops_start_up_in_one_line(tmp_path, name):
    site = Site(tmp_path, **EMBEDDED)
    scheme = {"DATABASE_URL": "postgresql", "REDIS_URL": "redis"}[name]
    site.env[name] = f"{scheme}://arcade:hush@127.0.0.1:{site.port}/0"
    line = stops_with(site.run("serve", "--port", site.port))
    assert name in line
    assert "hush" not in line


@pytest.mark.parametrize("has_keys", [False, True])
def test_a_data_folder_that_may_not_be_written_to(tmp_path, has_keys):
    keys = dict.fromkeys(["ARCADE_SECRET_KEY", "ARCADE_SEED_KEY"], "k" * 32 if has_keys else "")
    site = Site(tmp_path, **EMBEDDED, **keys)
    command = site.command("serve", "--port", site.port)
    if os.getuid() == 0:  # Root may write anywhere, until it gives that right up.
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    tmp_path.chmod(0o500)
    done = subprocess.run(command, env=site.env, cwd=tmp_path, capture_output=True, text=True)
    assert "ARCADE_DATA_DIR" in stops_with(done)


def test_createsuperuser_before_the_first_serve(tmp_path):
    site = Site(tmp_path, **EMBEDDED, DJANGO_SUPERUSER_PASSWORD="a long password")
    create = ("createsuperuser", "--noinput", "--username", "host")
    assert "`tile-arcade migrate`" in stops_with(site.run(*create))
    with ThreadPoolExecutor() as both:  # As a host's own may meet that of a starting site.
        assert [done.stderr for done in both.map(site.run, ["migrate"] * 2)] == ["", ""]
    assert "created" in site.run(*create).stdout


@pytest.mark.parametrize("content", [b"", b"not a database" * 100], ids=["empty", "garbage"])
def test_a_broken_database_is_refused_and_left_alone(tmp_path, content):
    (tmp_path / "arcade.sqlite3").write_bytes(content)
    site = Site(tmp_path, **EMBEDDED)
    assert "from a backup" in stops_with(site.run("serve", "--port", site.port))
    assert (tmp_path / "arcade.sqlite3").read_bytes() == content
