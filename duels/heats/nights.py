"""What people do at a game night. How it goes on by itself is in `running`."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld, withheld
from arcade.base.errors import Forbidden
from arcade.base.limits import Limit
from arcade.base.text import look_alike, one_line
from arcade.discord.models import Channel
from duels.errors import Conflict, InvalidChoice
from duels.heats import drawing, running
from duels.heats.models import Finish, Member, Night
from duels.heats.running import FEWEST_PLAYERS, announce_on_commit, lock_night
from duels.models import Duel, Ladder

DEFAULT_HEATS, MOST_HEATS = 5, 10
MOST_PLAYERS = 200
LONGEST_NAME = 24
TIME_TO_GATHER = timedelta(minutes=5)
FURTHEST_AHEAD = timedelta(days=30)
NEW_NIGHTS = Limit("new game nights", 10, 3600)


class NotNow(Conflict):
    code = "not_now"


class MissedHeat(Conflict):
    code = "missed_heat"
    message = "This heat began without you. You are in the next."


class NameTaken(Conflict):
    code = "name_taken"
    message = "Someone at this night has that name, or one that looks like it. Choose another."


def make(
    maker: Player,
    starts_at: datetime | None = None,
    heats: int = DEFAULT_HEATS,
    channel: Channel | None = None,
    goal: int | None = None,
) -> Night:
    _check_is_human(maker)
    now = timezone.now()
    if not 1 <= heats <= MOST_HEATS:
        raise InvalidChoice(f"A night has 1 to {MOST_HEATS} heats.")
    if starts_at and not now - timedelta(minutes=1) <= starts_at <= now + FURTHEST_AHEAD:
        raise InvalidChoice(f"A night starts between now and {FURTHEST_AHEAD.days} days ahead.")
    NEW_NIGHTS.spend(maker.pk)
    return Night.objects.create(
        maker=maker,
        channel=channel,
        takes_guests=channel is None,
        heat_count=heats,
        goal=goal,
        starts_at=starts_at or now + TIME_TO_GATHER,
    )


@transaction.atomic
def join(night_id: UUID, player: Player, name: str = "") -> Member:
    night = lock_night(night_id)
    _check_is_human(player)
    if member := _member(night, player):
        return member
    if night.ended_at:
        raise NotNow("This night is over.")
    if player.is_guest and not night.takes_guests:
        raise Forbidden("This night counts for a Discord server, so sign in with Discord to join.")
    name = one_line(name) if player.is_guest else ""
    if player.is_guest and not 0 < len(name) <= LONGEST_NAME:
        raise InvalidChoice(f"Choose a name of 1 to {LONGEST_NAME} characters.")
    _check_room(night, name)
    announce_on_commit(night)
    return night.members.create(player=player, guest_name=name, joined_at=timezone.now())


@transaction.atomic
def play(night_id: UUID, player: Player | None) -> Duel:
    """The player's board in the heat that is on. Asking again gives the same one."""
    night = lock_night(night_id)
    if not (player and (member := _member(night, player))):
        raise Forbidden("Join this night first.")
    heat = night.latest_heat()
    if not heat or heat.is_over or not heat.has_started:
        raise NotNow("No heat is on just now.")
    if duel := heat.duels.filter(seats__player=player).first():
        return duel
    if member.joined_at > heat.starts_at or not heat.doors_close_at:
        raise MissedHeat
    return drawing.enter_heat(player, heat, Ladder.NIGHT, alias=member.guest_name)


@transaction.atomic
def start_early(night_id: UUID, player: Player | None) -> None:
    night = lock_as_maker(night_id, player)
    if night.ended_at or night.latest_heat():
        return
    if night.members.filter(removed=False).count() < FEWEST_PLAYERS:
        raise NotNow(f"A night needs {FEWEST_PLAYERS} players. Send its link round.")
    running.count_down(night, 1)


def set_removed(night: Night, member: Member, removed: bool) -> None:
    """The caller holds the night's lock."""
    changing = night.members.filter(pk=member.pk, removed=not removed)
    if not changing.exists():
        return
    if not removed:
        _check_room(night, member.guest_name)
    changing.update(removed=removed)
    if removed and member.player and (heat := night.latest_heat()):
        running.freeze(heat.duels.filter(seats__player=member.player))
    announce_on_commit(night)


def lock_nights_of(player: Player) -> None:
    """For whoever goes on to lock duels or players."""
    theirs = Night.objects.filter(Q(maker=player) | Q(pk__in=player.nights.values("night")))
    list(theirs.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def hand_over(guest: Player, player: Player) -> None:
    """A guest who signs in keeps their places, and the name that they were known by there. A
    hidden one's stay behind, where they stay hidden. The caller holds the nights' locks."""
    if not is_withheld(guest):
        moving = guest.nights.exclude(night__in=player.nights.values("night"))
        Finish.objects.filter(member__in=moving).update(player=player)
        moving.update(player=player)
    Night.objects.filter(maker=guest).update(maker=player)


def forget_the_withheld(guests: QuerySet[Player]) -> None:
    """Before guests are deleted, since only their accounts keep those places out of sight."""
    Member.objects.filter(withheld("player"), player__in=guests).delete()


def _member(night: Night, player: Player) -> Member | None:
    member = night.members.filter(player=player).first()
    if member and member.removed:
        raise Forbidden("You have been removed from this night.")
    return member


def lock_as_maker(night_id: UUID, player: Player | None) -> Night:
    night = lock_night(night_id)
    if not player or player.pk != night.maker_id:
        raise Forbidden("Only whoever made this night can do that.")
    return night


def _check_is_human(player: Player) -> None:
    if player.is_agent:
        raise Forbidden("Game nights are for people.")


def _check_room(night: Night, guest_name: str) -> None:
    others = list(night.members.filter(removed=False).select_related("player"))
    if len(others) >= MOST_PLAYERS:
        raise NotNow(f"This night is full: it takes {MOST_PLAYERS} players.")
    if guest_name and any(look_alike(guest_name, other.name) for other in others):
        raise NameTaken
