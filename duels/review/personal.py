from django.db.models import F

from arcade.accounts.models import Player
from arcade.accounts.personal_data import Expiry, Personal, columns
from duels.review import climbs, deck
from duels.review.models import Card, Climb, Job, Timing


def _forget_timing(player: Player) -> None:
    Timing.objects.filter(duel__seats__player=player, duel__seats__number=F("seat")).delete()


OLD_TIMING = Expiry(lambda ends: Timing.objects.filter(received_at__lt=ends["browser_timing"]))

Personal(Card.player, {"deck": columns(*deck.FIELDS)}, sign_in=deck.hand_over)
Personal(Job.owner, download=None)
Personal(
    Climb.player,
    {"climbs": columns()},
    erasure=_forget_timing,
    sign_in=climbs.hand_over,
    retention={"browser_timing": OLD_TIMING},
)
