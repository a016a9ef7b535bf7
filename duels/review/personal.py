from django.db.models import F

from arcade.accounts.models import Player
from arcade.accounts.personal_data import Expiry, Personal, Rows, columns
from duels.game.study import reasons
from duels.review import climbs, deck
from duels.review.models import Card, Climb, Job, Timing


def _forget_timing(player: Player) -> None:
    Timing.objects.filter(duel__seats__player=player, duel__seats__number=F("seat")).delete()


def _deck_in_english(cards: Rows) -> object:
    return reasons.in_words(columns(*deck.FIELDS)(cards))


OLD_TIMING = Expiry(lambda ends: Timing.objects.filter(received_at__lt=ends["browser_timing"]))

Personal(Card.player, {"deck": _deck_in_english}, sign_in=deck.hand_over)
Personal(Job.owner, download=None)
Personal(
    Climb.player,
    {"climbs": columns()},
    erasure=_forget_timing,
    sign_in=climbs.hand_over,
    retention={"browser_timing": OLD_TIMING},
)
