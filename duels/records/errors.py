from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext_lazy

from arcade.base.errors import Refusal
from duels.game.rules.verse import Cause, Fault

SENTENCES = {
    Cause.EMPTY: gettext_lazy("There is nothing to open: it is empty."),
    Cause.NOT_A_REPLAY: gettext_lazy(
        "This is not a replay. One from 2048verse begins with its size, as in 4x4-1_, or with "
        "replay_."
    ),
    Cause.BUNDLE: gettext_lazy(
        "This looks like a duel's bundle, and not a 2048verse replay. Open it at /replays/open, "
        "or send it to /api/v1/imports."
    ),
    Cause.TOO_LARGE: gettext_lazy("A 2048verse replay may have at most %(megabytes)s MB."),
    Cause.TOO_LONG: gettext_lazy("A 2048verse replay may have at most %(most)s moves."),
    Cause.SIZE: gettext_lazy("This game's board is %(size)s. These sizes open: %(sizes)s."),
    Cause.START: gettext_lazy(
        "The game's two starting tiles are missing or damaged. Copying can spoil a replay's "
        "characters, so try the file as it was downloaded."
    ),
    Cause.CHARACTER: gettext_lazy(
        "Move %(move)s has the character “%(character)s”, which does not belong in a replay. "
        "Try the file as it was downloaded."
    ),
    Cause.CUT_SHORT: gettext_lazy(
        "The replay stops in the middle of move %(move)s. Check that you have all of it."
    ),
    Cause.NOTHING_MOVED: gettext_lazy("Move %(move)s goes in a direction where no tile can slide."),
    Cause.TILE_VALUE: gettext_lazy("The new tile after move %(move)s is neither a 2 nor a 4."),
    Cause.OFF_THE_BOARD: gettext_lazy(
        "The new tile after move %(move)s is off the board, in row %(row)s, column %(column)s."
    ),
    Cause.CELL_TAKEN: gettext_lazy(
        "The new tile after move %(move)s lands on another, in row %(row)s, column %(column)s."
    ),
    Cause.FULL_START: gettext_lazy(
        "A race starts with large tiles on the board, so it cannot be written as a "
        "2048verse replay."
    ),
    Cause.CODE_LENGTH: gettext_lazy(
        "The code of a %(size)s board has %(cells)s characters, and this has %(length)s."
    ),
    Cause.CODE_CHARACTER: gettext_lazy(
        "A board's code has only 0 to 9 and a to h, and this has “%(character)s”."
    ),
}
OTHER_KINDS = {
    Cause.TOO_LARGE: (413, "too_large"),
    Cause.TOO_LONG: (413, "too_large"),
    Cause.FULL_START: (409, "cannot_be_written"),
    Cause.CODE_LENGTH: (422, "bad_board"),
    Cause.CODE_CHARACTER: (422, "bad_board"),
}


class VerseRefusal(Refusal):
    """A `Fault` in its reader's words. A program also gets its `cause` and its values."""

    def __init__(self, fault: Fault) -> None:
        shown = {
            name: intcomma(value) if isinstance(value, int) else value
            for name, value in fault.values.items()
        }
        super().__init__(SENTENCES[fault.cause] % shown, cause=fault.cause, **fault.values)
        self.status, self.code = OTHER_KINDS.get(fault.cause, (422, "bad_replay"))
