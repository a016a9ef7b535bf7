"""Why a move was worse than another: by a rule of thumb, or else by what the better move gains.

Studies and cards store a reason's code and values. So its sentence may be reworded freely, but a
code stays in `WORDS` for good, and its sentence may use only the two moves and the values that it
has always had.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from arcade.base.english import Message, english, english_plural
from arcade.base.text import joined
from arcade.base.types import Json
from duels.game.minds import features
from duels.game.rules.board import Cells, Direction, Spawn, legal_moves, merges, slide, with_tile
from duels.game.study import method
from duels.game.study.method import LARGE

SMALLEST_LINKED = 16
SMALLEST_MERGE = 16
CRAMPED = 3  # Free cells.
WALL = 8  # A tile is walled in by neighbours that are all this many times its size.
MOVES = ("played", "better")


class Words(NamedTuple):
    finding: Message
    advice: Message | None = None  # A finding that names the better move needs none.


_MAKE_ROOM = english("Make room before the board fills up.")
_GATHER = english("Keep equal tiles close together, so that they can merge.")
_SAFER = Words(english("%(better)s is safer than %(played)s."))

# Translators: In these sentences, `played` and `better` are the names of moves, such as "Up".
# `better` may also be "Another move", so it should begin its sentence.
RULES_OF_THUMB = {
    "leaves_corner": Words(english("%(played)s pulls %(tile)s out of its corner."), method.CORNER),
    "changes_corner": Words(english("%(played)s moves %(tile)s to another corner."), method.CORNER),
    "may_lose_corner": Words(
        english("After %(played)s, the next tile could force %(tile)s out of its corner."),
        method.CORNER,
    ),
    "misses_corner": Words(
        english("%(played)s misses a chance to put %(tile)s in a corner."), method.RECOVER
    ),
    "lifts": Words(english("%(played)s takes %(tile)s off the edge."), method.EDGE),
    "gap_by_corner": Words(
        english("%(played)s leaves a gap in the edge that holds %(tile)s."), method.EDGE
    ),
    "misses_merge": Words(english("%(played)s misses merging two %(tile)ss."), method.MERGE),
    "breaks_link": Words(
        english("%(played)s separates %(smaller)s from %(larger)s."), method.ORDER
    ),
    "misses_link": Words(
        english("%(played)s misses a chance to bring %(smaller)s beside %(larger)s."), method.ORDER
    ),
    "may_block": Words(
        english("After %(played)s, the risk that the next tile ends the game is %(percent)s%%."),
        _MAKE_ROOM,
    ),
    "cramped": Words(
        english_plural(
            "%(played)s leaves %(count)s empty cell, where another move leaves %(more)s.",
            "%(played)s leaves %(count)s empty cells, where another move leaves %(more)s.",
        ),
        _MAKE_ROOM,
    ),
    "walls_in": Words(english("%(played)s traps the %(tile)s among much larger tiles."), _GATHER),
    "pair_apart": Words(english("%(played)s leaves the two %(tile)ss far apart."), _GATHER),
}
WORDS = RULES_OF_THUMB | {
    "gains_merge": Words(english("%(better)s merges two %(tile)ss, and is safer than %(played)s.")),
    "gains_pair": Words(
        english("%(better)s lines up two %(tile)ss to merge, and is safer than %(played)s.")
    ),
    "gains_room": Words(
        english_plural(
            "%(better)s leaves %(count)s cell empty, and is safer than %(played)s.",
            "%(better)s leaves %(count)s cells empty, and is safer than %(played)s.",
        )
    ),
    "keeps_chance": Words(
        english(
            "%(better)s keeps the chance of making %(tile)s at %(kept)s%%. After %(played)s it "
            "is %(rest)s%%."
        )
    ),
    "exception": Words(
        english("%(better)s gives up the corner or edge, but here it is safer than %(played)s.")
    ),
    # Only earlier releases stored these.
    "no_good_place": _SAFER,
    "bad_places": _SAFER,
    "unmerged": Words(english("%(better)s is likely to score more than %(played)s.")),
}


def _distance(cell: int, other: int) -> int:
    return abs(other // 4 - cell // 4) + abs(other % 4 - cell % 4)


_NEIGHBOURS = [[other for other in range(16) if _distance(cell, other) == 1] for cell in range(16)]


class Reason:
    """`marks` are the cells that it speaks of, on the board that the move's slide leaves."""

    def __init__(self, code: str, marks: list[int], **values: int | str) -> None:
        self.code, self.marks, self.values = code, marks, values

    def about(self, played: Direction, better: Direction) -> "Reason":
        self.values |= {"played": played.value, "better": better.value}
        return self

    @property
    def text(self) -> str:
        return in_words({"reason": self.as_json()})["reason"]

    def as_json(self) -> Json:
        return {"code": self.code, **self.values}


class Voice(NamedTuple):
    """A reader's language."""

    say: Callable[[Message], str]
    name: Callable[[str], str]  # Of a direction.


def in_words(told: Any, voice: Voice | None = None) -> Any:
    """A copy of any JSON of the coach's or the guide's, with sentences for each `reason`. An old
    reason that is null, or a sentence already, stays so.

    They are English, unless a `voice` speaks them. That adds a `pattern`, in which a page that has
    turned the board names `{played}` and `{better}` as its player sees them.
    """
    if isinstance(told, list):
        return [in_words(each, voice) for each in told]
    if not isinstance(told, dict):
        return told
    copy = {name: in_words(part, voice) for name, part in told.items()}
    if not isinstance(told.get("reason"), dict):
        return copy
    say, name = voice or (str, str.capitalize)
    values = told | told["reason"]  # An earlier release kept the two moves beside the reason.
    finding, advice = WORDS[values["code"]]
    blanks = {move: f"{{{move}}}" for move in MOVES}
    pattern = joined(say(finding.filled(**told["reason"] | blanks)), advice and say(advice))
    copy["reason"] = pattern.format_map({move: name(values[move]) for move in MOVES})
    return copy | {"pattern": pattern} if voice else copy


def explain(
    cells: Cells,
    played: Direction,
    better: Direction,
    chances: Mapping[Direction, float],
    goal: int,
) -> Reason:
    """`chances` are those of making `goal`, after each move."""
    if reason := by_rule(cells, played, better):
        return reason
    kept, rest = (min(round(100 * chances[move]), 99) for move in (better, played))
    otherwise = Reason("keeps_chance", [], tile=goal, kept=kept, rest=rest)
    if by_method(cells, better, played):
        return Reason("exception", []).about(played, better)
    return next(_gains(cells, played, better), otherwise).about(played, better)


def by_rule(cells: Cells, played: Direction, better: Direction) -> Reason | None:
    """The gravest that applies."""
    reason = next(_reasons(cells, played, better), None)
    return reason and reason.about(played, better)


def by_method(cells: Cells, played: Direction, better: Direction) -> Reason | None:
    """How the move gives up the corner or its edge, where the better move does not."""
    reason = next(_breaks(cells, slide(cells, played).cells, slide(cells, better).cells), None)
    return reason and reason.about(played, better)


def _breaks(cells: Cells, ours: Cells, best: Cells) -> Iterator[Reason]:
    largest = max(cells)
    if method.keeps_corner(cells, best) and not method.keeps_corner(cells, ours):
        code = "changes_corner" if method.corners_of(ours) else "leaves_corner"
        marks = _holding(ours, max(ours))
        yield Reason(code if method.corners_of(cells) else "misses_corner", marks, tile=largest)
    if method.keeps_edge(cells, best) and (tile := method.lifted(cells, ours)):
        yield Reason("lifts", _holding(ours, tile) or _holding(ours, 2 * tile), tile=tile)


def _reasons(cells: Cells, played: Direction, better: Direction) -> Iterator[Reason]:
    ours, best = slide(cells, played).cells, slide(cells, better).cells
    largest = max(cells)
    yield from _missed_merge(cells, played, better, smallest=max(2 * largest, LARGE))
    if (risk := features.block_probability(ours)) > features.block_probability(best):
        yield Reason("may_block", _holding(ours, 0), percent=round(100 * risk))
    yield from _breaks(cells, ours, best)
    if any(_breaks(cells, best, ours)):
        return  # The better move breaks the method, so no lesson can be why it is better.
    yield from _broken_links(cells, ours, best, LARGE)
    keeps_corner = features.largest_in_corner(best)  # Or else the corner is not why it is better.
    if keeps_corner and len(forcing := _forcing(ours)) > len(_forcing(best)):
        yield Reason("may_lose_corner", forcing, tile=largest)
    if keeps_corner and (gaps := method.gaps(ours)) and not method.gaps(best):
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


def _gains(cells: Cells, played: Direction, better: Direction) -> Iterator[Reason]:
    """What shows on the better move's board, and not on the other."""
    ours, best = slide(cells, played).cells, slide(cells, better).cells
    for missed in _missed_merge(cells, played, better, smallest=4):
        yield Reason("gains_merge", missed.marks, **missed.values)
    if best.count(0) > ours.count(0):
        yield Reason("gains_room", [], count=best.count(0))
    if (ready := _largest_merge(best, *Direction)) > _largest_merge(ours, *Direction):
        yield Reason("gains_pair", _holding(ours, ready // 2), tile=ready // 2)


def _largest_merge(cells: Cells, *ways: Direction) -> int:
    return max((tile for way in ways for tile in merges(cells, way).values()), default=0)


def _apart(cells: Cells, twice: int) -> int:
    return _distance(*_holding(cells, twice))


def _holding(cells: Cells, *tiles: int) -> list[int]:
    return [cell for cell, tile in enumerate(cells) if tile in tiles]


def _missed_merge(
    cells: Cells, played: Direction, better: Direction, smallest: int
) -> Iterator[Reason]:
    made, missed = _largest_merge(cells, played), _largest_merge(cells, better)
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
