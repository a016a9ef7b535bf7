"""`tile-arcade`: Django's command line, after the little that settings must know beforehand."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from importlib.metadata import version

import django
from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from arcade.base import environment as env

COMMANDS_WITHOUT_MODELS = {"verify", "export", "train", "help", "--help", "-h"}
OFFLINE_COMMANDS = {*COMMANDS_WITHOUT_MODELS, "bench"}
COMMANDS_THAT_NEED_TABLES = {
    *("createsuperuser", "changepassword", "dumpdata", "loaddata"),
    *("abandon_seed_key", "maintenance", "make_island", "rebuild_points", "rebuild_ratings"),
}


class OnlyCommands(AppConfig):
    """An app without its models, admin and receivers, whose imports take most of a start."""

    def __init__(self, name: str) -> None:
        self.label = name.replace(".", "_")
        super().__init__(name, import_module(name))

    def import_models(self) -> None:
        self.models = {}


@contextmanager
def checked_storage(command: str) -> Iterator[None]:
    """Here, because Django's own commands need it too."""
    django.setup()
    from arcade.operations import start_up

    start_up.check_data_folder()
    if command in COMMANDS_THAT_NEED_TABLES:
        start_up.check_tables()
    elif command == "migrate":  # The one way to begin again on purpose.
        start_up.check_database(may_be_empty=True)
    with start_up.migration_lock() if command == "migrate" else nullcontext():
        yield


def do_without_keys() -> None:
    """So that none is made, and none that is damaged stops the command."""
    for name in env.KEYS.values():
        os.environ[name] = env.as_typed(name) or env.UNUSED_KEY


def ask_for_settings() -> None:
    from arcade.operations import questions

    parser = argparse.ArgumentParser(prog="tile-arcade setup")
    questions.add_arguments(parser)
    options = parser.parse_args(sys.argv[2:])
    try:
        questions.ask_and_write(options)
    except (KeyboardInterrupt, EOFError):
        sys.exit("\nNothing was written.")
    if options.settings_only:
        print("Start the site, and then run `tile-arcade setup` beside it.")
        sys.exit()


def main() -> None:
    # At Python's own thresholds, collecting takes a sixth of a start and a fifth of a migration.
    gc.set_threshold(10_000, 10, 50)
    atexit.register(gc.freeze)  # Or a last collection, of all that was imported, takes 0.2 s.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arcade.settings")
    try:
        run(sys.argv[1] if len(sys.argv) > 1 else "help")
    except ImproperlyConfigured as error:
        sys.exit(f"Cannot start: {error}")
    except (KeyboardInterrupt, EOFError):
        sys.exit("\nStopped. You can run this again.")


def run(command: str) -> None:
    if command in ("version", "--version"):  # Django would give its own.
        print(version("tile-arcade"))
        return
    if command in OFFLINE_COMMANDS:
        do_without_keys()  # These must not leave a data folder wherever they are run.
        if command != "bench":  # Which may play Jev. The others use no setting.
            os.environ["PYTHON_DOTENV_DISABLED"] = "1"
    elif command == "restore":
        env.load_env_file()
        do_without_keys()
    elif command == "setup":
        ask_for_settings()
    elif command == "serve":
        parser = argparse.ArgumentParser(prog="tile-arcade serve", add_help=False)
        env.add_address_arguments(parser)
        address, _ = parser.parse_known_args()
        host = f"[{address.host}]" if ":" in address.host else address.host
        os.environ["ARCADE_SERVED_AT"] = f"{host}:{address.port}"

    # Django would hide a bad setting behind "unknown command".
    __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    # To give the help of a command, Django imports it.
    imported = sys.argv[2] if command == "help" and sys.argv[2:] else command
    if imported in COMMANDS_WITHOUT_MODELS:
        settings.INSTALLED_APPS = [OnlyCommands(name) for name in settings.INSTALLED_APPS]
    is_unchecked = command in {*OFFLINE_COMMANDS, "restore"} or {"--help", "-h"} & {*sys.argv}
    with nullcontext() if is_unchecked else checked_storage(command):
        execute_from_command_line(["tile-arcade", *sys.argv[1:]])
