"""For a live site that speaks the pseudo-language of `catalogues`."""

from arcade.settings import *  # noqa: F403
from arcade.settings import ARCADE_DATA_DIR, LANGUAGES

LANGUAGES = [*LANGUAGES, ("bg", "Pséüdö")]
LOCALE_PATHS = [ARCADE_DATA_DIR / "pseudo"]
