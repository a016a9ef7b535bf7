"""Staff take one result out of a daily or a night's heat, or put it back. Points follow."""

from django.db import transaction
from django.db.models import Q

from duels.models import Heat
from leaderboards.heats import running
from leaderboards.heats.models import Finish, Night, NightHeat
from leaderboards.heats.signals import daily_corrected, night_corrected


@transaction.atomic
def strike(finish: Finish, reason: str) -> None:
    """An empty reason restores it."""
    row = Finish.objects.filter(pk=finish.pk)
    if not (member := finish.member):
        day = Heat.objects.select_for_update(no_key=True).get(pk=finish.heat_id)
        row.update(struck_because=reason)
        daily_corrected.send(Heat, heat=day)
        return
    night = running.lock_night(member.night_id)
    row.update(struck_because=reason)
    if (heat := NightHeat.objects.get(pk=finish.heat_id)).is_over:
        # The field that was scored, whoever has been hidden or put back since.
        field = heat.finishes.filter(Q(points__isnull=False) | Q(pk=finish.pk), struck_because="")
        running.give_points(heat, list(field))
        night_corrected.send(Night, night=night)
    running.announce_on_commit(night)
