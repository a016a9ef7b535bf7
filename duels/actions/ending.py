"""What happens to a duel with nobody at it: expiry, verification and publication."""

import logging
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from arcade.base.children import VERIFYING
from duels import signals
from duels.actions import outages
from duels.actions.playing import flag_if_due, leave
from duels.actions.settling import restart_turn, settle
from duels.game.record import stored
from duels.game.record.bundle import Invalid
from duels.game.record.chain import EventType
from duels.game.rules.match import UNFINISHED, Status
from duels.models import Duel, Ladder, Visibility
from duels.storage import journal
from duels.storage.saving import lock_duel

logger = logging.getLogger(__name__)


@transaction.atomic
def expire(duel_id: UUID) -> None:
    duel = lock_duel(duel_id)
    now = timezone.now()
    for seat in (0, 1):
        if duel.match.status in UNFINISHED:
            flag_if_due(duel, seat)
    overdue = [(due, seat) for seat, due in enumerate(duel.deadlines) if due and due <= now]
    for _, seat in sorted(overdue):  # Whoever ran out first loses.
        if duel.ladder == Ladder.NIGHT and outages.was_down_between(now - duel.turn_time, now):
            restart_turn(duel, seat)  # A restart could take the whole of so short a turn.
        elif duel.match.status in UNFINISHED:
            leave(duel, seat, Status.EXPIRED)
    if overdue or duel.scribe.events:
        settle(duel)


def verify(duel_id: UUID) -> None:
    """Replay an ended duel from its stored journal, once. Only then may it be published."""
    duel = Duel.objects.find(duel_id)
    if not duel.is_over or duel.verified is not None:
        return
    try:
        replay = _replay_stored(duel)  # Slow, so it runs before the lock is taken.
    except Invalid as error:
        logger.error("%s does not verify. %s", duel, error)
        replay = None

    with transaction.atomic():
        duel = lock_duel(duel_id)
        if duel.verified is not None:
            return
        duel.verified = replay is not None
        if replay:
            duel.scribe.note(EventType.DUEL_VERIFIED, {})
            signals.duel_verified.send(Duel, duel=duel, replay=replay)
        settle(duel)


def mark_published(duel: Duel) -> None:
    """For the receiver of `duel_verified` that puts the duel on a board."""
    duel.published, duel.visibility = True, Visibility.LISTED
    duel.scribe.note(EventType.DUEL_PUBLISHED, {"ladder": duel.ladder})


def _replay_stored(duel: Duel) -> stored.Findings:
    cover = {"commitment": duel.commitment, "seed": duel.seed.hex(), "head": duel.head}
    replay = VERIFYING.run(stored.findings, journal.stored(duel, duel.seq, cover))
    as_stored = (str(duel.id), duel.match.ending(), duel.ranked)
    if (replay.duel_id, replay.match.ending(), replay.ranked) != as_stored:
        raise Invalid("Its journal tells of another result than its row.")
    return replay
