"""Words for a host about the site's service. After `make live` they name the command to run."""

import os
import subprocess
from pathlib import Path

UNIT = Path("/etc/systemd/system/tile-arcade.service")


def to(verb: str) -> str:
    """As in "stop the site"."""
    return f"{verb} the site{_by(f'systemctl {verb} tile-arcade')}"


def log_of(unit: str = "tile-arcade") -> str:
    return f"its log{_by(f'journalctl -eu {unit}')}"


def lacks_caddy() -> bool:
    is_active = ["systemctl", "--quiet", "is-active", "caddy"]
    return UNIT.exists() and subprocess.run(is_active).returncode != 0


def _by(command: str) -> str:
    is_root = os.geteuid() == 0 and "SUDO_USER" not in os.environ  # Then sudo may be missing.
    return f" (`{'' if is_root else 'sudo '}{command}`)" if UNIT.exists() else ""
