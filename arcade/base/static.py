from functools import cache

from django.contrib.staticfiles.storage import StaticFilesStorage


class Storage(StaticFilesStorage):
    """A page names a dozen files or more, and Django would work out each address every time."""

    url = cache(StaticFilesStorage.url)
