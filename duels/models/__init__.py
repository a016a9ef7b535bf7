from duels.models.choices import DuelKind, Freeze, Ladder, Pause, Visibility
from duels.models.days import end_of, last_day_of_month, today
from duels.models.duels import AWAITS_PACKING, VACATED, Duel, DuelQuerySet, Seat, has_seat
from duels.models.heats import Heat
from duels.models.jev import JevPace, JevUsage
from duels.models.journal import Event, PackedPart
from duels.models.uptime import Uptime
