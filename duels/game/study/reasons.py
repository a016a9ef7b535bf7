"""Why a move was worse than another: by a rule of thumb, or else by what is likely to follow.

No reason names a direction or a side, since a player may have turned the board.

Studies and cards store a reason's code and values. So its sentence may be reworded freely, but a
code stays in `WORDS` for good, and its sentence may use only values that it has always had.
"""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

from arcade.base.english import Message, english, english_plural
from arcade.base.types import Json
from duels.game.minds import features
from duels.game.rules.board import Cells, Direction, Spawn, legal_moves, merges, slide, with_tile

LARGE = 64  # From here up, it matters most which tile lies beside which.
SMALLEST_LINKED = 16
SMALLEST_MERGE = 16
CRAMPED = 3  # Free cells.
WALL = 8  # A tile is walled in by neighbours that are all this many times its size.

WORDS = {
    "may_block": english("This leaves a %(percent)s%% chance that the next tile blocks the board."),
    "leaves_corner": english("This pulls %(tile)s out of its corner."),
    "misses_corner": english("This misses a chance to put %(tile)s in a corner."),
    "may_lose_corner": english("The next tile could then force %(tile)s out of its corner."),
    "gap_by_corner": english("This leaves a gap in the line that holds %(tile)s in its corner."),
    "misses_merge": english("This passes up merging two %(tile)ss."),
    "breaks_link": english("This parts %(smaller)s from %(larger)s."),
    "misses_link": english("This misses a chance to bring %(smaller)s beside %(larger)s."),
    "walls_in": english("This walls a small tile in among larger ones: the %(tile)s cannot merge."),
    "cramped": english_plural(
        "This leaves %(count)s free cell, where another move leaves %(more)s.",
        "This leaves %(count)s free cells, where another move leaves %(more)s.",
    ),
    "pair_apart": english("This keeps the two %(tile)ss far apart."),
    "no_good_place": english_plural(
        "Then the next tile has no good place to land: from there, even good play falls "
        "%(count)s time in 10.",
        "Then the next tile has no good place to land: from there, even good play falls "
        "%(count)s times in 10.",
    ),
    "bad_places": english_plural(
        "Then %(bad)s of the %(places)s places for the next tile would hurt: from there, even "
        "good play falls %(count)s time in 10.",
        "Then %(bad)s of the %(places)s places for the next tile would hurt: from there, even "
        "good play falls %(count)s times in 10.",
    ),
    "unmerged": english("This is likely to leave more tiles unmerged at the last move."),
}


def _distance(cell: int, other: int) -> int:
    return abs(other // 4 - cell // 4) + abs(other % 4 - cell % 4)


_NEIGHBOURS = [[other for other in range(16) if _distance(cell, other) == 1] for cell in range(16)]


class Reason:
    """`marks` are the cells that it speaks of, on the board that the move's slide leaves."""

    def __init__(self, code: str, marks: list[int], **values: int) -> None:
        self.code, self.marks, self.values = code, marks, values

    @property
    def text(self) -> Message:
        return WORDS[self.code].filled(**self.values)

    def as_json(self) -> Json:
        return {"code": self.code, **self.values}


def in_words(told: Any, say: Callable[[Message], str] = str) -> Any:
    """A copy of any JSON of the coach's or the guide's, with a sentence for each `reason`: in
    English, or as `say` gives it. An old reason that is null, or a sentence already, stays so."""
    if isinstance(told, list):
        return [in_words(each, say) for each in told]
    if not isinstance(told, dict):
        return told
    return {
        name: say(Reason(marks=[], **part).text)
        if name == "reason" and isinstance(part, dict)
        else in_words(part, say)
        for name, part in told.items()
    }


def by_rule(cells: Cells, played: Direction, better: Direction) -> Reason | None:
    """The gravest that applies."""
    return next(_reasons(cells, played, better), None)


def by_what_follows(chances: dict[int, float]) -> Reason:
    """`chances` has what is left after the next tile and the best answer, by where it lands."""
    bad = [cell for cell, chance in chances.items() if chance <= fmean(chances.values()) + 0.02]
    falls = max(1, round(10 - 10 * fmean(chances[cell] for cell in bad)))
    if len(bad) == len(chances):
        return Reason("no_good_place", bad, count=falls)
    return Reason("bad_places", bad, count=falls, bad=len(bad), places=len(chances))


def _reasons(cells: Cells, played: Direction, better: Direction) -> Iterator[Reason]:
    ours, best = slide(cells, played).cells, slide(cells, better).cells
    largest = max(cells)
    yield from _missed_merge(cells, played, better, smallest=max(2 * largest, LARGE))
    if (risk := features.block_probability(ours)) > features.block_probability(best):
        yield Reason("may_block", _holding(ours, 0), percent=round(100 * risk))
    if any(cells[at] == best[at] == largest > ours[at] for at in features.CORNERS):
        yield Reason("leaves_corner", _holding(ours, largest), tile=largest)
    if features.largest_in_corner(best) and not features.largest_in_corner(ours):
        yield Reason("misses_corner", _holding(ours, largest), tile=largest)
    yield from _broken_links(cells, ours, best, LARGE)
    keeps_corner = features.largest_in_corner(best)  # Or else the corner is not why it is better.
    if keeps_corner and len(forcing := _forcing(ours)) > len(_forcing(best)):
        yield Reason("may_lose_corner", forcing, tile=largest)
    if keeps_corner and (gaps := _gaps_beside_corner(ours)) and not _gaps_beside_corner(best):
        yield Reason("gap_by_corner", gaps, tile=largest)
    yield from _missed_merge(cells, played, better, SMALLEST_MERGE)
    if len(walled := _walled_in(ours)) > max(len(_walled_in(best)), len(_walled_in(cells))):
        tile = min(ours[cell] for cell in walled)
        yield Reason("walls_in", [cell for cell in walled if ours[cell] == tile], tile=tile)
    if (room := ours.count(0)) <= CRAMPED and best.count(0) > room:
        yield Reason("cramped", _holding(ours, 0), count=room, more=best.count(0))
    yield from _broken_links(cells, ours, best, SMALLEST_LINKED)
    for tile in sorted({tile for tile in ours if tile >= SMALLEST_LINKED}, reverse=True):
        if ours.count(tile) == best.count(tile) == 2 and _apart(ours, tile) > _apart(best, tile):
            yield Reason("pair_apart", _holding(ours, tile), tile=tile)


def _apart(cells: Cells, twice: int) -> int:
    return _distance(*_holding(cells, twice))


def _holding(cells: Cells, *tiles: int) -> list[int]:
    return [cell for cell, tile in enumerate(cells) if tile in tiles]


def _missed_merge(
    cells: Cells, played: Direction, better: Direction, smallest: int
) -> Iterator[Reason]:
    made, missed = (max(merges(cells, way).values(), default=0) for way in (played, better))
    if missed > made and missed >= smallest:
        marks = _holding(slide(cells, played).cells, missed // 2)
        yield Reason("misses_merge", marks, tile=missed // 2)


def _broken_links(cells: Cells, ours: Cells, best: Cells, least: int) -> Iterator[Reason]:
    for larger, smaller in sorted(_links(best, least) - _links(ours, least), reverse=True):
        if smaller in ours and larger in ours and (larger != smaller or ours.count(larger) > 1):
            marks, pair = _holding(ours, larger, smaller), {"larger": larger, "smaller": smaller}
            if (larger, smaller) in _links(cells, least):
                yield Reason("breaks_link", marks, **pair)
            yield Reason("misses_link", marks, **pair)


def _forcing(afterstate: Cells) -> list[int]:
    """The cells where a new 2 would leave only moves that take the largest tile from its corner."""
    if not features.largest_in_corner(afterstate):
        return []
    boards = {cell: with_tile(afterstate, Spawn(cell, 2)) for cell in _holding(afterstate, 0)}
    return [
        cell
        for cell, cells in boards.items()
        if (ways := legal_moves(cells))
        and not any(features.largest_in_corner(slide(cells, way).cells) for way in ways)
    ]


def _gaps_beside_corner(cells: Cells) -> list[int]:
    """Along the heavier of the two edges that meet at the largest tile."""
    corners = [at for at in features.CORNERS if cells[at] == max(cells)]
    edges = [
        edge
        for at in corners
        for edge in (range(at // 4 * 4, at // 4 * 4 + 4), range(at % 4, 16, 4))
    ]
    heavier = max(edges, key=lambda edge: sum(cells[cell] for cell in edge), default=())
    return [cell for cell in heavier if not cells[cell]]


def _links(cells: Cells, least: int) -> set[tuple[int, int]]:
    """Tiles that touch, and are equal or one merge apart."""
    return {
        (tile, cells[other])
        for cell, tile in enumerate(cells)
        for other in _NEIGHBOURS[cell]
        if tile >= least and cells[other] in (tile, tile // 2)
    }


def _walled_in(cells: Cells) -> list[int]:
    return [
        cell
        for cell, tile in enumerate(cells)
        if tile and all(cells[other] >= WALL * tile for other in _NEIGHBOURS[cell])
    ]
