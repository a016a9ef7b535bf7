"""The method that Learn teaches: the largest tile stays in a corner, and the other large tiles lie
in order along one edge of that corner.

The lessons, the guide and the coach all speak in the sentences that are here. None names a row, a
column or a side, since a player may have turned the board.
"""

from arcade.base.english import english
from duels.game.minds.features import CORNERS
from duels.game.rules.board import Cells

LARGE = 64  # From here up, it matters where a tile lies.

CORNER = english("Keep your largest tile in its corner.")
EDGE = english("Keep your large tiles along one edge, and fill any gap in it.")
ORDER = english("Keep each large tile beside the next larger one.")
MERGE = english("Take the largest merge that keeps your corner.")
RECOVER = english("Put your largest tile back in a corner as soon as you can.")


def corners_of(cells: Cells) -> list[int]:
    """The corners that hold the largest tile."""
    return [at for at in CORNERS if cells[at] == max(cells)]


def edge_of(cells: Cells) -> range:
    """The heavier of the two edges that meet at the largest tile. Empty if that is in no corner."""
    edges = [
        edge
        for at in corners_of(cells)
        for edge in (range(at // 4 * 4, at // 4 * 4 + 4), range(at % 4, 16, 4))
    ]
    return max(edges, key=lambda edge: sum(cells[cell] for cell in edge), default=range(0))


def keeps_corner(before: Cells, after: Cells) -> bool:
    """The largest tile stays in its own corner. If it was in none, any corner will do."""
    return any(after[at] >= max(before) for at in corners_of(before) or CORNERS)


def lifted(before: Cells, after: Cells) -> int | None:
    """The largest of the large tiles that a slide takes off the edge."""
    edge = edge_of(before)
    if sum(after[cell] for cell in edge) >= sum(before[cell] for cell in edge):
        return None  # A slide along the edge, or towards it, takes nothing away.
    moved = (before[cell] for cell in edge if LARGE <= before[cell] != after[cell])
    return max(moved, default=None)


def keeps_edge(before: Cells, after: Cells) -> bool:
    return lifted(before, after) is None


def gaps(cells: Cells) -> list[int]:
    return [cell for cell in edge_of(cells) if not cells[cell]]
