from django.utils import timezone

from duels.actions.starting import start_duel
from duels.game.record.manifest import Opponent
from duels.models import Duel
from leaderboards.models import Partition, Result
from leaderboards.scores import standings


def add_result(player, score, *, at=None, opponent=Opponent.JEV, channel=None):
    """A result with a chosen score, for tests of ranking rather than of publication."""
    duel = start_duel(player, opponent)
    Duel.objects.filter(pk=duel.pk).update(
        status="finished", machine_due_at=None, ended_at=timezone.now(), verified=True
    )
    terms = standings.terms_of(duel.ladder, duel.manifest)
    result = Result.objects.create(
        duel=duel,
        player=player,
        partition=Partition.objects.get_or_create(**terms)[0],
        channel=channel,
        score=score,
        top_tile=128,
        rival_score=1000,
        moves=100,
        median_move_ms=500,
        achieved_at=at or timezone.now(),
    )
    standings.refresh(player)
    return result
