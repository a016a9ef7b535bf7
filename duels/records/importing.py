"""Keeps a 2048verse replay among a player's games."""

import hashlib
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from arcade.base.pools import READING
from duels.game.rules import verse
from duels.records.errors import VerseRefusal
from duels.review import coaching
from duels.solo.models import Game

MOST_KEPT = 200
QUICK_BYTES = 2000  # A larger file is read in a child.


def read(file: bytes) -> verse.Replay:
    """This may be slow, so hold no lock."""
    try:
        verse.check_outside(file)
        return verse.read(file) if len(file) <= QUICK_BYTES else READING.run(verse.read, file)
    except verse.Fault as fault:
        raise VerseRefusal(fault) from None


@transaction.atomic
def keep(player: Player, replay: verse.Replay) -> Game:
    """A file that they have opened before is the same game, which becomes their latest."""
    (size, start, moves), end, text = replay
    own = Game.objects.imports_of(sanctions.lock(player))
    # Not hexadecimal, so that no casual game can have it.
    key = "v" + hashlib.sha256(text.encode()).hexdigest()[:31]
    if own.filter(key=key).update(played_at=timezone.now()):
        return own.defer("record", "verse_file").get(key=key)
    game = Game.objects.create(
        player=player,
        key=key,
        link=uuid4(),
        verse_file=text,
        rows=size.rows,
        columns=size.columns,
        start=list(start),
        record=moves,
        cells=list(end.cells),
        score=end.score,
        moves=end.round,
        status=Game.Status.BLOCKED if size.is_blocked(end.cells) else Game.Status.ABANDONED,
    )
    coaching.queue_game(game)
    beyond_the_cap = own.order_by("-played_at", "-pk").values_list("pk", flat=True)[MOST_KEPT:]
    own.filter(pk__in=list(beyond_the_cap)).delete()
    return game


def remove(player: Player | None, link: UUID) -> None:
    deleted, _ = Game.objects.imports_of(player).filter(link=link).delete()
    if not deleted:
        raise NotFound
