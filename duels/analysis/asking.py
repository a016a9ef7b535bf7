"""Puts a position to the engine, for the API and MCP alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

from django.utils.translation import gettext_noop

from arcade.accounts.models import Player
from arcade.base.limits import Limit
from arcade.base.pages import Overloaded
from arcade.base.pools import ANALYSING
from arcade.base.types import Json
from duels.analysis import closing, codes
from duels.game.rules import verse
from duels.game.rules.board import Cells
from duels.game.study import position
from duels.names import with_reasons_in_words

POSITIONS = Limit(gettext_noop("analysed positions"), 600, 60)  # Autoplay asks for half of that.
MOST_WAITING = 16  # In a web process, where each keeps a thread.
MOST_WAITING_OF_ONE = 4

_waiting: list[str] = []
_queueing = Lock()


def answer(code: str, player: Player | None, address: str = "") -> Json:
    asker = f"player {player.pk}" if player else address
    POSITIONS.spend(asker)
    cells = codes.cells_of(code)
    closing.check(player, cells)
    with _place_in_the_queue(asker):
        found = _analysed(cells)
    return {"board": verse.write_code(cells), **with_reasons_in_words(found)}


@lru_cache(maxsize=1024)
def _analysed(cells: Cells) -> Json:
    return ANALYSING.run(position.analyse, cells)


@contextmanager
def _place_in_the_queue(asker: str) -> Iterator[None]:
    """The pool would queue any number while it starts, or while moves take all the time."""
    with _queueing:
        if len(_waiting) >= MOST_WAITING or _waiting.count(asker) >= MOST_WAITING_OF_ONE:
            raise Overloaded(retry_after=1)
        _waiting.append(asker)
    try:
        yield
    finally:
        with _queueing:
            _waiting.remove(asker)
