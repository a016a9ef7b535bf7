"""The first half of `setup`, which asks, tests each answer and writes `.env`."""

import os
import re
import signal
import socket
import stat
import sys
from argparse import ArgumentParser
from functools import partial

import pexpect
import pytest
from django.core.exceptions import ImproperlyConfigured

from arcade.operations import answers, questions
from tests.site import Site
from tests.standins.discord import HOST

NAMES = {"tiles.example.org": "127.0.0.1", "other.example.org": "127.0.0.1"}
RIGHT = ["tiles.example.org", "bot-token", "client-secret", "me@example.org", ""]


@pytest.fixture
def ask(tmp_path, monkeypatch, discord, jev):
    """In a folder of its own, for someone who types these lines. It gives `.env`."""
    look_up = socket.getaddrinfo

    def look_up_here(host, *args, **kwargs):
        if host not in (*NAMES, "127.0.0.1"):
            raise socket.gaierror
        return look_up(NAMES.get(host, host), *args, **kwargs)

    def run(*flags, typed=None, **outside):
        lines, parser = list(typed or ()), ArgumentParser()

        def answer(words):
            print(words)
            return lines.pop(0)

        services = {"DISCORD_BASE_URL": discord.url, "TYPESAFE_BASE_URL": jev.url}
        monkeypatch.setattr(os, "environ", services | outside | {"SSL_CERT_DIR": str(tmp_path)})
        monkeypatch.setattr(sys.stdin, "isatty", lambda: typed is not None)
        for asker in ("builtins.input", "arcade.operations.questions.getpass"):
            monkeypatch.setattr(asker, answer)
        answers.application.cache_clear()
        questions.add_arguments(parser)
        questions.ask_and_write(parser.parse_args(flags))
        assert not lines
        return (tmp_path / ".env").read_text()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", look_up_here)
    return run


def test_it_asks_again_after_each_slip_and_keeps_what_env_had(ask, tmp_path, jev, capsys):
    kept = "# Mine\nBLOCKS_SEED='an island'\n"
    had = f"\ufeffARCADE_ORIGIN=\n{kept}ARCADE_DEBUG=off".replace("\n", "\r\n")
    (tmp_path / ".env").write_bytes(had.encode())
    written = ask(
        typed=[
            *("http://x.org", "203.0.113.5", "tiels.example.org", " Tiles.Example.org/ "),
            *("client-secret", "Bot bot-token"),
            *("", "bot-token", '"client-secret"'),
            *("me", "me@example,org", "me@example.org"),
            *("wrong-key", jev.key),
        ]
    )
    assert written.startswith(f"ARCADE_ORIGIN=https://tiles.example.org\n{kept}ARCADE_DEBUG=off\n")
    for line in ("CLIENT_ID=42", "SECRET=client-secret", f"OWNER_ID={HOST['id']}", jev.key):
        assert f"{line}\n" in written
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    printed = capsys.readouterr().out
    for cause in ("not an IP address", "leads nowhere", "that token", "that secret", "that key"):
        assert cause in printed
    assert re.findall(r"Enter keeps (.*)]", printed) == ["tiels.example.org"], "which may yet pass"
    assert not jev.requests, "none was paid for"


def test_stored_answers_are_offered_and_tested_again(ask, tmp_path, jev, capsys):
    written = ask(typed=[*RIGHT[:-1], jev.key])
    assert ask(typed=[""] * 5) == written
    written = written.replace("me@", "you@")
    assert ask("--contact", "you@example.org") == written

    (tmp_path / ".env").write_text(written.replace("client-secret", "reset-since"))
    mended = ask(typed=["other.example.org", "", "", "client-secret", "", "None"])
    assert mended == written.replace("tiles.", "other.").replace(jev.key, "")
    printed = capsys.readouterr().out
    assert "[Enter keeps https://tiles.example.org]" in printed
    assert not [secret for secret in ("bot-token", "reset-since", jev.key) if secret in printed]


def test_a_rate_limit_is_never_taken_for_a_bad_token(ask, tmp_path, discord, capsys):
    discord.rate_limited_calls = 1  # A short one is waited out.
    written = ask(typed=RIGHT)
    discord.rate_limit, discord.rate_limited_calls = ({"retry_after": 900}, 900), 99
    assert ask("--no-input") == written, "an upgrade does not wait for Discord"

    (tmp_path / ".env").unlink()
    discord.rate_limited_calls = 1
    assert ask(typed=[*RIGHT[:2], "", *RIGHT[2:]]) == written
    printed = capsys.readouterr().out
    assert ("Try again in 900 s" in printed, "did not accept" in printed) == (True, False)


def test_a_new_site_may_begin_once_and_one_that_discord_knows_may_not(ask, tmp_path, discord):
    assert "ARCADE_SET_UP=on" in ask(typed=RIGHT)
    (leave := tmp_path / ".data/may-begin").unlink()  # As `serve` does.
    ask(typed=[""] * 5)
    assert not leave.exists()

    (tmp_path / ".env").unlink()  # The whole server is lost.
    known = {"interactions_endpoint_url": "https://tiles.example.org/discord/interactions"}
    discord.application |= known
    assert ("ARCADE_SET_UP=on" in ask(typed=RIGHT), leave.exists()) == (True, False)


def test_in_a_container_it_asks_nothing_that_it_could_not_store(ask, tmp_path):
    settings = dict(line.split("=") for line in ask(typed=RIGHT).splitlines())
    (tmp_path / ".env").write_text("")
    assert ask(typed=[], **settings) == ""


def test_a_script_is_told_which_flag_is_missing_or_wrong_and_nothing_is_written(ask, tmp_path):
    flags = ("--origin", "tiles.example.org", "--bot-token", "bot-token")
    with pytest.raises(ImproperlyConfigured, match="--client-secret"):
        ask(*flags)
    with pytest.raises(ImproperlyConfigured, match="did not accept that secret"):
        ask(*flags, "--client-secret", "wrong")
    assert not list(tmp_path.iterdir())


def test_ctrl_c_while_it_waits_for_the_site_ends_quietly(tmp_path, discord):
    site = Site(tmp_path, **discord.env, DATABASE_URL="", REDIS_URL="")
    flags = ["--origin", f"localhost:{site.port}", "--contact", "me@example.org"]
    program, *arguments = site.command("setup", *flags)
    # Tests that run in the background ignore Ctrl-C, and would pass that on.
    hear_it = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    setup = pexpect.spawn(
        program, arguments, env=site.env, cwd=tmp_path, encoding="utf-8", preexec_fn=hear_it
    )
    setup.expect("to answer.")
    setup.sendintr()
    assert setup.read().split("\n", 2)[2].strip() == "Stopped. You can run this again."
