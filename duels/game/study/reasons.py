"""Why a move was worse than another, where the two boards plainly show it.

No reason names a direction or a side, since a player may have turned the board.
"""

from collections.abc import Iterator

from duels.game.minds import features
from duels.game.rules.board import Cells, Direction, merges, slide

LARGE = 64  # From here up, it matters which tile lies beside which.
SMALLEST_MERGE = 16
CRAMPED = 3  # Free cells.
WALL = 8  # A tile is walled in by neighbours that are all this many times its size.

_NEIGHBOURS = [
    [other for other in range(16) if abs(other // 4 - cell // 4) + abs(other % 4 - cell % 4) == 1]
    for cell in range(16)
]


def reason(cells: Cells, played: Direction, better: Direction) -> str | None:
    """The gravest that applies."""
    return next(_reasons(cells, played, better), None)


def reason_for_points(cells: Cells, played: Direction, better: Direction) -> str | None:
    """At the very end, a corner and room are worth nothing."""
    return next(_missed_merge(cells, played, better, smallest=4), None)


def _reasons(cells: Cells, played: Direction, better: Direction) -> Iterator[str]:
    ours, best = slide(cells, played).cells, slide(cells, better).cells
    largest = max(cells)
    yield from _missed_merge(cells, played, better, smallest=max(2 * largest, LARGE))
    if (risk := features.block_probability(ours)) > features.block_probability(best):
        yield f"This leaves a {risk:.0%} chance that the next tile blocks the board."
    if any(cells[at] == best[at] == largest > ours[at] for at in features.CORNERS):
        yield f"This pulls {largest} out of its corner."
    if features.largest_in_corner(best) and not features.largest_in_corner(ours):
        yield f"This misses a chance to put {largest} in a corner."
    for larger, smaller in sorted(_links(best) - _links(ours), reverse=True):
        if smaller in ours and larger in ours and (larger != smaller or ours.count(larger) > 1):
            if (larger, smaller) in _links(cells):
                yield f"This parts {smaller} from {larger}."
            yield f"This misses a chance to bring {smaller} beside {larger}."
    yield from _missed_merge(cells, played, better, SMALLEST_MERGE)
    if len(walled := _walled_in(ours)) > max(len(_walled_in(best)), len(_walled_in(cells))):
        yield f"This walls a small tile in among larger ones: the {min(walled)} cannot merge."
    if (room := ours.count(0)) <= CRAMPED and best.count(0) > room:
        cells_left = "1 free cell" if room == 1 else f"{room} free cells"
        yield f"This leaves {cells_left}, where another move leaves {best.count(0)}."


def _missed_merge(
    cells: Cells, played: Direction, better: Direction, smallest: int
) -> Iterator[str]:
    made, missed = (max(merges(cells, way).values(), default=0) for way in (played, better))
    if missed > made and missed >= smallest:
        yield f"This passes up merging two {missed // 2}s."


def _links(cells: Cells) -> set[tuple[int, int]]:
    """Large tiles that touch, and are equal or one merge apart."""
    return {
        (tile, cells[other])
        for cell, tile in enumerate(cells)
        for other in _NEIGHBOURS[cell]
        if tile >= LARGE and cells[other] in (tile, tile // 2)
    }


def _walled_in(cells: Cells) -> list[int]:
    return [
        tile
        for cell, tile in enumerate(cells)
        if tile and all(cells[other] >= WALL * tile for other in _NEIGHBOURS[cell])
    ]
