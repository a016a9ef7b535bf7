"""A player's mistakes, as positions to try again. One that is mended comes back less often."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from arcade.base.types import Json
from duels.errors import IllegalMove
from duels.game.rules.board import Direction
from duels.review.models import Card
from duels.solo.models import Game

MOST_CARDS = 100
MOST_FROM_A_GAME = 3
RESTS = [timedelta(days=days) for days in (1, 3, 7, 30)]  # By streak.
FIELDS = ("id", "format", "mistake", "made_at", "streak", "due_at")


def add(
    player: Player, review: Json, format_: str, at: datetime, opened: Game | None = None
) -> None:
    Card.objects.bulk_create(
        Card(player=player, opened=opened, format=format_, mistake=mistake, made_at=at, due_at=at)
        for mistake in review["mistakes"][:MOST_FROM_A_GAME]
    )
    _trim(player)


def hand_over(guest: Player, player: Player) -> None:
    guest.cards.update(player=player)
    _trim(player)


def due(player: Player) -> QuerySet[Card]:
    return player.cards.filter(due_at__lte=timezone.now())


def cards_of(player: Player) -> list[Json]:
    """In the order in which to try them."""
    cards = player.cards.order_by("due_at", "pk")
    return [dict(card) for card in cards.values(*FIELDS)]


@transaction.atomic
def try_card(player: Player | None, card_id: int, direction: Direction) -> bool:
    """Whether the move mends the mistake. Mending a card before it is due changes nothing."""
    card = player and player.cards.select_for_update().filter(pk=card_id).first()
    if not card:
        raise NotFound(_("That position is not among your mistakes."))
    if direction not in card.mistake["directions"]:
        raise IllegalMove(_("Sliding that way moves nothing."))
    now, is_mended = timezone.now(), direction in card.mistake["good"]
    if not is_mended:
        card.streak, card.due_at = 0, now
    elif card.due_at <= now:
        card.due_at = now + RESTS[min(card.streak, len(RESTS) - 1)]
        card.streak += 1
    card.save(update_fields=["streak", "due_at"])
    return is_mended


def _trim(player: Player) -> None:
    """The best learnt go first, and then the oldest."""
    keys = player.cards.order_by("streak", "-made_at", "pk").values_list("pk", flat=True)
    player.cards.filter(pk__in=list(keys[MOST_CARDS:])).delete()
