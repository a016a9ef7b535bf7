"""The first half of `tile-arcade setup`: it asks, and writes `.env`. It runs before Django has read
its settings, so that the second half has the new ones, and so that it can mend a bad one."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from getpass import getpass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.exceptions import ImproperlyConfigured
from dotenv import set_key

from arcade.base import environment as env
from arcade.operations import answers

NONE = "none"  # Typed to empty an optional answer, since Enter keeps it.


@dataclass(frozen=True)
class Question:
    flag: str
    setting: str
    words: str
    test: Callable[[str], str]
    is_secret: bool = False
    is_optional: bool = False


QUESTIONS = [
    Question(
        "origin", "ARCADE_ORIGIN", "The site's address, like tiles.example.org", answers.origin
    ),
    Question(
        "bot-token",
        "DISCORD_BOT_TOKEN",
        "The bot token, from the portal's Bot page",
        answers.bot_token,
        is_secret=True,
    ),
    Question(
        "client-secret",
        "DISCORD_CLIENT_SECRET",
        "The client secret, from its OAuth2 page",
        answers.client_secret,
        is_secret=True,
    ),
    Question(
        "contact", "ARCADE_CONTACT", "An email address, for the privacy page", answers.contact
    ),
    Question(
        "typesafe-key",
        "TYPESAFE_API_KEY",
        "A TypeSafe key, for duels against Jev",
        answers.typesafe_key,
        is_secret=True,
        is_optional=True,
    ),
]


def add_arguments(parser: ArgumentParser) -> None:
    for question in QUESTIONS:
        parser.add_argument(f"--{question.flag}", help=question.words)
    parser.add_argument("--admin", help="the first admin's name. See DJANGO_SUPERUSER_PASSWORD")
    parser.add_argument("--start", metavar="COMMAND", help="starts the site, or starts it again")
    parser.add_argument("--wait", type=int, default=120, help="seconds to wait for the site")
    parser.add_argument("--settings-only", action="store_true", help="stop once .env is written")
    parser.add_argument("--no-input", action="store_true", help="ask nothing")


def may_ask(no_input: bool) -> bool:
    return not no_input and sys.stdin.isatty()


def ask_and_write(options: Namespace) -> None:
    outside = {name for name, value in os.environ.items() if value}  # These win over the file.
    has_file = "DISCORD_BOT_TOKEN" not in outside  # Not so in a container, as under Compose.
    env.load_env_file()
    before = dict(os.environ)
    asks = may_ask(options.no_input)
    if asks and has_file:
        print("Each answer is tested. Secrets do not show as you paste them.")
    found = {}
    for each in QUESTIONS:
        flag = getattr(options, each.flag.replace("-", "_"))
        is_fixed = each.setting in outside or (each.is_optional and not has_file)
        found[each.setting] = _answer(each, flag, asks and flag is None and not is_fixed)
        os.environ[each.setting] = found[each.setting]
    is_new = False
    with suppress(answers.Untested):  # If Discord is away, the stored values stay.
        application = answers.application(found["DISCORD_BOT_TOKEN"])
        found |= _told_by(application)
        # Discord's memory outlasts even the loss of the whole server.
        known_at = application.get("interactions_endpoint_url") or ""
        is_new = not known_at.startswith(found["ARCADE_ORIGIN"] + "/")
    if options.settings_only:  # As under Compose, where this is what starts Caddy.
        found["COMPOSE_PROFILES"] = before.get("COMPOSE_PROFILES", "https")
    if has_file and not env.text("ARCADE_SET_UP"):
        found["ARCADE_SET_UP"] = "on"
        if is_new:
            _allow_to_begin()
        elif not env.data_folder().exists() or options.settings_only:
            print("Discord already knows this address, so the site will not begin empty.")
    os.environ.update(found)
    if changed := {name: new for name, new in found.items() if new != before.get(name, "")}:
        _write(changed)
        print(f"Wrote {', '.join(changed)} to {env.env_file()}")


def _answer(question: Question, flag: str | None, asks: bool) -> str:
    """The flag's, or the one that is typed, or else the stored one."""
    stored = env.text(question.setting)
    given = stored if flag is None else flag.strip()
    while True:
        given = _ask(question, given) if asks else given
        if question.is_optional and given.lower() in ("", NONE):
            return ""
        try:
            if not given:
                raise ImproperlyConfigured(
                    "That is needed." if asks else f"Give --{question.flag}."
                )
            os.environ[question.setting] = given
            return question.test(question.setting)
        except ImproperlyConfigured as fault:
            is_untested = isinstance(fault, answers.Untested)
            if is_untested and given == stored and env.text("DISCORD_CLIENT_ID"):
                return stored  # An upgrade need not wait for Discord.
            if not asks:
                raise ImproperlyConfigured(
                    f"{question.words}. {fault} Nothing was written."
                ) from None
            print(fault)
            if not isinstance(fault, answers.WorthRetrying):
                given = "" if given == stored else stored


def _ask(question: Question, default: str) -> str:
    hint = "Enter skips it" if question.is_optional else ""
    if default:
        hint = f"Enter keeps {'the one that you gave' if question.is_secret else default}"
        hint += f", and {NONE} removes it" if question.is_optional else ""
    words = f"{question.words} [{hint}]: " if hint else f"{question.words}: "
    return (getpass if question.is_secret else input)(words).strip() or default


def _told_by(application: dict) -> dict[str, str]:
    owner = (application.get("team") or {}).get("owner_user_id") or application["owner"]["id"]
    is_same = application["id"] == env.text("DISCORD_CLIENT_ID")
    return {
        "DISCORD_CLIENT_ID": application["id"],
        "DISCORD_PUBLIC_KEY": application["verify_key"],
        "DISCORD_OWNER_ID": env.text("DISCORD_OWNER_ID", owner) if is_same else owner,
    }


def _allow_to_begin() -> None:
    """Let the next `serve` make a new database. See `start_up.check_database`."""
    folder = env.data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / env.MAY_BEGIN).touch()
    except OSError as error:
        raise env.unusable_data_folder(folder, error.strerror) from None


def _write(values: dict[str, str]) -> None:
    """In place, so that the file keeps its owner when a container writes it."""
    file = env.env_file()
    try:
        if not file.exists():
            file.touch(mode=0o600)
            env.give_to_folders_owner(file)
        file.chmod(0o600)
        with TemporaryDirectory() as folder:
            draft = Path(folder, "draft")
            draft.write_text(file.read_text(encoding="utf-8-sig"), encoding="utf-8")
            for name, value in values.items():
                set_key(draft, name, value, quote_mode="never")
            file.write_bytes(draft.read_bytes())
    except OSError as error:
        raise ImproperlyConfigured(f"{file} cannot be written: {error.strerror}.") from None
