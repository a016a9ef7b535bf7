from django.utils.translation import gettext_lazy

from arcade.base.errors import Forbidden, Refusal


class Conflict(Refusal):
    status = 409


class NotYourDuel(Forbidden):
    code = "not_your_duel"
    message = gettext_lazy("Only this duel's players can do that.")


class NotPlaying(Conflict):
    code = "not_playing"
    message = gettext_lazy("You have no move left in this duel.")


class WrongRound(Conflict):
    code = "wrong_round"

    def __init__(self, expected: int) -> None:
        super().__init__(f"Your board is in round {expected}.", expected=expected)


class IllegalMove(Refusal):
    status = 422
    code = "nothing_moved"


class TooManyDuels(Conflict):
    code = "too_many_duels"


class JevUnavailable(Conflict):
    code = "jev_unavailable"


class NotAgainstJev(Conflict):
    code = "not_against_jev"
    message = gettext_lazy("This is not a duel in progress against Jev.")


class SeatTaken(Conflict):
    code = "seat_taken"
    title = gettext_lazy("This duel has its two players")
    message = gettext_lazy(
        "Someone else has already accepted this challenge. To watch, ask them to share it."
    )


class AlreadyAccepted(Conflict):
    code = "already_accepted"
    message = gettext_lazy("Your challenge has just been accepted, so the duel is on.")


class SeatIsFinal(Conflict):
    code = "seat_is_final"
    message = gettext_lazy(
        "A race in Play anyone cannot be cancelled. Resigning stops your board where it is."
    )


class Undecided(Conflict):
    code = "undecided"
    message = gettext_lazy("You can stop once you can see that your rival is done, and behind you.")


class CannotJoin(Conflict):
    title = gettext_lazy("This challenge is closed")
    code = "cannot_join"


class StillPlaying(Conflict):
    code = "still_playing"
    message = gettext_lazy("This duel is not over yet.")


class HeatNotOver(Forbidden):
    code = "day_not_over"
    title = gettext_lazy("Others are still playing these tiles")
    message = gettext_lazy(
        "Replays and downloads open when everyone has finished. For the daily, that is "
        "midnight UTC."
    )


class DuelIsBusy(Refusal):
    status = 503
    code = "busy"
    message = gettext_lazy("The site could not get to this duel in time. Send the move again.")
