"""A player's screen keeps to the words that a 2048 player already has."""

import re

import pytest

from tests.languages.catalogues import DOMAINS, extracted, forms_of

OUR_OWN = re.compile(
    r"\b(peaks?|summits?|climb\w*|onward|practi[cs]e|sprints?|the field|heats?|decks?|spawns?"
    r"|seats?|struck|monotonicity|roughness|classic|by round|(on no|today's|whose) board)\b",
    re.IGNORECASE,
)
OF_THE_RECORD = re.compile(r"\b(seeds?|commitment|journal|bundles?)\b", re.IGNORECASE)
NOT_SHOWN = re.compile(r"%\(\w+\)s|<[^>]*>")
# The replay's Record tab, and the answers to someone who opens one of its files.
RECORD_TAB = (
    "templates/review/record.html",
    "duels/game/record/",
    "duels/records/errors.py",
    "duels/review/imports.py",
)


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_word_of_our_own_is_left_for_a_player_to_guess(domain):
    found = []
    for entry in filter(lambda entry: entry.id, extracted(domain)):
        words = NOT_SHOWN.sub("", forms_of(entry.id)[-1])
        is_of_record = all(path.startswith(RECORD_TAB) for path, _ in entry.locations)
        if OUR_OWN.search(words) or (OF_THE_RECORD.search(words) and not is_of_record):
            found.append(words)
    assert found == []
