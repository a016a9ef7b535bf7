"""Has the engine go over ended duels, one at a time, with the time that all else leaves."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arcade.base.background import enqueue_on_commit
from arcade.base.errors import NotFound
from arcade.base.pools import COACHING
from arcade.base.types import Json
from duels.game.rules.match import Source
from duels.models import Duel
from duels.review import climbs, computing, deck
from duels.review.errors import BrokenJournal
from duels.review.models import Study
from duels.review.records import DuelRecord, ImportRecord, Record
from duels.viewing.secrecy import Sight

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=2)


def queue(study: Study, due_at: datetime) -> None:
    """The row is the truth: if this task is lost, the sweep finds the study all the same."""
    study.coach_due_at = due_at
    study.save()
    enqueue_on_commit("duels.review.tasks.coach_waiting")


def coach_waiting() -> None:
    while study := _claim():
        try:
            record = _record_of(study)
            story, opinion = COACHING.run(computing.story_and_opinion, record.stored())
            keep_opinion(record, story, opinion)
        except BrokenJournal:
            Study.objects.filter(pk=study.pk).update(coach_due_at=None)
        except NotFound:
            pass  # Deleted meanwhile.
        except Exception:
            logger.exception("The coach failed on study %s, and will try again.", study.pk)


@transaction.atomic
def keep_opinion(record: Record, story: Json, opinion: Json | None) -> None:
    """Whoever first stores a duel's opinion also gives its people what outlives the duel."""
    if isinstance(record, DuelRecord) and record.study and opinion:
        Duel.objects.filter(pk=record.duel.pk).lock()
        if Study.objects.filter(pk=record.study.pk, opinion=None).exists():
            _give_to_people(record.duel, story["summary"], opinion)
    record.keep(story=story, opinion=opinion, coach_due_at=None)


def _give_to_people(duel: Duel, summary: Json, opinion: Json) -> None:
    assert duel.ended_at
    # Locked, so that a guest who is signing in has handed over either all of this or none.
    for seat in duel.seats.select_for_update().filter(source=Source.PERSON):
        if seat.player:
            review = opinion["coach"][seat.number]
            deck.add(seat.player, review, duel.format.name, duel.ended_at)
            if duel.format.goal and duel.chosen_seed is None:
                climbs.add(seat.player, review, summary["seats"][seat.number], duel.ended_at)


def _claim() -> Study | None:
    """Duels before imports, and the newest first: its player is the likeliest to be waiting."""
    now = timezone.now()
    waiting = Study.objects.filter(coach_due_at__lte=now)
    in_order = waiting.alias(is_import=Q(duel=None)).order_by("is_import", "-coach_due_at")
    while study := in_order.only("duel").first():
        if waiting.filter(pk=study.pk).update(coach_due_at=now + RETRY_AFTER):
            return study
    return None


def _record_of(study: Study) -> Record:
    if study.duel is None:
        return ImportRecord(study.pk)
    return DuelRecord(Sight(study.duel, None, study.duel.move_cap))
