"""Reads a host's settings, and refuses the ones that cannot work, by name."""

import argparse
import contextlib
import logging
import os
import re
import secrets
import tempfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv

from arcade.base import systemd

KEYS = {"secret.key": "ARCADE_SECRET_KEY", "seed.key": "ARCADE_SEED_KEY"}  # Files, and settings.
MIN_KEY_LENGTH = 32
UNUSED_KEY = secrets.token_urlsafe(48)  # For a command that signs and decrypts nothing.
MAY_BEGIN = "may-begin"  # A file that `setup` leaves in the data folder, and `serve` deletes.
LAST_PORT = 65535
SWITCH_WORDS = dict.fromkeys(["on", "true", "yes", "1"], True) | dict.fromkeys(
    ["off", "false", "no", "0"], False
)


def env_file() -> Path:
    return Path(text("ARCADE_ENV_FILE", ".env")).resolve()


def data_folder() -> Path:
    return Path(text("ARCADE_DATA_DIR", ".data")).expanduser().resolve()


def load_env_file() -> None:
    path = env_file()
    logging.getLogger("dotenv.main").addFilter(_name_the_file)
    try:
        load_dotenv(path, encoding="utf-8-sig", interpolate=False)
    except ValueError:
        raise ImproperlyConfigured(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ImproperlyConfigured(f"{path} cannot be read: {error.strerror}.") from None


def _name_the_file(warning: logging.LogRecord) -> bool:
    warning.msg = f"In .env, {warning.msg}. Write each setting as NAME=value."
    return True


def as_typed(name: str) -> str:
    """An empty value counts as unset, as `.env.example` and Compose both leave them."""
    if value := os.environ.get(name, "").strip():
        return value
    for other in os.environ:
        if other.upper() == name and os.environ[other].strip():
            raise ImproperlyConfigured(f"{other} must be written in capitals: {name}.")
    return ""


def text(name: str, default: str = "") -> str:
    """Less any quotes round it, which `.env` and Compose drop but `docker run --env-file` keeps."""
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", as_typed(name)).strip() or default


def token(name: str) -> str:
    if not re.fullmatch(r"[!#-&(-~]*", text(name)):
        raise ImproperlyConfigured(
            f"{name} holds a space, a quote or a character outside ASCII. Paste the value alone."
        )
    return text(name)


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
            f"{name} must look like https://arcade.example.org, with no path."
        )
    return value.removesuffix(":443" if urlsplit(value).scheme == "https" else ":80")


def base_url(name: str, default: str) -> str:
    if not re.fullmatch(r"(?i)https?://\S+", text(name, default)):
        raise ImproperlyConfigured(f"{name} must look like {default}, or be left empty.")
    return text(name, default).rstrip("/")


def discord_url() -> str:
    return base_url("DISCORD_BASE_URL", "https://discord.com")


def typesafe_url() -> str:
    return base_url("TYPESAFE_BASE_URL", "https://api.typesafe.ai")


def pinned_model(name: str, default: str) -> str:
    model = text(name, default).lower()
    if not re.fullmatch(r"jev-\d+\.\d+\.\d+", model):
        raise ImproperlyConfigured(
            f"{name} must be a pinned version such as {default}, not {model!r}: "
            "an alias could change models in the middle of a leaderboard."
        )
    return model


def discord_id(name: str) -> str:
    if not re.fullmatch(r"[0-9]*", text(name)):
        raise ImproperlyConfigured(f"{name} must be the Application ID, which is all digits.")
    return text(name)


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


def service_url(name: str, *schemes: str) -> str:
    """A URL that may hold a password. Parsers quote what they misread, so they get no such URL."""
    url = text(name)
    if url and not url.lower().startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://, or be left empty.")
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        # A password's / ? or # ends the host early, and leaves the @ that follows it astray.
        astray = (
            parts.path + parts.fragment + re.sub(r"(^|&)(user|password)=[^&]*", "", parts.query)
        )
        if "@" not in astray and ("," in parts.netloc or parts.port != 0):
            return url
    raise ImproperlyConfigured(
        f"{name} has a bad port, or a password that needs percent-encoding: write / as %2F, "
        "? as %3F, # as %23, @ as %40, [ as %5B and ] as %5D."
    )


def database(name: str) -> dict:
    return environ.Env.db_url_config(service_url(name, "postgresql", "postgres"))


def broker_url(redis_url: str) -> str:
    """Celery spells a Unix socket, and its database, in a way of its own."""
    parts = urlsplit(redis_url)
    if parts.scheme != "unix":
        return redis_url
    number = parse_qs(parts.query).get("db", ["0"])[0]
    return f"redis+socket://{parts.netloc}{parts.path}?virtual_host={number}"


def key(file: str) -> str:
    """The key in the environment, else the one in the data folder, which is made on first use."""
    name, path = KEYS[file], data_folder() / file
    try:
        value = as_typed(name) or _stored_key(path)  # With any quotes: they have sealed seeds.
    except OSError as error:
        raise unusable_data_folder(path, error.strerror) from None
    except UnicodeError:
        raise ImproperlyConfigured(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(value) < MIN_KEY_LENGTH:
        if as_typed(name):
            raise ImproperlyConfigured(f"{name} must have at least {MIN_KEY_LENGTH} characters.")
        raise ImproperlyConfigured(
            f"{path} is damaged: a key has at least {MIN_KEY_LENGTH} characters. Copy that file "
            "from a backup, or run `tile-arcade restore`."
        )
    return value


def _stored_key(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file is atomic, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            print(secrets.token_urlsafe(48), file=draft, flush=True)
            os.fsync(draft)
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text(encoding="utf-8-sig").strip()


def unusable_data_folder(path: Path, cause: str | None) -> ImproperlyConfigured:
    cure = (
        "Run as the data folder's owner, or set ARCADE_DATA_DIR to a folder that this user may "
        "write to."
    )
    if systemd.UNIT.exists() and os.geteuid() and str(data_folder()) in systemd.UNIT.read_text():
        cure = "It is the live site's, whose command is plain `tile-arcade`, with no path."
    return ImproperlyConfigured(f"{path} cannot be used: {cause}. {cure}")


def give_to_folders_owner(path: Path) -> None:
    """Give what root has made, and all that is in it, to the owner of the folder that holds it.
    If root owns that folder too, as with /tmp, give it to whoever called sudo."""
    if os.geteuid() == 0:
        folder = path.parent.stat()
        caller = (int(os.environ.get(name, 0)) for name in ("SUDO_UID", "SUDO_GID"))
        user, group = (folder.st_uid, folder.st_gid) if folder.st_uid else caller
        for each in (path, *path.rglob("*")):
            with contextlib.suppress(PermissionError):  # Some disks have no owners.
                os.chown(each, user, group, follow_symlinks=False)


def port_number(text: str) -> int:
    if not 0 < int(text) <= LAST_PORT:
        raise argparse.ArgumentTypeError(f"a port is from 1 to {LAST_PORT}")
    return int(text)


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on")
    parser.add_argument("--port", default=8787, type=port_number, help="port to listen on")
