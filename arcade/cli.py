"""`tile-arcade`: Django's command line, after the little that settings must know beforehand."""

import argparse
import os
import secrets
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

OFFLINE_COMMANDS = {"verify", "export", "bench", "help", "--help", "-h", "--version"}


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on")
    parser.add_argument("--port", default=8787, type=int, help="port to listen on")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arcade.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in OFFLINE_COMMANDS:
        # These sign and decrypt nothing, and must not leave a data folder wherever they are run.
        os.environ.setdefault("ARCADE_SECRET_KEY", secrets.token_urlsafe(48))
        os.environ.setdefault("ARCADE_SEED_KEY", secrets.token_urlsafe(48))
    elif command == "serve":
        parser = argparse.ArgumentParser(prog="tile-arcade serve", add_help=False)
        add_address_arguments(parser)
        address, _ = parser.parse_known_args()
        host = f"[{address.host}]" if ":" in address.host else address.host
        os.environ["ARCADE_SERVED_ADDRESS"] = f"http://{host}:{address.port}"

    try:
        # Django would hide a bad setting behind "unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(["tile-arcade", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"Cannot start: {error}")
