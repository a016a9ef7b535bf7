"""Builds the pages' bundles, and puts templates and static files inside the wheel."""

import shutil
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleAssets(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout, where `make setup` builds them.
        if self.target_name != "wheel" or version == "editable":
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Tile Arcade needs Node.js 20 or newer, with npm.")
        subprocess.run([npm, "ci", "--include=dev", "--no-audit"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        for folder in ("templates", "static"):
            build_data["force_include"][folder] = f"arcade/bundled/{folder}"
