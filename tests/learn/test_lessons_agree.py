"""No lesson's answer breaks another lesson's rule. The rules are read afresh here, from their
sentences, and owe nothing to the guide's code."""

import pytest

from duels.game.rules.board import Direction, legal_moves, merges, slide
from duels.game.study.lessons import LESSONS
from tests.duels.game.boards import grid

CORNER, EDGE = 12, slice(12, 16)  # Every position is drawn with its corner at the bottom left.
TOUCHING = [(at, at + 1) for at in range(16) if at % 4 < 3] + [(at, at + 4) for at in range(12)]


def keeps_corner(cells, move):
    after = slide(cells, move).cells
    return after[CORNER] == max(after)


def fullness_of_edge(cells, move):
    """No tile leaves it, and then a gap that it has is filled."""
    before, after = cells[EDGE], slide(cells, move).cells[EDGE]
    return sum(after) >= sum(before), 0 in before and sum(after) > sum(before)


def keeps_order(cells, move):
    def beside_a_double(board):
        pairs = (sorted((board[one], board[other])) for one, other in TOUCHING)
        return {small for small, large in pairs if small >= 64 and large == 2 * small}

    after = slide(cells, move).cells
    parted = beside_a_double(cells) - beside_a_double(after)
    return not any(tile in after and 2 * tile in after for tile in parted)


def largest_merge(cells, move):
    return keeps_corner(cells, move) and max(merges(cells, move).values(), default=0)


def recovers(cells, move):
    return cells[CORNER] == max(cells) or keeps_corner(cells, move)


# Each scores a move. A move breaks the rule if another move would have scored more.
RULES = {
    "corner": keeps_corner,
    "row": fullness_of_edge,
    "order": keeps_order,
    "line": largest_merge,
    "recover": recovers,
}


def broken_by(cells, move):
    return [
        name
        for name in LESSONS
        if RULES[name](cells, move) < max(RULES[name](cells, way) for way in legal_moves(cells))
    ]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_answer_keeps_every_lessons_rule(lesson):
    for position in lesson.positions:
        assert broken_by(position.cells, position.answer) == [], position


@pytest.mark.parametrize(
    ("cells", "move", "rule"),
    [
        (". . . .   . . . .   . 8 8 .   1024 512 256 128", "up", "line"),
        (". . . .   . . . .   . . . 2   1024 512 256 128", "up", "corner"),
        (". . . .   . . . .   . 2 . 4   1024 512 256 .", "left", "row"),
        (". . . .   . . . .   2 . . 64   1024 512 256 128", "left", "order"),
        (". . . .   . . . .   2 . . .   . 1024 512 256", "down", "recover"),
    ],
)
def test_each_rule_can_be_broken(cells, move, rule):
    assert rule in broken_by(grid(cells), Direction(move))
