from django.db import transaction
from django.utils import timezone

from leaderboards.models import RatedDuel
from leaderboards.ratings import ledger
from leaderboards.ratings.pairing.models import Recording
from tests.duels.players import on_known_tiles


def record(player, level="master"):
    """A `Browser` plays the engine to their board's end. As `master`, a newcomer beats it."""
    with on_known_tiles():
        assert player.start("anyone")["pairing"] == "engine"
    player.climb(level=level)
    return player.finish()


def rated_duel(winner, loser):
    """The winner beats the engine, and the loser races that run and resigns."""
    Recording.objects.all().delete()
    record(winner)
    loser.start("anyone")
    loser.climb(1)
    loser.post("resign")
    assert loser.finish()["outcome"] == "loss"
    return loser.duel["id"]


@transaction.atomic
def establish(player, near, *, at=None):
    """A ledger of draws with one rival, for tests of the board rather than of rating."""
    line = {"rival_value": near, "rival_deviation": 30, "value_before": 0, "value_after": 0}
    RatedDuel.objects.bulk_create(
        RatedDuel(player=player, outcome="draw", rated_at=at or timezone.now(), seen=True, **line)
        for _ in range(14)
    )
    ledger.rebuild(player)
    return player
