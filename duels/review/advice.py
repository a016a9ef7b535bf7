"""What the coach tells whom. To ask before it is ready is to wait for it, and so to go first."""

from collections.abc import Container

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arcade.base.types import Json
from duels.errors import StillPlaying
from duels.game.rules.board import Direction
from duels.game.rules.formats import FULL_LENGTH
from duels.game.rules.records import USUAL
from duels.game.study import habits
from duels.game.study.coach import is_current
from duels.models import Duel
from duels.names import with_reasons_in_words
from duels.review import coaching
from duels.review.errors import BrokenJournal
from duels.review.models import Study
from duels.solo.models import Game
from duels.storage import journal
from duels.viewing.secrecy import Sight

NOT_READY = {"ready": False, "seats": None, "odds": None, "jev_agreement": None}
TOO_SOON = gettext_lazy(
    "The coach speaks once the duel is over, and to a player once their own board is done."
)


def on_duel(sight: Sight) -> Json:
    """Until a duel is over and its seed is open, a player who is done hears of their own board."""
    duel, seat = sight.duel, sight.seat
    is_open = duel.is_over and not duel.is_embargoed
    is_done = seat is not None and (duel.is_over or not duel.match.is_playing(seat))
    if duel.was_never_played or not (is_open or is_done):
        raise StillPlaying(TOO_SOON)
    if duel.verified is False:
        raise BrokenJournal(_("This duel's moves failed the site's check."))

    study = getattr(duel, "study", None) or _begin_study(duel)
    opinion = study.opinion or (None if is_open else study.early_opinion)
    if is_current(opinion):
        return _told(opinion, range(duel.kind.seats) if is_open else (seat,))
    if opinion:
        coaching.queue_study(study)
    if seat is not None:
        own = Study.objects.filter(duel__seats__player=duel.seating[seat].player_id)
        coaching.hurry(study, own)
    return NOT_READY


def for_agent(sight: Sight, brief: bool) -> Json:
    """A player with no page to explore is also told where it and the engine part ways."""
    told, seat = on_duel(sight), sight.seat
    if not (told["ready"] and (own := told["seats"][seat or 0])):
        return told
    if brief:
        kept = ("round", "cells", "played", "better", "measure", "goal", "cost", "reason")
        mistakes = [{name: one.get(name) for name in kept} for one in own["mistakes"]]
        told = {"ready": True, "accuracy": own["accuracy"], "mistakes": mistakes}
    if seat is None:
        return told
    differences = _differences(sight.duel, seat)
    commonest = with_reasons_in_words(habits.commonest(differences))
    return told | {"differed": len(differences), "habits": commonest}


def _differences(duel: Duel, seat: int) -> list[habits.Difference]:
    choices = (duel.study.opinion or duel.study.early_opinion)["engine_directions"][seat]
    if not (rounds := [round_ for round_, choice in enumerate(choices) if choice]):
        return []
    rounds = rounds[-FULL_LENGTH:]  # A long game's habits show in its last part too.
    first = max(rounds[0] - 1, 0)
    moves = dict(enumerate(journal.positions(duel, seat, first, rounds[-1]), first))
    moves[-1] = {"cells": duel.format.starting_board(duel.seed).cells}
    return [
        (n, tuple(moves[n - 1]["cells"]), Direction(moves[n]["direction"]), Direction(choices[n]))
        for n in rounds
        if choices[n] != moves[n]["direction"]
    ]


def on_import(study: Study) -> Json:
    if is_current(study.opinion):
        return _told(study.opinion, (0, 1))
    if not (study.story and study.story["summary"]["ended"]):
        raise StillPlaying(TOO_SOON)
    coaching.queue_study(study)
    coaching.hurry(study, Study.objects.bundles())  # Nobody owns one, so all share a place.
    return NOT_READY


def on_game(game: Game) -> Json:
    """A game record, to whoever may see it."""
    if game.size != USUAL:
        return NOT_READY | {"ready": True, "seats": [None]}
    if not (game.key or game.is_over):
        raise StillPlaying(_("The coach speaks once an agent's game is over."))
    study = Study.objects.get_or_create(game=game)[0]
    if study.opinion and study.revision == game.revision:
        return _told(study.opinion, (0,))
    coaching.queue_study(study)
    coaching.hurry(study, Study.objects.filter(game__player=game.player_id))
    return NOT_READY


@transaction.atomic
def _begin_study(duel: Duel) -> Study:
    """Sooner than its verification would."""
    coaching.queue(Duel.objects.locked().find(duel.id))
    return Study.objects.get(duel=duel)


def _told(opinion: Json, seats: Container[int | None]) -> Json:
    reviews = [one if seat in seats else None for seat, one in enumerate(opinion["coach"])]
    odds = opinion["odds"].copy()
    for name in odds.keys() & {"curves", "goals"}:  # A Summit's older review has no goals.
        odds[name] = [one if seat in seats else [] for seat, one in enumerate(odds[name])]
    agreement = opinion["jev_agreement"] if 1 in seats else None
    return {
        "ready": True,
        "seats": with_reasons_in_words(reviews),
        "odds": odds,
        "jev_agreement": agreement,
    }
