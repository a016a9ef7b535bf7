"""Makes what players write safe to store, and to show beside what others wrote."""

import re

# Control characters, lone surrogates, the byte order mark, and the marks that reorder the text
# round them, with which one player could forge another's line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")


def one_line(text: str) -> str:
    spaced = " ".join(text.split())  # First, since a line break is a control character too.
    return spaced if spaced.isprintable() else " ".join(_UNSAFE.sub("", spaced).split())
