"""Places on any board. Equals share one."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

T = TypeVar("T")

PAGE_SIZE = 25


def ranked(rows: Iterable[T], worth: Callable[[T], int]) -> list[tuple[int, T]]:
    """Best first, and equals share a rank."""
    ranks: dict[int, int] = {}
    in_order = enumerate(sorted(rows, key=worth, reverse=True), start=1)
    return [(ranks.setdefault(worth(row), place), row) for place, row in in_order]


def rank_among(rows: QuerySet[Any], entry: Any, by: str) -> int:
    return rows.filter(**{f"{by}__gt": getattr(entry, by)}).count() + 1


def ranked_page(
    best_first: QuerySet[Any], number: Any, by: str = "score"
) -> tuple[Any, list[tuple[int, Any]]]:
    """A page of a board that keeps no tally, and its entries with their ranks."""
    page = Paginator(best_first, PAGE_SIZE).get_page(number)
    ranks = {getattr(entry, by): rank_among(best_first, entry, by) for entry in page[:1]}
    return page, [
        (ranks.setdefault(getattr(entry, by), position), entry)
        for position, entry in enumerate(page, start=page.start_index())
    ]


def uncounted_page(rows: Iterable[Any], number: Any, size: int) -> "Page[Any]":
    """For a list with no end of history. It looks only far enough to know if another follows."""
    wanted = max(int(number), 1) if str(number).isdecimal() and len(str(number)) < 8 else 1
    return Paginator(list(islice(rows, wanted * size + 1)), size).get_page(wanted)
