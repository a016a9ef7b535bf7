"""What becomes of each row that points at a player. An app says so in its `personal.py`, and
erasure runs them in the order of INSTALLED_APPS, which is that of their locks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from arcade.accounts.models import Player

Rows = QuerySet[Any]
Cutoffs = dict[str, datetime]  # By the retention policy's fields.


@dataclass(frozen=True)
class Expiry:
    """Which rows retention deletes."""

    rows: Callable[[Cutoffs], Rows]
    batch: int = 500
    text_column: str | None = None
    prune: Callable[[datetime], int] | None = None  # Where a game deletes its own rows.
    walks: bool = False  # Most old duels stay for good, so a search looks at a stretch at a time.
    before_deleting: Callable[[Rows], None] | None = None


@dataclass(frozen=True)
class Personal:
    key: Any  # A foreign key, as its model's attribute.
    # How to read a player's rows, by the name of a file, or by `file.part` for a part of one.
    download: dict[str, Callable[[Rows], object]] | None
    # Runs first. Then the key's `on_delete` does the rest, as it does for an idle guest.
    erasure: Callable[[Player], object] | None = None
    # Given a guest and the account that they have signed in to. One step may serve a whole app.
    sign_in: Callable[[Player, Player], object] | None = None
    retention: dict[str, Expiry] = field(default_factory=dict)  # Without one, they are kept.
    # Given a server's id, it yields after each batch. Without it, the rows are no server's.
    leaving: Callable[[str], Iterator[object]] | None = None

    def __post_init__(self) -> None:
        DECLARED.append(self)
        EXPIRIES.update(self.retention)

    def rows_of(self, player: Player) -> Rows:
        return self.key.field.model.objects.filter(**{self.key.field.name: player})


DECLARED: list[Personal] = []
EXPIRIES: dict[str, Expiry] = {}


def columns(*names: str) -> Callable[[Rows], object]:
    """With no names, all of them."""
    return lambda rows: list(rows.order_by("pk").values(*names))


def in_batches(rows: Rows, size: int = 200, **changes: None) -> Iterator[object]:
    """Deletes them, unless there are `changes` that take them out of `rows`."""
    while keys := list(rows.values_list("pk", flat=True)[:size]):
        batch = rows.model.objects.filter(pk__in=keys)
        yield batch.update(**changes) if changes else batch.delete()
