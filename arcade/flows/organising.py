"""Running a night, as its maker or a moderator of its server. The season, posts and log follow."""

from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, NotFound
from duels.heats import nights, planning, running
from duels.heats.models import Act, Member, Night
from duels.heats.running import NotNow, lock_night
from leaderboards.seasons import actions as seasons
from leaderboards.seasons import counting, finals, posts


@transaction.atomic
def join(night_id: UUID, player: Player, name: str = "", *, is_here: bool = True) -> Member:
    night = lock_night(night_id)
    finals.check_is_finalist(night, player)
    return nights.join(night, player, name, is_here=is_here)


@transaction.atomic
def advance(night_id: UUID) -> None:
    night = lock_night(night_id)
    finals.keep_to_finalists(night)
    if running.advance(night):
        _follow(night)


@transaction.atomic
def start(night_id: UUID, by: Player | None) -> None:
    night = _lock_to_run(night_id, by)
    finals.keep_to_finalists(night)
    if running.start_early(night):
        _log(night, by, Act.Kind.START)


@transaction.atomic
def take_back_start(night_id: UUID, by: Player | None) -> None:
    running.take_back_start(night := _lock_to_run(night_id, by))
    _log(night, by, Act.Kind.UNSTART)


@transaction.atomic
def end(night_id: UUID, by: Player | None, *, for_good: bool = False) -> None:
    """A weekly night is otherwise only skipped."""
    if for_good:
        set_weekly(night_id, by, False)
    if _cut_short(night := _lock_to_run(night_id, by)):
        _log(night, by, Act.Kind.END)


@transaction.atomic
def end_as_staff(night_id: UUID) -> None:
    planning.set_weekly(night := lock_night(night_id), False)
    _cut_short(night)


@transaction.atomic
def reopen(night_id: UUID, by: Player | None) -> None:
    night = _lock_to_run(night_id, by)
    planning.check_is_only_final(night)
    if by and night.ended_at:
        planning.check_room(by, night.server)
    running.reopen(night)
    counting.count_night(night)
    _log(night, by, Act.Kind.REOPEN)


@transaction.atomic
def set_weekly(night_id: UUID, by: Player | None, is_weekly: bool) -> None:
    night = _lock_to_run(night_id, by)
    if is_weekly != (night.weekly_at is not None):
        planning.set_weekly(night, is_weekly)
        running.announce_on_commit(night)
        _log(night, by, Act.Kind.REPEAT if is_weekly else Act.Kind.STOP)


@transaction.atomic
def set_removed(night_id: UUID, by: Player | None, member_id: int, removed: bool) -> None:
    night = _lock_to_run(night_id, by)
    if removed and night.ended_at:
        raise NotNow(_("This night is over, so its podium stands."))
    if not (member := night.members.filter(pk=member_id).first()):
        raise NotFound(_("They are not at this night."))
    if night.server and member.player == by:
        raise Forbidden(_("Choose someone other than yourself."))
    if nights.set_removed(night, member, removed, by_staff=False):
        counting.count_night(night)
        _log(night, by, Act.Kind.REMOVE if removed else Act.Kind.ADMIT, member.player)


@transaction.atomic
def remove_as_staff(member: Member, *, removed: bool = True) -> None:
    """Or put them back. Staff may remove after the night too."""
    if nights.set_removed(night := lock_night(member.night_id), member, removed, by_staff=True):
        counting.count_night(night)


def _lock_to_run(night_id: UUID, player: Player | None) -> Night:
    night = lock_night(night_id)
    if night.is_run_by(player):
        return night
    if night.server:
        raise Forbidden(
            night.server.why_inactive
            or _(
                "Only whoever made this night, or a moderator who has just typed /2048-mod, can "
                "do that."
            )
        )
    raise Forbidden(_("Only whoever made this night can do that."))


def _cut_short(night: Night) -> bool:
    if was_on := not night.ended_at:
        running.cut_short(night)
        _follow(night)
    return was_on


def _follow(night: Night) -> None:
    seasons.follow_night(night)
    if night.ended_at and (following := planning.plan_next(night)):
        posts.tell_of(following, "invitation")


def _log(night: Night, by: Player | None, kind: Act.Kind, player: Player | None = None) -> None:
    if night.server:
        night.server.acts.create(by=by, kind=kind, night=night, player=player)
