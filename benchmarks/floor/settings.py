"""The site's own database, with nothing else."""

from arcade.settings import *  # noqa: F403
from arcade.settings import DATABASES

INSTALLED_APPS = ["benchmarks.floor"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["CONN_MAX_AGE"] = None  # `serve` reuses its connections too.
