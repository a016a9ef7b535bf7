"""Builds bundles and translations, and puts templates and static files inside the wheel."""

import shutil
import subprocess
from typing import Any

from babel.messages.frontend import CommandLineInterface
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleAssets(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout, where `make setup` builds them.
        if self.target_name != "wheel" or version == "editable":
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Tile Arcade needs Node.js 18 or newer, with npm.")
        subprocess.run([npm, "ci", "--include=dev", "--no-audit"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        locale = f"{self.root}/arcade/locale"
        if CommandLineInterface().run(["", "-q", "compile", "-D", "django djangojs", "-d", locale]):
            raise RuntimeError("A translation does not compile.")
        for folder in ("templates", "static"):
            build_data["force_include"][folder] = f"arcade/bundled/{folder}"
