"""How the site is doing right now, for the admin's front page and for /metrics."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Min, Q
from django.utils import timezone

from duels.game.record.manifest import Opponent
from duels.game.rules.match import Status
from duels.machines import lease
from duels.models import Duel, DuelKind, JevUsage, today
from duels.viewing.in_play import is_live


@dataclass(frozen=True)
class Figures:
    active_duels: int
    live_duels: int  # Of those, the ones that somebody is playing.
    waiting_duels: int
    paused_duels: int
    unverified_duels: int
    failed_verifications: int
    queue_delay: dict[str, float]  # By queue: how many seconds its oldest due seat has waited.
    jev_requests: int
    jev_unmetered_requests: int  # Those whose tokens are unknown, and so not in the cost.
    jev_input_tokens: int

    @property
    def idle_duels(self) -> int:
        return self.active_duels - self.live_duels

    @property
    def jev_cost(self) -> float:
        return self.jev_input_tokens * settings.JEV_PRICE_PER_MILLION_TOKENS / 1_000_000


def now() -> Figures:
    moment = timezone.now()
    queued = lease.is_free(moment) & Q(machine_due_at__lt=moment)
    queues = (Opponent.ENGINE.value, Opponent.JEV.value)
    # A counted game that was put aside waits for nothing, and may do so for years.
    awaited = Duel.objects.unfinished().filter(~Q(kind=DuelKind.ENDLESS) | is_live())
    unfinished = awaited.aggregate(
        active=Count("pk", filter=Q(status=Status.ACTIVE)),
        live=Count("pk", filter=is_live()),
        waiting=Count("pk", filter=Q(status=Status.WAITING)),
        paused=Count("pk", filter=~Q(pause="")),
        **{queue: Min("machine_due_at", filter=queued & Q(machine=queue)) for queue in queues},
    )
    usage = JevUsage.objects.filter(day=today(), account=JevUsage.SITE).first() or JevUsage()
    return Figures(
        active_duels=unfinished["active"],
        live_duels=unfinished["live"],
        waiting_duels=unfinished["waiting"],
        paused_duels=unfinished["paused"],
        unverified_duels=Duel.objects.filter(verified=None, ended_at__isnull=False).count(),
        failed_verifications=Duel.objects.filter(verified__in=[False]).count(),  # By its index.
        queue_delay={
            queue: (moment - (unfinished[queue] or moment)).total_seconds() for queue in queues
        },
        jev_requests=usage.requests,
        jev_unmetered_requests=usage.requests - usage.metered_requests,
        jev_input_tokens=usage.input_tokens,
    )
