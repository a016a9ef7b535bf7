"""Makes what players write safe to store, and to show beside what others wrote."""

from functools import lru_cache

import regex
from disarm import skeleton_key

# Control characters, lone surrogates, the byte order mark, and the marks that reorder the text
# round them, with which one player could forge another's line.
_UNSAFE = regex.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")
# Joiners and the like belong in some scripts and emoji, so they stay beside anything that shows.
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\s\N{BRAILLE PATTERN BLANK}]")
_SHOWS = regex.compile(r"[^\p{Mark}\p{Format}\p{Private_Use}]")


def one_line(text: str) -> str:
    """Empty if nothing of it would show."""
    spaced = " ".join(text.split())  # First, since a line break is a control character too.
    safe = spaced if spaced.isprintable() else " ".join(_UNSAFE.sub("", spaced).split())
    return safe if _SHOWS.search(_UNSEEN.sub("", safe)) else ""


def joined(*sentences: str | None) -> str:
    """Those that are there. A full-width stop has its own space."""
    return regex.sub("(?<=[。！？]) ", "", " ".join(filter(None, sentences)))


def look_alike(name: str, other: str) -> bool:
    """Whether one could pass for the other, by Unicode's tables of confusable characters."""
    return not _skeletons(name).isdisjoint(_skeletons(other))


@lru_cache(1024)  # A crowd that joins a night is compared with itself.
def _skeletons(name: str) -> set[str]:
    """Two, since a capital I is both another case of i and a look-alike of l."""
    seen = _UNSEEN.sub("", name)
    return {skeleton_key(each, digit_policy="tr39") for each in (seen, seen.casefold())}
