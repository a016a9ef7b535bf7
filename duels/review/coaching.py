"""Has the engine go over ended duels, one at a time, with the time that all else leaves."""

import logging
import threading
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from arcade.base.background import enqueue_on_commit
from arcade.base.children import COACHING
from arcade.base.errors import NotFound
from duels.review import computing
from duels.review.errors import BrokenJournal
from duels.review.models import Study
from duels.review.records import DuelRecord, ImportRecord, Record
from duels.viewing.secrecy import Sight

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=2)

_one_at_a_time = threading.Lock()  # The sweeps share this queue's few threads.


def queue(study: Study, due_at: datetime) -> None:
    """The row is the truth: if this task is lost, the sweep finds the study all the same."""
    study.coach_due_at = due_at
    study.save()
    enqueue_on_commit("duels.review.tasks.coach_waiting")


def coach_waiting() -> None:
    if not _one_at_a_time.acquire(blocking=False):
        return  # The thread that has the lock goes on until none is waiting.
    try:
        while study := _claim():
            try:
                record = _record_of(study)
                story, opinion = COACHING.run(computing.story_and_opinion, record.stored())
                record.keep(story=story, opinion=opinion, coach_due_at=None)
            except BrokenJournal:
                Study.objects.filter(pk=study.pk).update(coach_due_at=None)
            except NotFound:
                pass  # Deleted meanwhile.
            except Exception:
                logger.exception("The coach failed on study %s, and will try again.", study.pk)
    finally:
        _one_at_a_time.release()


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
