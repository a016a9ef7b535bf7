"""What waits for a builder's next request. Whoever leaves a notice holds the island's lock.

A reader may not, but has locked its own builder's row. So whoever adds to a notice locks that row
first, and nothing is added to one that is being handed over.
"""

from collections import Counter

from django.db.models import Q

from arcade.accounts.visibility import is_withheld, withheld
from blocks.models import Builder, Notice
from blocks.world.turn import Alteration
from blocks.world.words import quoted

NOTICES = 20
Kind = Notice.Kind

WORDS = {
    Kind.GIFT: "{sender} gave you {count} {item}.",
    Kind.TRUST: "{sender} now trusts you to change their blocks.",
    Kind.TOOK: "{sender} took {count} of your blocks at {where}.",
    Kind.PLACED: "{sender} placed {blocks} in or by your build at {where}.",
    Kind.DUG: "{sender} dug {blocks} of ground in or by your build at {where}.",
}


def of_gifts(giver: Builder, parcels: dict[int, Counter[str]]) -> None:
    """The caller has written to the receivers' rows."""
    unread = Notice.objects.filter(sender=giver, builder__in=parcels, kind=Kind.GIFT)
    earlier = {(notice.builder_id, notice.item): notice.count for notice in unread}
    _save(
        [
            Notice(builder_id=who, sender=giver, item=item, count=n + earlier.get((who, item), 0))
            for who, parcel in parcels.items()
            for item, n in parcel.items()
        ]
    )


def of_alterations(by: Builder, alterations: dict[tuple[int, str], Alteration]) -> None:
    owners = Builder.objects.filter(pk__in=[owner for owner, _ in alterations])
    locked = list(owners.select_for_update(no_key=True).values_list("pk", flat=True))
    unread = Notice.objects.filter(sender=by, builder__in=locked)
    earlier = {(one.builder_id, one.kind): Alteration(one.count, one.where) for one in unread}
    rows = []
    for (owner, kind), alteration in alterations.items():
        count, (low, high) = alteration.plus(earlier.get((owner, kind)))
        corners = {"low_index": low.index, "high_index": high.index}
        rows.append(Notice(builder_id=owner, sender=by, kind=kind, count=count, **corners))
    _save(rows)


def of_trust(by: Builder, trusted: list[int]) -> None:
    _save([Notice(builder_id=who, sender=by, kind=Kind.TRUST) for who in trusted])


def withdraw_trust(by: Builder, formerly_trusted: list[int]) -> None:
    Notice.objects.filter(sender=by, builder__in=formerly_trusted, kind=Kind.TRUST).delete()


def _save(rows: list[Notice]) -> None:
    Notice.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["builder", "sender", "kind", "item"],
        update_fields=["count", "low_index", "high_index"],
    )


def peek(builder: Builder) -> list[str]:
    return [_told(notice) for notice in _waiting(builder)]


def take(builder: Builder) -> list[str]:
    if waiting := _waiting(builder):
        Notice.objects.filter(id__in=[notice.pk for notice in waiting]).delete()
    return [_told(notice) for notice in waiting]


def _waiting(builder: Builder) -> list[Notice]:
    """A change to a build is told whoever made it, though not by a hidden player's name."""
    if not builder.notices.exists():  # Most requests are spared the joins.
        return []
    held_back = withheld("sender__player") & Q(kind__in=[Kind.GIFT, Kind.TRUST])
    waiting = builder.notices.exclude(held_back).select_related("sender__player__hidden")
    return list(waiting.order_by("id")[:NOTICES])


def _told(notice: Notice) -> str:
    sender, count = notice.sender.player, notice.count
    return WORDS[Kind(notice.kind)].format(
        sender="Another player" if is_withheld(sender) else quoted(sender.name),
        count=count,
        blocks="1 block" if count == 1 else f"{count} blocks",
        item=notice.item,
        where=notice.where,
    )
