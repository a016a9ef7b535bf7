"""Every language has every sentence, with the English one's placeholders and markup."""

import re
from collections import Counter

import pytest
from django.conf import settings
from django.utils.translation import to_locale

from tests.languages.catalogues import DOMAINS, TRANSLATED, extracted, forms_of, read
from tests.site import ROOT

LOCALES = [to_locale(code) for code in TRANSLATED]
# A straight double quote could end an attribute, and Django does not escape a translation.
FIXED = re.compile(r'%\(\w+\)\w|%%|<[^>]*>|[%<>"]|/2048[\w-]*|\*\*')
SCRIPTS_CALL = re.compile(r'\b(?:n?gettext\(|pgettext\(\s*"[^"]*",)\s*(["`\'])((?:\\.|(?!\1).)*)\1')


def fixed_parts(words, source):
    parts = Counter(FIXED.findall(words))
    if '"' in FIXED.findall(source):  # Then it stands in no attribute.
        del parts['"']
    # A placeholder may be said twice, but a tag may not.
    return {part: 1 if part.startswith("%") else count for part, count in parts.items()}


def faults(wanted, catalogue):
    found = []
    for entry in filter(lambda entry: entry.id, wanted):
        source = forms_of(entry.id)[-1]
        own = catalogue.get(entry.id, entry.context)
        forms = forms_of(own.string) if own and own.id == entry.id and not own.fuzzy else [""]
        if not all(forms) or len(forms) != (catalogue.num_plurals if entry.pluralizable else 1):
            found.append(f"Missing: {source}")
        elif any(fixed_parts(each, source) != fixed_parts(source, source) for each in forms):
            found.append(f"Placeholders or markup differ: {source}")
    unused = (each.id for each in catalogue if each.id and not wanted.get(each.id, each.context))
    return found + [f"No longer used: {words}" for words in unused]


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("locale", LOCALES)
def test_a_language_is_whole(locale, domain):
    """If not, run `make messages`, and fill in what it adds."""
    assert faults(extracted(domain), read(settings.LOCALE_PATHS[0], locale, domain)) == []


@pytest.mark.parametrize(
    ("spoilt", "fault"),
    [("", "Missing"), ("Falta %(riva)s.", "Placeholders"), ("<b>%(rival)s</b>", "Placeholders")],
)
def test_a_spoilt_entry_is_found(spoilt, fault):
    catalogue = read(settings.LOCALE_PATHS[0], "es", "django")
    catalogue.get("Waiting for %(rival)s to finish.").string = spoilt
    [found] = faults(extracted("django"), catalogue)
    assert found.startswith(fault)


def test_xgettext_sees_every_call_in_the_scripts():
    """It passes over any that is inside a template literal."""
    known = {forms_of(entry.id)[0] for entry in extracted("djangojs")}
    scripts = (p for p in (ROOT / "static").rglob("*.js") if not {"built", "vendor"} & {*p.parts})
    called = {found[2] for path in scripts for found in SCRIPTS_CALL.finditer(path.read_text())}
    assert len(called) > 300
    assert {
        words.encode("latin-1", "backslashreplace").decode("unicode_escape") for words in called
    } - known == set()
