"""The site's own database, with nothing else."""

from arcade.settings import *  # noqa: F403

INSTALLED_APPS = ["benchmarks.floor"]
