"""Places on any leaderboard. Equals share one."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, islice
from operator import attrgetter
from typing import Any, Generic, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

T = TypeVar("T")

PAGE_SIZE = 25


@dataclass(frozen=True)
class Leaderboard(Generic[T]):
    """One page of it. Each row has a `rank`."""

    rows: list[T] = field(default_factory=list)
    players: int = 0
    own: T | None = None  # The viewer's, on whichever page.
    earlier: int | None = None  # The `start` of the page before, and of the page after.
    later: int | None = None

    @property
    def lines(self) -> list[Any]:
        """With the viewer's own above or below the rest."""
        elsewhere = [self.own] if self.own and self.own not in self.rows else []
        return sorted([*elsewhere, *self.rows], key=attrgetter("rank"))


def ranks(tally: Mapping[int, int], above: int = 0) -> dict[int, int]:
    """The rank that each worth gives, from how many have it and how many are `above` them all."""
    best_first = sorted(tally, reverse=True)
    firsts = accumulate((tally[worth] for worth in best_first), initial=above + 1)
    return dict(zip(best_first, firsts, strict=False))


def ranked(
    rows: Iterable[T], worth: Callable[[T], int], above: int = 0, tied: int = 0
) -> list[tuple[int, T]]:
    """Best first. For a later page, say how many on earlier ones are above its best, and tied."""
    in_order = sorted(rows, key=worth, reverse=True)
    tally = Counter(map(worth, in_order)) + Counter({worth(best): tied for best in in_order[:1]})
    rank_of = ranks(tally, above)
    return [(rank_of[worth(row)], row) for row in in_order]


def rank_among(rows: QuerySet[Any], entry: Any, by: str) -> int:
    return rows.filter(**{f"{by}__gt": getattr(entry, by)}).count() + 1


def ranked_page(
    best_first: QuerySet[Any], number: Any, by: str = "score"
) -> tuple[Any, list[tuple[int, Any]]]:
    """A page of a leaderboard that keeps no tally, and its entries with their ranks."""
    page = Paginator(best_first, PAGE_SIZE).get_page(number)
    above = rank_among(best_first, page[0], by) - 1 if page else 0
    return page, ranked(page, attrgetter(by), above, page.start_index() - 1 - above)


def stretch(
    by_place: QuerySet[Any], start: int | None, size: int
) -> tuple[list[Any], int | None, Any]:
    """The rows from the `place` given, the place at which the page before starts, and the first
    row of the page after. However far down, each is one range of an index."""
    shown = list((by_place if start is None else by_place.filter(place__gte=start))[: size + 1])
    before = by_place.none() if start is None else by_place.filter(place__lt=start).reverse()
    earlier = min(before.values_list("place", flat=True)[:size], default=None)
    return shown[:size], earlier, shown[size] if len(shown) > size else None


def uncounted_page(rows: Iterable[Any], number: Any, size: int) -> "Page[Any]":
    """For a list with no end of history. It looks only far enough to know if another follows."""
    wanted = max(int(number), 1) if str(number).isdecimal() and len(str(number)) < 8 else 1
    return Paginator(list(islice(rows, wanted * size + 1)), size).get_page(wanted)
