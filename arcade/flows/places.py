"""Whatever changes the places in a night or a daily. A server's season and posts follow."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from duels.heats import nights, running
from duels.heats.models import Finish, Member, Night, NightHeat
from duels.heats.running import lock_night
from duels.models import Heat
from leaderboards.seasons import actions as seasons


@transaction.atomic
def advance_night(night_id: UUID) -> None:
    if running.advance(night := lock_night(night_id)):
        seasons.count_night(night)


@transaction.atomic
def end_night(night_id: UUID, maker: Player | None) -> None:
    _cut_short(nights.lock_as_maker(night_id, maker))


@transaction.atomic
def end_as_staff(night_id: UUID) -> None:
    _cut_short(lock_night(night_id))


def _cut_short(night: Night) -> None:
    if not night.ended_at:
        running.cut_short(night)
        seasons.count_night(night)


@transaction.atomic
def remove(night_id: UUID, maker: Player | None, member_id: int) -> None:
    night = nights.lock_as_maker(night_id, maker)
    if night.ended_at:
        raise nights.NotNow("This night is over, so its podium stands.")
    if not (member := night.members.filter(pk=member_id).first()):
        raise NotFound("They are not at this night.")
    _set_removed(night, member, True)


@transaction.atomic
def remove_as_staff(member: Member, *, removed: bool = True) -> None:
    """Or put them back. Staff may do either after the night too."""
    _set_removed(lock_night(member.night_id), member, removed)


def _set_removed(night: Night, member: Member, removed: bool) -> None:
    nights.set_removed(night, member, removed)
    seasons.recount_night(night)


@transaction.atomic
def strike(finish: Finish, reason: str) -> None:
    """Take one result out of a daily or a night's heat. An empty reason restores it."""
    row = Finish.objects.filter(pk=finish.pk)
    if not (member := finish.member):
        day = Heat.objects.select_for_update(no_key=True).get(pk=finish.heat_id)
        row.update(struck_because=reason)
        seasons.recount_daily(day)
        return
    night = lock_night(member.night_id)
    row.update(struck_because=reason)
    if (heat := NightHeat.objects.get(pk=finish.heat_id)).is_over:
        # The field that was scored, whoever has been hidden or put back since.
        field = heat.finishes.filter(Q(points__isnull=False) | Q(pk=finish.pk), struck_because="")
        running.give_points(heat, list(field))
        seasons.recount_night(night)
    running.announce_on_commit(night)
