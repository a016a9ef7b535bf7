from django.utils import timezone

from arcade.base.background import every
from duels.models import Duel
from duels.tasks import for_each
from leaderboards.ratings.pairing import actions
from leaderboards.ratings.pairing.models import OpenRun


@every(15)
def hand_old_runs_to_the_engine() -> None:
    old = OpenRun.objects.filter(opened_at__lte=timezone.now() - actions.OPEN_FOR)
    for_each(Duel.objects.filter(pk__in=old.values("duel")), actions.hand_to_engine)
