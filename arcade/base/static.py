import re
from functools import cache
from wsgiref.headers import Headers

from django.conf import settings
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.core.exceptions import ImproperlyConfigured

KEPT_FOR_EVER = "max-age=31536000, public, immutable"  # Of whatever is named for its contents.


def keep_built_files(headers: Headers, path: str, url: str) -> None:
    """ServeStatic's middleware would know only a version that is in a file's own name."""
    if re.match("/static/built/[0-9a-f]+/", url):
        headers["Cache-Control"] = KEPT_FOR_EVER


class Storage(StaticFilesStorage):
    """Gives a file's built and versioned copy. The admin's files, which have none, stay as they
    are. See `assets/pages/build.js`."""

    @cache  # noqa: B019 (There is one, and a page names a dozen files.)
    def url(self, name: str | None) -> str:
        root = settings.ASSETS_DIR / "static"
        try:
            built = f"built/{(root / 'built' / 'version').read_text()}/{name}"
        except FileNotFoundError:
            raise ImproperlyConfigured("The pages are not built. Run `make setup`.") from None
        return super().url(built if (root / built).exists() else name)
