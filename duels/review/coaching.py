"""The coach's queue: one study at a time, and first those that somebody is waiting for."""

import logging
from datetime import timedelta
from functools import lru_cache

from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.background import enqueue_on_commit
from arcade.base.errors import NotFound
from arcade.base.pools import COACHING
from arcade.base.types import Json
from duels.game.record.bundle import Invalid
from duels.game.rules.formats import ENDLESS, FORMATS, SUMMIT
from duels.game.rules.match import Source
from duels.game.rules.records import USUAL
from duels.game.study import coach
from duels.models import Duel
from duels.review import climbs, computing, deck
from duels.review.models import Study
from duels.review.records import ImportRecord, without_moves
from duels.solo.models import Game
from duels.storage import journal
from duels.viewing.in_play import is_live

logger = logging.getLogger(__name__)

IS_CALLED = "coach-is-called"
LOST_AFTER = timedelta(seconds=15)  # Then a review that a restart cut off is begun again.
RETRY_AFTER = timedelta(minutes=2)
NOT_NEEDED = ("imported", "story", "opinion", "early_opinion", "game__verse_file")


def queue(duel: Duel) -> None:
    """The caller holds its lock. If the task is lost, the sweep finds the row all the same."""
    study, _ = Study.objects.get_or_create(duel=duel)
    if study.opinion is None:
        study.coach_due_at = study.coach_due_at or timezone.now()
        study.save(update_fields=["coach_due_at"])
        wake()


def queue_study(study: Study) -> None:
    if Study.objects.filter(pk=study.pk, coach_due_at=None).update(coach_due_at=timezone.now()):
        wake()


def queue_game(game: Game) -> None:
    """A person's game record goes to their deck and their trend the first time that it ends."""
    if game.size == USUAL and game.is_over:
        study = Study.objects.only("is_dealt").get_or_create(game=game)[0]
        if not study.is_dealt:
            queue_study(study)


def wake() -> None:
    """One call is enough until the coach answers it. While it is busy, a call for every duel
    would pile up in its worker's memory."""

    def call() -> None:
        if cache.add(IS_CALLED, True):
            enqueue_on_commit("duels.review.tasks.coach_waiting")

    transaction.on_commit(call)


def hurry(study: Study, others_of_asker: QuerySet[Study]) -> None:
    """An asker holds one place, so that nobody can fill the front of the queue."""
    if study.awaited_since is None:
        others_of_asker.exclude(awaited_since=None).update(awaited_since=None)
        Study.objects.filter(pk=study.pk).exclude(coach_due_at=None).update(
            awaited_since=timezone.now()
        )


def coach_waiting() -> None:
    """Each verification wakes it, so the last of a crowd does."""
    cache.delete(IS_CALLED)
    while not Duel.objects.crowd_the_verifier() and coach_next():
        pass


def get_ready() -> None:
    """A cold start would keep a site's first player waiting 2 s. An idle site is spared it."""
    if Duel.objects.filter(is_live()).exists():
        _warm_up()


@lru_cache
def _warm_up() -> None:
    COACHING.warm_up(computing.warm_up)


def coach_next() -> bool:
    """Whether there was one."""
    if not (study := _claim()):
        return False
    try:
        if study.duel:
            # Past all secrecy: `advice` decides who is told what.
            _keep(study, *COACHING.run(computing.story_and_opinion, journal.whole(study.duel)))
        elif game := study.game:
            _keep_for_game(study, COACHING.run(coach.opinion_of_record, game.start, game.record))
        else:
            _, opinion = COACHING.run(computing.story_and_opinion, ImportRecord(study.pk).stored())
            _dismiss(study, opinion=opinion)
    except Invalid:
        _dismiss(study)
    except NotFound:
        pass  # Deleted meanwhile.
    except Exception:
        Study.objects.filter(pk=study.pk).update(coach_due_at=timezone.now() + RETRY_AFTER)
        logger.exception("The coach failed on study %s, and will try again.", study.pk)
    return True


def _claim() -> Study | None:
    """The longest awaited first. Then duels before other games, and the newest first."""
    now = timezone.now()
    waiting = Study.objects.filter(coach_due_at__lte=now)
    in_order = waiting.alias(is_other=Q(duel=None)).order_by(
        F("awaited_since").asc(nulls_last=True), "is_other", "-coach_due_at"
    )
    while study := in_order.select_related("duel", "game").defer(*NOT_NEEDED).first():
        if waiting.filter(pk=study.pk).update(coach_due_at=now + LOST_AFTER):
            return study
    return None


@transaction.atomic
def _keep(study: Study, story: Json, opinion: Json) -> None:
    """Whoever first stores an ended duel's opinion also gives its people what outlives the duel."""
    assert study.duel_id
    duel = Duel.objects.locked().find(study.duel_id)
    if not story["summary"]["ended"]:
        _dismiss(study, early_opinion=opinion)
        if duel.is_over:  # Meanwhile, so its verification may have found the study taken.
            queue(duel)
        return
    if Study.objects.filter(pk=study.pk, opinion=None).exists():
        _give_to_people(duel, story["summary"], opinion)
    _dismiss(study, story=without_moves(story), opinion=opinion, early_opinion=None)


@transaction.atomic
def _keep_for_game(study: Study, opinion: Json) -> None:
    """`study.game` is as it was when the coach began."""
    game, review = study.game, opinion["coach"][0]
    assert game
    # Its player now, since a guest may have signed in meanwhile.
    player = Player.objects.select_for_update(of=["self"]).filter(solo_games=game).first()
    undealt = Study.objects.filter(pk=study.pk, is_dealt=False)
    if player and not player.is_agent and game.is_over and undealt.update(is_dealt=True):
        opened = game if game.link else None
        deck.add(player, review, FORMATS[ENDLESS].name, game.played_at, opened)
        climbs.add_ordinary(player, review, game.largest_tile, game.played_at, opened)
    _dismiss(study, opinion=opinion, revision=game.revision)
    if now := Game.objects.filter(pk=game.pk).exclude(revision=game.revision).first():
        queue_game(now)


def _dismiss(study: Study, **found: object) -> None:
    Study.objects.filter(pk=study.pk).update(coach_due_at=None, awaited_since=None, **found)


def _give_to_people(duel: Duel, summary: Json, opinion: Json) -> None:
    assert duel.ended_at
    for seat in duel.seating:
        if seat.player and seat.source == Source.PERSON:
            review = opinion["coach"][seat.number]
            deck.add(seat.player, review, duel.format.name, duel.ended_at)
            own = summary["seats"][seat.number]
            if duel.chosen_seed is not None or duel.guided:
                continue
            if duel.rules == SUMMIT:
                climbs.add(seat.player, review, own, duel.ended_at)
            elif not duel.format.goal:
                climbs.add_ordinary(seat.player, review, own["largest_tile"], duel.ended_at)
