"""What follows a duel's end: it is replayed, and only then does it count anywhere."""

import logging
from uuid import UUID

from django.db import transaction

from arcade.accounts.models import Player
from arcade.base.pools import READING, VERIFYING
from duels.actions import sharing
from duels.actions.settling import settle
from duels.game.record import stored
from duels.game.record.bundle import Invalid
from duels.game.record.chain import EventType
from duels.game.rules.formats import FULL_LENGTH
from duels.heats import results
from duels.heats.models import Finish
from duels.learn import progress
from duels.models import Duel, Ladder, Visibility
from duels.review import coaching
from duels.storage import journal
from duels.storage.saving import lock_duel
from leaderboards.ratings import ledger
from leaderboards.ratings.pairing import actions as pairing
from leaderboards.scores import standings
from leaderboards.seasons import actions as seasons
from leaderboards.seasons import counting
from leaderboards.seasons.models import CountedDay

logger = logging.getLogger(__name__)


def verify(duel_id: UUID) -> None:
    """Its result is published in the transaction that records the verification, so exactly once."""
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
            _publish(duel, replay)
        if replay and not duel.was_never_played:
            coaching.queue(duel)
        settle(duel)


def _publish(duel: Duel, replay: stored.Findings) -> None:
    if finish := results.record(duel, replay):  # First: a counted game's standings follow it.
        seasons.enter(finish)
        if duel.day and CountedDay.objects.filter(day=duel.day).exists():  # It was verified late.
            counting.recount(Finish.objects.filter(heat=finish.heat_id))
    if standings.publish(duel, replay):
        duel.published = True
        duel.scribe.note(EventType.DUEL_PUBLISHED, {"ladder": duel.ladder})
    elif duel.ladder == Ladder.PRACTICE and not duel.counts_on:
        duel.ladder = ""  # This was its one chance, so no later choice may promise it a place.
    if (duel.published or (finish and duel.day)) and not duel.listing_declined:
        duel.visibility = Visibility.LISTED  # A daily, from the end of its day.
    ledger.rate(duel)
    pairing.offer(duel, replay)
    progress.record(duel)


@transaction.atomic
def share(duel_id: UUID, player: Player | None, wanted: Visibility) -> Duel:
    duel = sharing.share(duel_id, player, wanted)
    if duel.visibility != Visibility.PRIVATE:
        pairing.withdraw(Duel.objects.filter(pk=duel.pk))
    if duel.published and player:
        standings.refresh(player, duel.pk)
    return duel


def _replay_stored(duel: Duel) -> stored.Findings:
    # A long game takes seconds, for which no other result should wait.
    pool = READING if duel.match.seats[0].board.round > FULL_LENGTH else VERIFYING
    replay = pool.run(stored.findings, journal.whole(duel), bool(duel.heat_id))
    as_stored = (str(duel.id), duel.match.ending(), duel.ranked)
    if (replay.duel_id, replay.match.ending(), replay.ranked) != as_stored:
        raise Invalid("Its journal tells of another result than its row.")
    return replay
