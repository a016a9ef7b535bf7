from datetime import timedelta
from enum import StrEnum
from typing import Literal, Self

from django.db import models
from django.utils.translation import gettext_lazy

CountsOn = Literal["scores", "ratings", "heat", ""]
A_DAY, A_MINUTE = timedelta(days=1), timedelta(minutes=1)


class Ladder(models.TextChoices):
    """The kinds of leaderboard that a duel can count on."""

    RANKED = "ranked"
    PRACTICE = "practice"
    DAILY = "daily"
    NIGHT = "night"
    ENDLESS = "endless"


class DuelKind(StrEnum):
    """Its seats, what it may count on, and how long a turn may take. `Duel.ladder` says whether one
    duel does count. An older release's heat may have the engine in one more seat, unseen."""

    PICKED = "picked", 2, "scores", 30 * A_DAY  # Against a machine that its player chose.
    INVITED = "invited", 2, "", A_DAY
    PAIRED = "paired", 2, "ratings", A_DAY  # By Play anyone.
    DAILY = "daily", 1, "heat", A_DAY
    NIGHT = "night", 1, "heat", A_MINUTE  # Or one who has walked away would hold the others up.
    ENDLESS = "endless", 1, "scores", None  # The counted game, which waits for ever.

    seats: int
    counts_on: CountsOn
    turn_time: timedelta | None

    def __new__(cls, name: str, seats: int, counts_on: CountsOn, turn: timedelta | None) -> Self:
        kind = str.__new__(cls, name)
        kind._value_, kind.seats, kind.counts_on, kind.turn_time = name, seats, counts_on, turn
        return kind


class KindField(models.CharField):
    def from_db_value(self, name: str | None, *context: object) -> DuelKind | None:
        return DuelKind[name.upper()] if name else None


class Visibility(models.TextChoices):
    PRIVATE = "private"
    LINK = "link"  # Open to anyone who has the address, and listed nowhere.
    LISTED = "listed"


class Freeze(models.TextChoices):
    """What stopped a board at a night, where its player did not. A journal says only `expired`."""

    END = "end", gettext_lazy("The night was ended early, so your board counts as it stood.")
    REMOVAL = "removal", gettext_lazy("Your board stopped when you were removed from the night.")


class Pause(models.TextChoices):
    """Why Jev's seat has stopped, in the words that the player reads."""

    FAILING = "failing", gettext_lazy("Jev did not give a usable answer in three tries.")
    REFUSED = (
        "refused",
        gettext_lazy("TypeSafe turned this site's request down. It is not your fault."),
    )
    BUSY = "busy", gettext_lazy("TypeSafe asked this site to wait. Jev will carry on by itself.")
    SITE_CAP = (
        "site_cap",
        gettext_lazy("This site has used today's Jev requests. Jev resumes at midnight UTC."),
    )
    PLAYER_CAP = (
        "player_cap",
        gettext_lazy("You have used today's share of Jev. It resumes at midnight UTC."),
    )
    SWITCHED_OFF = "off", gettext_lazy("This site no longer reaches the Jev that began this duel.")
