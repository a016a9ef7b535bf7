"""Places on any leaderboard. Equals share one."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, islice
from operator import attrgetter
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

T = TypeVar("T")

PAGE_SIZE = 25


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


def uncounted_page(rows: Iterable[Any], number: Any, size: int) -> "Page[Any]":
    """For a list with no end of history. It looks only far enough to know if another follows."""
    wanted = max(int(number), 1) if str(number).isdecimal() and len(str(number)) < 8 else 1
    return Paginator(list(islice(rows, wanted * size + 1)), size).get_page(wanted)
