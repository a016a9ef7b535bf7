"""`make` checks a host's tools before it installs anything."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site import ROOT

OLD_PYTHON = '[ "$1" = --version ] && echo Python 3.10.12'
OLD_NODE = '[ "$1" = --version ] && echo v12.22.9'


@pytest.fixture
def make_venv(tmp_path):
    """With only the usual tools, less those given as None, and with a script for any other."""
    (folder := tmp_path / "bin").mkdir()

    def run(python="", **tools):
        real = {"python3": sys.executable} | {
            name: shutil.which(name) for name in ("node", "npm", "basename", "grep")
        }
        for name, script in ({name: f'exec {real[name]} "$@"' for name in real} | tools).items():
            if script:
                (folder / name).write_text(f"#!/bin/sh\n{script}\n")
                (folder / name).chmod(0o755)
        env = os.environ | {"PATH": str(folder)}
        command = [ROOT / "deploy/make-venv.sh", python]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        ({"npm": None}, "apt install nodejs npm"),
        (
            {"node": OLD_NODE},
            "Node.js 18 or newer, as in Debian 12 or Ubuntu 24.04, but this is v12",
        ),
        ({"python3": OLD_PYTHON}, "Python 3.11 or newer, but python3 is Python 3.10.12"),
        ({"python3": None}, "there is no python3"),
        ({"python3": '[ "$2" != "import ensurepip" ]'}, "apt install python3-venv"),
    ],
)
def test_a_missing_or_old_tool_stops_it_in_one_sentence(make_venv, tmp_path, tools, cause):
    done = make_venv(**tools)
    [line] = done.stderr.splitlines()
    assert (done.returncode, cause in line, (tmp_path / ".venv").exists()) == (1, True, False)


def test_an_old_pythons_venv_is_replaced_and_a_sound_one_kept(make_venv, tmp_path):
    (old := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    old.write_text(f"#!/bin/sh\n{OLD_PYTHON}\n")
    old.chmod(0o755)
    assert make_venv(sys.executable, python3=OLD_PYTHON).returncode == 0
    assert old.resolve() == Path(sys.executable).resolve()

    (library := tmp_path / ".venv/installed").touch()
    assert (make_venv(python3=OLD_PYTHON).returncode, library.exists()) == (0, True)

    (tmp_path / ".venv/bin/pip").write_text("#!/where/the/clone/was/.venv/bin/python")
    assert (make_venv().returncode, library.exists()) == (0, False)
