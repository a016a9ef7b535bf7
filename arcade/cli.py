"""`tile-arcade`: Django's command line, after the little that settings must know beforehand."""

import argparse
import os
import secrets
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from arcade.environment import LAST_PORT

OFFLINE_COMMANDS = {"verify", "export", "bench", "help", "--help", "-h"}


def port_number(text: str) -> int:
    if not 0 < int(text) <= LAST_PORT:
        raise argparse.ArgumentTypeError(f"a port is from 1 to {LAST_PORT}")
    return int(text)


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on")
    parser.add_argument("--port", default=8787, type=port_number, help="port to listen on")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arcade.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("version", "--version"):  # Django would give its own.
        print(version("tile-arcade"))
        return
    if command in OFFLINE_COMMANDS:
        # These sign and decrypt nothing, and must not leave a data folder wherever they are run.
        os.environ.setdefault("ARCADE_SECRET_KEY", secrets.token_urlsafe(48))
        os.environ.setdefault("ARCADE_SEED_KEY", secrets.token_urlsafe(48))
    elif command == "serve":
        parser = argparse.ArgumentParser(prog="tile-arcade serve", add_help=False)
        add_address_arguments(parser)
        address, _ = parser.parse_known_args()
        host = f"[{address.host}]" if ":" in address.host else address.host
        if address.host in ("0.0.0.0", "::"):
            # No link can name these, and anyone on the network could claim to ask for 127.0.0.1.
            host = "127.0.0.1"
            os.environ["ARCADE_SERVED_TO_ALL"] = "on"
        os.environ["ARCADE_SERVED_ADDRESS"] = f"http://{host}:{address.port}"

    try:
        # Django would hide a bad setting behind "unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(["tile-arcade", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"Cannot start: {error}")
