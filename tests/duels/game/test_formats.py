from dataclasses import replace

import pytest

from duels.game.rules import formats, spawns
from duels.game.rules.board import Board
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Match, SeatState, Source, Status
from tests.duels.game.boards import grid

CLASSIC = formats.named(formats.CLASSIC, 256)
RACE = replace(CLASSIC, start=grid(". . . .   . . . .   . . . .   64 32 . ."), goal=128)
OPEN = grid("2 . . .   . . . .   . . . .   . . . .")
BLOCKED = grid("2 4 2 4   4 2 4 2   2 4 2 4   4 2 4 2")
AT_GOAL = (128, *BLOCKED[1:])


def match_of(format_, *boards):
    return Match(format_, tuple(SeatState(Source.PERSON, Board(*board)) for board in boards))


def test_the_opening_spawns_land_on_the_formats_start():
    seed = bytes(32)
    assert CLASSIC.starting_board(seed) == spawns.starting_board(seed)
    cells = RACE.starting_board(seed).cells
    assert (cells[12:14], cells.count(0)) == ((64, 32), 12)


def test_the_goal_comes_before_being_blocked_and_that_before_the_cap():
    ends = [RACE.status_of(Board(cells, 0, 256)) for cells in (AT_GOAL, BLOCKED, OPEN)]
    assert ends == [BoardStatus.SUMMIT, BoardStatus.BLOCKED, BoardStatus.MOVE_CAP]
    assert CLASSIC.status_of(Board((128, *OPEN[1:]))) == BoardStatus.PLAYING


@pytest.mark.parametrize(
    ("format_", "first", "second", "winner"),
    [
        (CLASSIC, (BLOCKED, 8, 9), (BLOCKED, 12, 50), 1),
        (CLASSIC, (BLOCKED, 8, 9), (OPEN, 8, 256), None),
        (RACE, (AT_GOAL, 8, 90), (BLOCKED, 900, 50), 0),
        (RACE, (AT_GOAL, 900, 51), (AT_GOAL, 8, 50), 1),
        (RACE, (AT_GOAL, 12, 50), (AT_GOAL, 8, 50), 0),
    ],
)
def test_the_format_compares_two_ends(format_, first, second, winner):
    match = match_of(format_, first, second)
    assert (match.status, match.winner, match.decided_for) == (Status.FINISHED, winner, winner)


@pytest.mark.parametrize(
    ("format_", "done", "playing", "decided_for"),
    [
        (CLASSIC, (BLOCKED, 8, 9), (OPEN, 8, 9), None),
        (CLASSIC, (BLOCKED, 8, 9), (OPEN, 12, 9), 1),
        (CLASSIC, (OPEN, 8, 9), (OPEN, 900, 9), None),
        (RACE, (AT_GOAL, 8, 50), (OPEN, 900, 49), None),
        (RACE, (AT_GOAL, 8, 50), (OPEN, 900, 50), 0),
    ],
)
def test_a_duel_can_be_decided_while_a_board_plays_on(format_, done, playing, decided_for):
    match = match_of(format_, done, playing)
    assert (match.winner, match.decided_for) == (None, decided_for)
