"""Marks sentences that are written away from any reader: by pure code, by a worker, or to be
stored. They stay English, for programs and exports, and `retelling` translates them for a person.
"""


def english(sentence: str, **values: object) -> str:
    return sentence % values if values else sentence


def english_plural(one: str, many: str, count: int, **values: object) -> str:
    """Fills `%(count)s`."""
    return (one if count == 1 else many) % {"count": f"{count:,}", **values}
