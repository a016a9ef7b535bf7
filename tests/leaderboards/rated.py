from django.db import transaction
from django.utils import timezone

from leaderboards.models import RatedDuel
from leaderboards.ratings import ledger


def rated_duel(winner, loser):
    """Played through the API by two `Browser`s. The winner leaves a run, which the loser takes."""
    for side, moves in ((winner, 25), (loser, 1)):
        side.start("anyone")
        side.climb(moves)
        side.post("resign")
    assert winner.finish()["outcome"] == "win"
    return winner.duel["id"]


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
