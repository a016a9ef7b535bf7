"""The site's settings, with every database query written to its log."""

from arcade.settings import *  # noqa: F403
from arcade.settings import LOGGING

DEBUG = True
LOGGING["loggers"]["django.db.backends"] = {"level": "DEBUG"}
