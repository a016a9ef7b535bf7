"""Gives a sentence that was written in English, perhaps by an earlier release, in the reader's
language. It is known again by the catalogue's entry that it fills in."""

import re
from functools import cache, lru_cache
from typing import Any

from babel.messages.mofile import read_mo
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import get_language, gettext, ngettext

from arcade.base.languages import compiled
from arcade.base.text import joined

PLACEHOLDER = re.compile(r"%\((\w+)\)s")
GROUPED = re.compile(r"\d{1,3}(,\d{3})+")  # A count. A tile has no comma.
TAKES = {"count": r"\d[\d,]*", "verbatim": ".+"}  # Any other placeholder takes a figure.
LONGEST = 400


def retold(sentence: str) -> str:
    """Or several. One that the catalogue does not know is left as it is."""
    language = get_language()
    if not _patterns(language) or len(sentence) > LONGEST:
        return sentence
    if (whole := _retold(sentence, language)) != sentence:
        return whole
    return joined(*(_retold(each, language) for each in re.split(r"(?<=\.) ", sentence)))


def with_reasons_retold(told: Any) -> Any:
    """For any JSON of the coach's or the guide's."""
    if isinstance(told, list):
        return [with_reasons_retold(each) for each in told]
    if not isinstance(told, dict):
        return told
    return {
        name: retold(part) if name == "reason" and part else with_reasons_retold(part)
        for name, part in told.items()
    }


@lru_cache(2048)
def _retold(sentence: str, language: str) -> str:
    if (whole := gettext(sentence)) != sentence:
        return whole
    for pattern, forms in _patterns(language):
        if found := pattern.fullmatch(sentence):
            values = {name: _value(value) for name, value in found.groupdict().items()}
            if len(forms) == 1:
                return gettext(forms[0]) % values
            return ngettext(forms[0], forms[1], int(found["count"].replace(",", ""))) % values
    return sentence


def _value(value: str) -> str:
    return intcomma(int(value.replace(",", ""))) if GROUPED.fullmatch(value) else value


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], Any]]:
    if not (path := compiled(language, "django")).exists():
        return []
    with path.open("rb") as file:
        entries = [entry for entry in read_mo(file) if not entry.context]
    wordings: list[Any] = [each.id if each.pluralizable else [each.id] for each in entries]
    return [
        (_pattern(form), forms)
        for forms in sorted(wordings, key=lambda forms: -len(forms[0]))  # The most exact first.
        for form in forms
        if PLACEHOLDER.search(form) and (len(forms) == 1 or "%(count)s" in form)
    ]


def _pattern(form: str) -> re.Pattern[str]:
    seen: set[str] = set()
    parts = PLACEHOLDER.split(form.replace("%%", "%"))
    for index, part in enumerate(parts):
        if index % 2 == 0:
            parts[index] = re.escape(part)
        else:
            value = TAKES.get(part, r"\d[\d,.-]*")
            parts[index] = f"(?P={part})" if part in seen else f"(?P<{part}>{value})"
            seen.add(part)
    return re.compile("".join(parts))
