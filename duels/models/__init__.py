from duels.models.choices import DuelKind, Freeze, Ladder, Pause, Visibility
from duels.models.days import end_of, last_day_of_month, today
from duels.models.duels import AWAITS_PACKING, VACATED, Duel, DuelQuerySet, Seat, has_seat
from duels.models.heats import Heat
from duels.models.jev import JevPace, JevUsage
from duels.models.journal import Event, PackedPart
from duels.models.uptime import Uptime

__all__ = [
    "AWAITS_PACKING",
    "VACATED",
    "Duel",
    "DuelKind",
    "DuelQuerySet",
    "Event",
    "Freeze",
    "Heat",
    "JevPace",
    "JevUsage",
    "Ladder",
    "PackedPart",
    "Pause",
    "Seat",
    "Uptime",
    "Visibility",
    "end_of",
    "has_seat",
    "last_day_of_month",
    "today",
]
