"""What a player reads for the API's codes. Scripts have the same in `names.js`."""

from typing import Any

from django.utils.translation import pgettext_lazy

from arcade.base.languages import translated
from duels.game.study import reasons

DIRECTIONS = {
    "up": pgettext_lazy("direction", "Up"),
    "right": pgettext_lazy("direction", "Right"),
    "down": pgettext_lazy("direction", "Down"),
    "left": pgettext_lazy("direction", "Left"),
}
LEVELS = {
    "easy": pgettext_lazy("level", "easy"),
    "casual": pgettext_lazy("level", "casual"),
    "normal": pgettext_lazy("level", "normal"),
    "skilled": pgettext_lazy("level", "skilled"),
    "hard": pgettext_lazy("level", "hard"),
    "harder": pgettext_lazy("level", "harder"),
    "expert": pgettext_lazy("level", "expert"),
    "master": pgettext_lazy("level", "master"),
}


def direction_name(direction: str) -> str:
    return str(DIRECTIONS[direction])


def level_name(level: str) -> str:
    """Jev's highest is named after it, in any language."""
    return str(LEVELS.get(level, level))


def with_reasons_in_words(told: Any) -> Any:
    """Any JSON of the coach's or the guide's, in the reader's language."""
    return reasons.in_words(told, reasons.Voice(translated, direction_name))
