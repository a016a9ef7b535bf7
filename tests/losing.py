"""For tests that need a board played to its end, however it goes."""

from duels.game.rules.board import legal_moves, slide


def worst_move(cells):
    """It shuns merges, this move's and the next's, and so blocks a board in about 45 moves."""

    def room_after(direction):
        slid = slide(cells, direction).cells
        return slid.count(0), sum(slide(slid, then).cells.count(0) for then in legal_moves(slid))

    return min(legal_moves(cells), key=room_after)
