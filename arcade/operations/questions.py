"""The first half of `tile-arcade setup`: it asks, and writes `.env`. It runs before Django has read
its settings, so that the second half has the new ones, and so that it can mend a bad one."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from getpass import getpass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from django.core.exceptions import ImproperlyConfigured
from dotenv import set_key

from arcade.base import environment as env

ENV_FILE = Path(".env")
LONGEST_CONTACT = 200


def _https_origin(name: str) -> str:
    if "://" not in env.text(name):
        os.environ[name] = f"https://{env.text(name)}"
    if not (origin := env.origin(name, "")).startswith("https://"):
        raise ImproperlyConfigured("Discord takes only an https address.")
    return origin


def _bot_token(name: str) -> str:
    os.environ[name] = env.text(name).removeprefix("Bot ")
    _application(env.token(name))
    return env.token(name)


def _contact(name: str) -> str:
    contact = env.text(name)
    if len(contact) > LONGEST_CONTACT or not ("@" in contact or contact.startswith("https://")):
        raise ImproperlyConfigured("Give an email address, or a link that starts with https://.")
    return env.token(name)


@dataclass(frozen=True)
class Question:
    flag: str
    setting: str
    words: str
    read: Callable[[str], str]  # From the environment, as the site will.
    is_secret: bool = False
    is_optional: bool = False


QUESTIONS = [
    Question(
        "origin", "ARCADE_ORIGIN", "The site's address, like tiles.example.org", _https_origin
    ),
    Question(
        "bot_token", "DISCORD_BOT_TOKEN", "The bot token (Bot, Reset Token)", _bot_token, True
    ),
    Question(
        "client_secret", "DISCORD_CLIENT_SECRET", "The client secret (OAuth2)", env.token, True
    ),
    Question("contact", "ARCADE_CONTACT", "An email address, for the privacy page", _contact),
    Question(
        "typesafe_key", "TYPESAFE_API_KEY", "A TypeSafe key for Jev, if any", env.token, True, True
    ),
]


def add_arguments(parser: ArgumentParser) -> None:
    for question in QUESTIONS:
        parser.add_argument(f"--{question.flag.replace('_', '-')}", help=question.words)
    parser.add_argument("--admin", help="the first admin's name. See DJANGO_SUPERUSER_PASSWORD")
    parser.add_argument("--start", metavar="COMMAND", help="starts the site, or starts it again")
    parser.add_argument("--wait", type=int, default=120, help="seconds to wait for the site")
    parser.add_argument("--settings-only", action="store_true", help="stop once .env is written")
    parser.add_argument("--no-input", action="store_true", help="ask nothing")


def may_ask(no_input: bool) -> bool:
    return not no_input and sys.stdin.isatty()


def ask_and_write(options: Namespace) -> None:
    env.load_env_file()
    before = dict(os.environ)
    is_first_time = not env.text("DISCORD_BOT_TOKEN")
    answers = {each.setting: _answer(each, options, is_first_time) for each in QUESTIONS}
    application = _application(answers["DISCORD_BOT_TOKEN"])
    owner = (application.get("team") or {}).get("owner_user_id") or application["owner"]["id"]
    answers |= {
        "DISCORD_CLIENT_ID": application["id"],
        "DISCORD_PUBLIC_KEY": application["verify_key"],
        "DISCORD_OWNER_ID": owner,
    }
    if options.settings_only:  # As under Compose, where this is what starts Caddy.
        answers["COMPOSE_PROFILES"] = before.get("COMPOSE_PROFILES", "https")
    os.environ.update(answers)
    if changed := {name: new for name, new in answers.items() if new != before.get(name, "")}:
        _write(changed)
        print(f"Wrote {', '.join(changed)} to {ENV_FILE.resolve()}")


def _answer(question: Question, options: Namespace, is_first_time: bool) -> str:
    """A flag's, or the one that is there, or else a new one."""
    name, flag = question.setting, getattr(options, question.flag)
    given = env.text(name) if flag is None else flag.strip()
    asks = may_ask(options.no_input) and flag is None
    if question.is_optional and not (given or (asks and is_first_time)):
        return ""
    while True:
        if not given and asks:
            given = (getpass if question.is_secret else input)(f"{question.words}: ").strip()
        if not given and question.is_optional:
            return ""
        try:
            if not given:
                raise ImproperlyConfigured(f"Give --{question.flag.replace('_', '-')}.")
            os.environ[name] = given
            return question.read(name)
        except ImproperlyConfigured as fault:
            if not asks:
                raise ImproperlyConfigured(
                    f"{question.words}. {fault} Nothing was written."
                ) from None
            print(fault if given else "That is needed.")
            given = ""


def _application(token: str) -> dict:
    url = env.base_url("DISCORD_BASE_URL", "https://discord.com") + "/api/v10/applications/@me"
    agent = f"DiscordBot ({env.text('ARCADE_ORIGIN')}, {version('tile-arcade')})"
    try:
        reply = httpx.get(url, headers={"Authorization": f"Bot {token}", "User-Agent": agent})
        if reply.status_code == 401:
            raise ImproperlyConfigured("Discord did not accept that token. Reset it, and copy it.")
        return reply.raise_for_status().json()
    except (httpx.HTTPError, ValueError) as error:
        cause = type(error).__name__
        raise ImproperlyConfigured(f"Discord did not answer ({cause}). Try again.") from None


def _write(values: dict[str, str]) -> None:
    """In place, so that the file keeps its owner when a container writes it."""
    try:
        ENV_FILE.touch(mode=0o600)
        ENV_FILE.chmod(0o600)
        with TemporaryDirectory() as folder:
            draft = Path(folder, "draft")
            draft.write_text(ENV_FILE.read_text(encoding="utf-8-sig"), encoding="utf-8")
            for name, value in values.items():
                set_key(draft, name, value, quote_mode="never")
            ENV_FILE.write_bytes(draft.read_bytes())
    except OSError as error:
        raise ImproperlyConfigured(
            f"{ENV_FILE.resolve()} cannot be written: {error.strerror}."
        ) from None
