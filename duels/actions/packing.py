"""Trades a verified duel's events for its packed journal."""

import logging
from uuid import UUID

from django.db import transaction

from arcade.base.pools import PACKING
from duels.game.record import stored
from duels.game.record.bundle import Invalid
from duels.models import Duel, PackedPart
from duels.storage import journal
from duels.storage.saving import lock_duel

logger = logging.getLogger(__name__)


def pack(duel_id: UUID) -> None:
    """The parts come and the rows go in one transaction, so a kill leaves one or the other."""
    duel = Duel.objects.find(duel_id)
    if not duel.verified or duel.packed is not None:
        return
    waiting = Duel.objects.filter(pk=duel_id, packed=None)
    try:
        content = PACKING.run(stored.pack, journal.stored(duel, duel.seq, {"head": duel.head}))
    except Invalid as error:
        logger.error("%s keeps its rows. %s", duel, error)
        waiting.update(packed=False)
        return

    with transaction.atomic():
        if lock_duel(duel_id).seq == duel.seq and waiting.update(packed=True):
            PackedPart.objects.replace(duel, content)
            duel.events.all().delete()
