from typing import TYPE_CHECKING

from django.db import models

from arcade.base.errors import NotFound
from duels.game.record.packing import Packed

if TYPE_CHECKING:
    from duels.models.duels import Duel


class Event(models.Model):
    """One line of a journal, until it is packed: read it through `storage.journal`. The other
    columns lie outside the hash, and serve look-ups."""

    pk = models.CompositePrimaryKey("duel_id", "seq")
    duel = models.ForeignKey("Duel", models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    line = models.TextField()

    seat = models.PositiveSmallIntegerField(null=True)
    round = models.PositiveIntegerField(null=True)
    position = models.JSONField(null=True)  # After a move: its direction, the cells, the score.

    class Meta:
        indexes = [models.Index("duel", "seat", "round", name="event_by_round")]

    def __str__(self) -> str:
        return f"Event {self.seq}"


class PackedPartQuerySet(models.QuerySet["PackedPart"]):
    def find(self, duel: "Duel") -> Packed | None:
        parts = self.filter(duel_id=duel.id).order_by("number").values_list("content", flat=True)
        return Packed(content) if (content := b"".join(parts)) else None

    def journal_of(self, duel: "Duel") -> Packed:
        """For whoever has found the duel's rows gone. If this has too, the duel was deleted."""
        if packed := self.find(duel):
            return packed
        raise NotFound

    def replace(self, duel: "Duel", content: bytes) -> None:
        self.filter(duel_id=duel.id).delete()
        starts = range(0, len(content), PackedPart.LARGEST)
        self.bulk_create(
            PackedPart(duel=duel, number=number, content=content[at : at + PackedPart.LARGEST])
            for number, at in enumerate(starts)
        )


class PackedPart(models.Model):
    """A piece of a packed journal. SQLite would give a row of 2 to 4 KB a whole page."""

    LARGEST = 960

    pk = models.CompositePrimaryKey("duel_id", "number")
    duel = models.ForeignKey("Duel", models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    objects = PackedPartQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Part {self.number}"
