"""The site's pace and daily caps for Jev. They live in the database, so no restart resets them."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from duels.models import JevPace, JevUsage, Pause, end_of, today

PLAYER_SHARE = 5
NEW_DUELS_STOP_AT = 0.8
LONGEST_WAIT_SECONDS = 30  # Any longer is a pause.
LONGEST_QUEUE = timedelta(seconds=2)  # As long as a worker thread may sleep for its slot.


class NotNow(Exception):
    """No request may go out before `until`. With a `pause`, the player is told of it."""

    def __init__(self, until: datetime | None, pause: Pause | None = None) -> None:
        self.until, self.pause = until, pause


def player_cap() -> int:
    return max(1, settings.JEV_DAILY_REQUESTS // PLAYER_SHARE)


def why_no_new_duel(player: Player | None) -> str | None:
    """The last fifth of each cap is kept for the duels that are under way."""
    account = _account_of(player) if player else None
    usage = JevUsage.objects.filter(day=today(), account__in=[JevUsage.SITE, account])
    used = dict(usage.values_list("account", "requests"))
    if used.get(JevUsage.SITE, 0) >= NEW_DUELS_STOP_AT * settings.JEV_DAILY_REQUESTS:
        return _("Jev has played its fill on this site today. New duels open at midnight UTC.")
    if account and used.get(account, 0) >= NEW_DUELS_STOP_AT * player_cap():
        return _("You have had today's share of Jev. New duels open at midnight UTC.")
    return None


@transaction.atomic
def reserve_slot() -> float:
    """Join the queue for a request, and give the seconds until its turn."""
    pace, now = _lock_pace(), timezone.now()
    slot, gap = max(now, pace.next_slot_at), timedelta(minutes=1) / settings.JEV_REQUESTS_PER_MINUTE
    if slot - now > LONGEST_QUEUE + gap:  # No queue is that long, so the clock has stepped back.
        slot = now
    if slot - now > LONGEST_QUEUE:
        raise NotNow(slot - LONGEST_QUEUE)
    pace.next_slot_at = slot + gap
    pace.save(update_fields=["next_slot_at"])
    return (slot - now).total_seconds()


@transaction.atomic
def spend_request(player: Player | None) -> None:
    """Count a request just before it is sent, so that not even a crash can pass a cap."""
    _lock_pace()
    day = today()
    caps = [(JevUsage.SITE, settings.JEV_DAILY_REQUESTS, Pause.SITE_CAP)]
    if player:
        caps.append((_account_of(player), player_cap(), Pause.PLAYER_CAP))
    for account, cap, pause in caps:
        usage, _ = JevUsage.objects.get_or_create(day=day, account=account)
        if usage.requests >= cap:
            raise NotNow(end_of(day), pause)
        usage.requests += 1
        usage.save(update_fields=["requests"])


def count_tokens(input_tokens: int) -> None:
    JevUsage.objects.filter(day=today(), account=JevUsage.SITE).update(
        metered_requests=F("metered_requests") + 1, input_tokens=F("input_tokens") + input_tokens
    )


def hold_site(seconds: float) -> None:
    """TypeSafe's `Retry-After` speaks of the whole account, not of one duel."""
    until = timezone.now() + timedelta(seconds=seconds)
    JevPace.objects.filter(held_until__lt=until).update(held_until=until)


def _account_of(player: Player) -> int:
    """A person's follows their Discord id, so that deleting an account renews no share."""
    return -int(player.mark_for(today())[:15], 16) if player.is_person else player.pk


def _lock_pace() -> JevPace:
    pace, _ = JevPace.objects.select_for_update().get_or_create(pk=1)
    wait = (pace.held_until - timezone.now()).total_seconds()
    if wait > 0:
        raise NotNow(pace.held_until, Pause.BUSY if wait > LONGEST_WAIT_SECONDS else None)
    return pace
