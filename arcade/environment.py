"""Reads a host's settings, and refuses the ones that cannot work, by name."""

import contextlib
import os
import re
import secrets
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv

MIN_KEY_LENGTH = 32
LAST_PORT = 65535
SWITCH_WORDS = dict.fromkeys(["on", "true", "yes", "1"], True) | dict.fromkeys(
    ["off", "false", "no", "0"], False
)


def load_env_file() -> None:
    load_dotenv(Path(".env"), encoding="utf-8-sig", interpolate=False)


def text(name: str, default: str = "") -> str:
    """An empty value counts as unset, as `.env.example` and Compose both leave them."""
    return os.environ.get(name, "").strip() or default


def switch(name: str, default: bool) -> bool:
    word = text(name).lower()
    if word and word not in SWITCH_WORDS:
        raise ImproperlyConfigured(f"{name} must be on or off, not {word!r}.")
    return SWITCH_WORDS.get(word, default)


def whole_number(name: str, default: int, minimum: int = 1) -> int:
    digits = text(name, str(default))
    if not digits.isdecimal() or int(digits) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number from {minimum}, not {digits!r}.")
    return int(digits)


def price(name: str, default: str) -> float:
    digits = text(name, default)
    if not re.fullmatch(r"\d*\.?\d+", digits):
        raise ImproperlyConfigured(f"{name} must be a number such as {default}, not {digits!r}.")
    return float(digits)


def origin(name: str, default: str) -> str:
    """A scheme, host and port in the form that browsers send as `Origin`."""
    value = text(name, default).lower().rstrip("/")
    match = re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?", value)
    if not match or int(match[1] or 0) > LAST_PORT:
        raise ImproperlyConfigured(
            f"{name} must look like https://arcade.example.org, with no path, not {value!r}."
        )
    return value.removesuffix(":443" if urlsplit(value).scheme == "https" else ":80")


def pinned_model(name: str, default: str) -> str:
    model = text(name, default).lower()
    if not re.fullmatch(r"jev-\d+\.\d+\.\d+", model):
        raise ImproperlyConfigured(
            f"{name} must be a pinned version such as {default}, not {model!r}: "
            "an alias could change models in the middle of a leaderboard."
        )
    return model


def public_key(name: str) -> str:
    if not re.fullmatch(r"([0-9a-fA-F]{64})?", text(name)):
        raise ImproperlyConfigured(f"{name} must be the 64 hexadecimal digits that Discord shows.")
    return text(name)


def channel_pairs(name: str) -> set[tuple[str, str]]:
    pairs = set()
    for entry in filter(None, text(name).replace(" ", "").split(",")):
        if not (match := re.fullmatch(r"(\d+):(\d+)", entry)):
            raise ImproperlyConfigured(f"{name} takes SERVER_ID:CHANNEL_ID pairs, not {entry!r}.")
        pairs.add((match[1], match[2]))
    return pairs


def database(name: str) -> dict:
    url = text(name)
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured(f"{name} must start with postgresql://, or be left empty.")
    return environ.Env.db_url_config(url)


def key(name: str, path: Path) -> str:
    """The key in the environment, else the one in `path`, which is made on first use."""
    if not text(name) and not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file is atomic, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            print(secrets.token_urlsafe(48), file=draft, flush=True)
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    value = text(name) or path.read_text(encoding="utf-8-sig").strip()
    if len(value) < MIN_KEY_LENGTH:
        raise ImproperlyConfigured(f"{name} must have at least {MIN_KEY_LENGTH} characters.")
    return value
