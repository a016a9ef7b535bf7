"""What a language model is asked for each move.

Results can be compared only under one `VERSION`. Change it with the prompt's words, with `TRIES`,
or with the way that `reading` reads an answer.
"""

from collections.abc import Sequence
from enum import StrEnum

from duels.game.rules import formats
from duels.game.rules.board import Board, legal_moves
from duels.game.rules.formats import Format

VERSION = "move-prompt-v1"
TRIES = 3  # On one board. A model that uses them all has given up its game.

RULES = """\
You are playing 2048 on a 4x4 board. A move slides every tile as far as it can go, in one of four \
directions. Two equal tiles that meet merge into one tile of twice the value, and that value is \
added to your score. A tile merges at most once in a move. A move is legal only if it changes the \
board. After each move a new tile appears in a random empty cell: a 2 nine times in ten, and \
otherwise a 4. The game is over when no move is legal."""
HOW_TO_ANSWER = """\
You may think first. End your answer with one line that has "Move:" and then one legal move."""


class Fault(StrEnum):
    """Why an answer could not be played."""

    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"
    CUT_OFF = "cut_off"
    EMPTY = "empty"


_COMPLAINTS = {
    Fault.ILLEGAL: "named a move that is not legal",
    Fault.UNREADABLE: "did not name one move",
    Fault.CUT_OFF: "was too long, and was cut off",
    Fault.EMPTY: "was empty",
}


def question(board: Board, format_: Format, faults: Sequence[Fault] = ()) -> str:
    """`faults` are those of the model's earlier answers on this board.

    The words that never change come first, so that a server can cache them.
    """
    rows = (" ".join(map(str, board.cells[first : first + 4])) for first in range(0, 16, 4))
    lines = [RULES, _aim(format_), HOW_TO_ANSWER, ""]
    lines += ["The board, top row first, with 0 for an empty cell:", *rows, ""]
    lines += [f"Score: {board.score}", f"Moves made: {board.round}"]
    lines += [f"Legal moves: {', '.join(legal_moves(board.cells)) or 'none'}"]
    lines += [f"Your answer {n} {_COMPLAINTS[fault]}." for n, fault in enumerate(faults, start=1)]
    return "\n".join([*lines, "Which move do you make?"])


def _aim(format_: Format) -> str:
    if format_.goal:
        return f"Make a {format_.goal} tile in as few moves as you can, {format_.move_cap} at most."
    if format_.rules == formats.ENDLESS:
        return "Score as much as you can."
    return f"Score as much as you can in {format_.move_cap} moves."
