"""What the clocks do to a duel with nobody at it."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from duels.actions import outages
from duels.actions.settling import restart_turn, settle
from duels.game.rules.match import UNFINISHED, Status
from duels.models import DuelKind
from duels.storage.saving import lock_duel


@transaction.atomic
def expire(duel_id: UUID) -> None:
    duel = lock_duel(duel_id)
    now, turn = timezone.now(), duel.kind.turn_time
    for seat in duel.match.numbers:
        if duel.match.status in UNFINISHED:
            duel.scribe.flag_if_due(seat, now)
    turns = [(due, seat) for seat, due in enumerate(duel.deadlines) if duel.is_awaited(seat)]
    overdue = [(due, seat) for due, seat in turns if due and due <= now]
    for _, seat in sorted(overdue):  # Whoever ran out first loses.
        if turn and turn <= outages.END_OF_A_TURN and outages.was_down_between(now - turn, now):
            restart_turn(duel, seat)  # A restart could take the whole of so short a turn.
        elif duel.may_stop(seat):  # They were told that they could not be caught.
            duel.scribe.stop(seat)
        elif duel.match.status in UNFINISHED:
            is_void = duel.kind == DuelKind.PICKED and seat == 0  # A machine does not mind waiting.
            duel.scribe.leave(seat, Status.EXPIRED, is_void=is_void)
    if overdue or duel.scribe.events:
        settle(duel)
