"""What players do at a game night. How it goes on by itself is in `running`."""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arcade.accounts.guests import note_activity
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, InvalidChoice
from arcade.base.text import look_alike, one_line
from duels.errors import Conflict
from duels.heats import drawing, running
from duels.heats.models import Member, Night
from duels.heats.models.nights import PRESENT_FOR
from duels.heats.planning import check_is_human
from duels.heats.running import NotNow, announce_on_commit, lock_night
from duels.models import Duel, Freeze, Ladder, Seat, has_seat

MOST_PLAYERS = 200
LONGEST_NAME = 24
NOTED_EVERY = PRESENT_FOR / 3


class MissedHeat(Conflict):
    code = "missed_heat"


class NameTaken(Conflict):
    code = "name_taken"
    message = gettext_lazy(
        "Someone at this night has that name, or one that looks like it. Choose another."
    )


def join(night: Night, player: Player, name: str = "", *, is_here: bool = True) -> Member:
    """Joining again brings back one who has left, and may change a guest's name. The caller holds
    the night's lock."""
    check_is_human(player)
    member = _member(night, player) or Member(night=night, player=player, left=True)
    is_named = player.is_guest or member.guest_name
    name = (one_line(name) or member.guest_name) if is_named else ""
    if not member.left and name == member.guest_name:
        return member
    if night.ended_at:
        raise NotNow(_("This night is over."))
    if player.is_guest and not night.takes_guests:
        raise Forbidden(
            _("This night counts for a Discord server, so sign in with Discord to join.")
        )
    if is_named and not 0 < len(name) <= LONGEST_NAME:
        raise InvalidChoice(
            _("Choose a name of 1 to %(most)s characters.") % {"most": LONGEST_NAME}
        )
    heat = night.latest_heat()
    if not member.pk and heat and heat.number == night.heat_count and heat.has_started:
        raise NotNow(_("The last race has begun, so it is too late to join. You can still watch."))
    _check_room(night, member, name)
    if member.pk:
        Seat.objects.filter(duel__heat__nightheat__night=night, player=player).update(alias=name)
    if member.left:
        member.joined_at = timezone.now()
    member.guest_name, member.left = name, False
    member.seen_at = timezone.now() if is_here else None
    member.save()
    announce_on_commit(night)
    return member


@transaction.atomic
def leave(night_id: UUID, player: Player | None) -> str:
    """Says what came of it. A board that is being played counts as it stands."""
    night = lock_night(night_id)
    if night.ended_at:
        return _("This night is over.")
    if not (player and night.members.playing().filter(player=player).update(left=True)):
        return _("You are not in this night.")
    running.freeze_board_of(night, player)
    return _("You have left. Press Join to come back.")


def note_presence(night_id: UUID, player_ids: Iterable[int]) -> None:
    now = timezone.now()
    members = Member.objects.filter(night=night_id, night__ended_at=None, player__in=player_ids)
    # Most calls find none, and so never wait to write.
    if due := list(members.exclude(seen_at__gt=now - NOTED_EVERY).values_list("pk", flat=True)):
        with transaction.atomic():
            lock_night(night_id)
            Member.objects.filter(pk__in=due).update(seen_at=now)


@transaction.atomic
def play(night_id: UUID, player: Player | None) -> Duel:
    """The player's board in the heat that is on, or is about to be. Asking again gives the same."""
    night = lock_night(night_id)
    if not (player and (member := _member(night, player)) and not member.left):
        raise Forbidden(_("Join this night first."))
    heat = night.latest_heat()
    if not heat or heat.is_over or not heat.has_opened:
        raise NotNow(_("No race is on just now."))
    if duel := heat.duels.filter(has_seat(Q(player=player))).first():
        return duel
    if member.joined_at > heat.starts_at or not heat.doors_close_at:
        if heat.number == night.heat_count:
            raise MissedHeat(_("This race began without you. It is the last, but you can watch."))
        raise MissedHeat(_("This race began without you. You are in the next."))
    note_activity(player)
    starts_at = max(heat.starts_at, timezone.now())
    return drawing.enter_heat(
        player, heat, Ladder.NIGHT, alias=member.guest_name, started_at=starts_at
    )


def set_removed(night: Night, member: Member, removed: bool, *, by_staff: bool) -> bool:
    """Whether that changed anything. The caller holds the night's lock."""
    changing = night.members.filter(pk=member.pk)
    if not by_staff and changing.filter(removed_by_staff=True).exists():
        raise Forbidden(_("This site's host removed them, so ask the host."))
    was_removed = changing.filter(removed=True).exists()
    if was_removed and not removed:
        _check_room(night, member, member.guest_name)
    changing.update(removed=removed, removed_by_staff=removed and by_staff)
    if removed and member.player:
        running.freeze_board_of(night, member.player, Freeze.REMOVAL)
    announce_on_commit(night)
    return removed != was_removed


def _member(night: Night, player: Player) -> Member | None:
    member = night.members.filter(player=player).first()
    if member and member.removed:
        raise Forbidden(_("You have been removed from this night."))
    if night.server and not night.server.is_active:
        raise Forbidden(_("This night's server has been suspended, or has left this site."))
    if night.server:
        night.server.check_admits(player)
    return member


def _check_room(night: Night, member: Member, guest_name: str) -> None:
    others = night.members.seated().exclude(pk=member.pk).values_list("guest_name", "player__name")
    if len(others) >= MOST_PLAYERS:
        raise NotNow(_("This night is full: it takes %(most)s players.") % {"most": MOST_PLAYERS})
    if guest_name and any(look_alike(guest_name, chosen or own or "") for chosen, own in others):
        raise NameTaken
