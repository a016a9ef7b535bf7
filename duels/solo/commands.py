"""Solo 2048's command language, and the limits that its rules page quotes."""

import re

from duels.game.rules.board import Direction
from duels.game.rules.records import LETTERS

RESIGN = "resign"
MOST_COMMANDS = 200
MOST_MOVES = 1000
LONGEST_COMMAND = 10_000
LONGEST_REVIEW = 1000

_NAMES = {direction.value: direction for direction in Direction}
_FILLER = {"move", "slide", "swipe", "go", "then", "and"}
_SEPARATORS = re.compile(r"""(?:[\s,;.!/_()\[\]"'`\ufeff]|->)+""")

REFERENCE = [
    {
        "syntax": "up | down | left | right",
        "description": f"Slide every tile that way. Short forms: {', '.join(LETTERS)}.",
        "example": "left",
    },
    {
        "syntax": "<move> <move> ...",
        "description": "Make several moves in order, stopping at the first that changes nothing.",
        "example": "left down left down",
    },
    {"syntax": RESIGN, "description": "End the game now, and keep its score.", "example": RESIGN},
]


class BadCommand(Exception):
    pass


def is_resignation(command: str) -> bool:
    return _words(command) == [RESIGN]


def moves_in(command: str) -> list[Direction]:
    """Read `left down`, `l, d`, `ldld` or `move('left')`. One bad word refuses them all."""
    moves = []
    for word in _words(command):
        if word in _NAMES:
            moves.append(_NAMES[word])
        elif LETTERS.keys() >= set(word):
            moves += [LETTERS[letter] for letter in word]
        elif word == RESIGN:
            raise BadCommand(f"Send {RESIGN} as a command of its own. Nothing moved.")
        else:
            raise BadCommand(f"{word[:30]!r} is not up, down, left or right. Nothing moved.")
    if not moves:
        raise BadCommand(f"Say up, down, left, right or {RESIGN}.")
    return moves


def _words(command: str) -> list[str]:
    return [word for word in _SEPARATORS.split(command.lower()) if word and word not in _FILLER]
