"""Reads a board code as a position that the engine can be asked about."""

from django.utils.translation import gettext as _

from arcade.base.errors import InvalidChoice
from duels.game.rules import verse
from duels.game.rules.board import Cells
from duels.game.rules.records import SIZES
from duels.records.errors import VerseRefusal

BY_LENGTH = {size.rows * size.columns: size for size in SIZES}
UNREACHABLE_SUM = 2**18  # Below it, every merge makes a tile that has a code.


class BadBoard(InvalidChoice):
    code = "bad_board"


def cells_of(text: str) -> Cells:
    """`text` is a code, or the 2048verse address of one."""
    try:
        cells = verse.read_code(text)
    except verse.Fault as fault:
        if fault.cause == verse.Cause.CODE_LENGTH and fault.values["length"] in BY_LENGTH:
            raise _other_size(int(fault.values["length"])) from None
        raise VerseRefusal(fault) from None
    if not any(cells):
        raise BadBoard(_("This board has no tiles."), cause="no_tiles")
    if sum(cells) >= UNREACHABLE_SUM:
        raise BadBoard(_("No game on 4×4 can have so many large tiles."), cause="unreachable")
    return cells


def _other_size(length: int) -> BadBoard:
    """A code does not say its size, so this may as well be one of 4×4 that was cut short."""
    size = str(BY_LENGTH[length])
    message = _(
        "This code has %(length)s characters, like that of a %(size)s board. The engine knows "
        "only 4×4, whose code has 16."
    )
    return BadBoard(message % {"length": length, "size": size}, cause="size", size=size)
