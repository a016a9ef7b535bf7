"""Has the engine go over ended duels, one at a time, so that live play keeps its share of CPU."""

import logging
import threading
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from arcade.base.background import enqueue_on_commit
from arcade.base.types import Json
from duels.game.record.replay import Replay
from duels.game.study import coach
from duels.review.errors import BrokenJournal
from duels.review.models import Review
from duels.review.records import DuelRecord, ImportRecord, Record, story_of
from duels.viewing.secrecy import Sight

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=2)

_one_at_a_time = threading.Lock()  # The sweeps share this queue's few threads.


def queue(review: Review, due_at: datetime) -> None:
    """The row is the truth: if this task is lost, the sweep finds the review all the same."""
    review.coach_due_at = due_at
    review.save()
    enqueue_on_commit("duels.review.tasks.coach_waiting")


def coach_waiting() -> None:
    if not _one_at_a_time.acquire(blocking=False):
        return  # The thread that has the lock goes on until none is waiting.
    try:
        while review := _claim():
            try:
                record = _record_of(review)
                opinion_of(record, record.replay())
            except BrokenJournal:
                Review.objects.filter(pk=review.pk).update(coach_due_at=None)
            except Exception:
                logger.exception("The coach failed on review %s, and will try again.", review.pk)
    finally:
        _one_at_a_time.release()


def opinion_of(record: Record, replay: Replay) -> Json | None:
    """The stored opinion. If the coach has yet to get to it, it is formed and stored now."""
    if (review := record.review) and review.opinion is None and replay.ended:
        review.opinion = coach.opinion(replay)
        Review.objects.filter(pk=review.pk).update(
            opinion=review.opinion, story=review.story or story_of(replay), coach_due_at=None
        )
    return record.opinion


def _claim() -> Review | None:
    """Duels before imports, and the newest first: its player is the likeliest to be waiting."""
    now = timezone.now()
    waiting = Review.objects.filter(coach_due_at__lte=now)
    in_order = waiting.alias(is_import=Q(duel=None)).order_by("is_import", "-coach_due_at")
    while review := in_order.only("duel").first():
        if waiting.filter(pk=review.pk).update(coach_due_at=now + RETRY_AFTER):
            return review
    return None


def _record_of(review: Review) -> Record:
    if review.duel is None:
        return ImportRecord(review.pk)
    return DuelRecord(Sight(review.duel, None, review.duel.move_cap))
