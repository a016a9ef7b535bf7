"""The catalogues as they would be after `make messages`, and a pseudo-language made from them."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.conf import settings

from arcade.base.languages import words_for
from tests.site import ROOT

TRANSLATED = sorted({words_for(code) for code, _ in settings.LANGUAGES} - {settings.LANGUAGE_CODE})
DOMAINS = ("django", "djangojs")
SOURCES = ("arcade", "blocks", "duels", "leaderboards", "static", "templates")
PSEUDO = "bg"  # So that the months that Django and the browser name have no plain Latin letter.
DATE_FORMAT = re.compile(r"(?:[DFHMYijl][ ,:]*)+")
KEPT = re.compile(r"(%\(\w+\)s|%%|<[^>]*>|&\w+;|`[^`]*`)")
ACCENTED = str.maketrans("aeiouycnAEIOUYCN", "àéîöüýçñÀÉÎÖÜÝÇÑ")


def read(folder, locale, domain):
    with Path(folder, locale, "LC_MESSAGES", f"{domain}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def forms_of(words):
    return [words] if isinstance(words, str) else list(words)


@cache
def extracted(domain):
    return read(_extract(), PSEUDO, domain)


@cache
def _extract():
    """In a copy, since Django leaves its working files beside the templates as it goes."""
    copy = Path(settings.ARCADE_DATA_DIR, "sources")
    unread = shutil.ignore_patterns("built", "vendor", "locale", "*.npz", "__pycache__")
    for name in SOURCES:
        shutil.copytree(ROOT / name, copy / name, ignore=unread)
    (copy / "arcade/locale").mkdir()
    command = [
        sys.executable,
        shutil.copy(ROOT / "manage.py", copy),
        "makemessages",
        "--locale",
        PSEUDO,
    ]
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "arcade.settings", "PYTHONPATH": str(copy)}
    done = subprocess.run(command, cwd=copy, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr, "warning" in done.stdout) == (0, "", False), done.stdout
    return copy / "arcade/locale"


def in_pseudo(words):
    """Every word has an accent, and is a third longer."""
    if DATE_FORMAT.fullmatch(words):
        return words

    def stretch(word):
        return word[0].translate(ACCENTED) + "ø" * max(1, round((len(word[0]) + 1) / 3))

    parts = KEPT.split(words)
    parts[::2] = [re.sub("[A-Za-z]+", stretch, part) for part in parts[::2]]
    return "".join(parts)


def write_pseudo_language():
    """Where `pseudo_settings` looks."""
    folder = Path(settings.ARCADE_DATA_DIR, "pseudo", PSEUDO, "LC_MESSAGES")
    folder.mkdir(parents=True, exist_ok=True)
    for domain in DOMAINS:
        catalogue = read(_extract(), PSEUDO, domain)
        catalogue.fuzzy = False
        for entry in filter(lambda entry: entry.id, catalogue):
            forms = tuple(map(in_pseudo, forms_of(entry.id)))
            entry.string = forms if entry.pluralizable else forms[0]
        with (folder / f"{domain}.mo").open("wb") as file:
            write_mo(file, catalogue)
