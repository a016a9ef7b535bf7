"""The commands that need no database start without the site's apps."""

import subprocess
import sys

import pytest
from django.core.management import ManagementUtility

from tests.site import ROOT

BUNDLE = ROOT / "tests/duels/game/bundle-format-1.json"
SLOW_TO_IMPORT = {"arcade.accounts.models", "celery", "ninja", "psycopg", "redis", "unfold.admin"}


def run(folder, *arguments):
    """What it printed, and the modules that it imported."""
    command = [sys.executable, "-X", "importtime", ROOT / "manage.py", *arguments]
    done = subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "arguments", [[], ["verify", BUNDLE], ["export", BUNDLE, "tables"], ["help", "train"]]
)
def test_they_import_nothing_of_the_sites(tmp_path, arguments):
    assert not run(tmp_path, *arguments)[1] & SLOW_TO_IMPORT


def test_help_still_knows_every_command(tmp_path):
    assert run(tmp_path, "--help")[0] == ManagementUtility(["tile-arcade"]).main_help_text() + "\n"
    said, imported = run(tmp_path, "help", "rebuild_points")
    assert "usage: tile-arcade rebuild_points" in said
    assert imported >= SLOW_TO_IMPORT
