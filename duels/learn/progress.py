"""What a player has done on the path. Only they see it."""

from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from duels.game.rules import stars
from duels.game.rules.match import Source
from duels.game.study.lessons import LESSONS, Lesson
from duels.learn.models import Ascent, PassedLesson
from duels.models import Duel, Seat


def counts(duel: Duel, seat: Seat) -> bool:
    """A person's Summit does, whoever the rival was, unless they chose its tiles."""
    is_played = seat.source == Source.PERSON and duel.match.seats[seat.number].board.round > 0
    return is_played and bool(duel.format.goal) and duel.chosen_seed is None


def record(duel: Duel) -> None:
    """The caller holds the lock of a duel that it has just verified."""
    for seat in sorted(duel.seating, key=lambda seat: seat.player_id or 0):  # The order of locks.
        if seat.player and duel.format.goal and counts(duel, seat):
            end = duel.match.seats[seat.number].board
            reached = Ascent(
                goal=duel.format.goal,
                stars=stars.earned(duel.format, end),
                furthest=duel.format.progress(end),
                furthest_in=duel.id,
            )
            _keep_the_better(seat.player, reached)


def lesson_named(name: str) -> Lesson:
    if name not in LESSONS:
        raise NotFound(_("There is no such lesson."))
    return LESSONS[name]


def pass_lesson(player: Player, name: str) -> None:
    PassedLesson.objects.get_or_create(player=player, name=lesson_named(name).name)


@transaction.atomic
def hand_over(guest: Player, player: Player) -> None:
    for ascent in guest.ascents.order_by("goal"):
        _keep_the_better(player, ascent)
    for passed in guest.lessons.all():
        pass_lesson(player, passed.name)
    guest.ascents.all().delete()
    guest.lessons.all().delete()


def _keep_the_better(player: Player, reached: Ascent) -> None:
    best, _ = Ascent.objects.select_for_update().get_or_create(player=player, goal=reached.goal)
    best.stars = max(best.stars, reached.stars)
    if reached.furthest > best.furthest:
        best.furthest, best.furthest_in = reached.furthest, reached.furthest_in
    best.save()
