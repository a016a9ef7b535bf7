"""How duels begin: against a machine, as the daily duel, by challenge, or as a rematch.

Play anyone needs ratings, so `leaderboards.pairing` chooses, and the seating is done here.
"""

import secrets
from collections.abc import Callable
from datetime import date
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, NotFound
from arcade.base.limits import Limit
from arcade.base.types import Json
from arcade.discord import launches
from arcade.discord.models import Channel
from duels import seeds
from duels.actions import daily, eligibility
from duels.actions.settling import restart_turn, settle
from duels.errors import (
    CannotJoin,
    InvalidChoice,
    JevUnavailable,
    SeatTaken,
    StillPlaying,
    TooManyDuels,
)
from duels.game.record import chain, manifest
from duels.game.record.manifest import Machine, Opponent, levels_of
from duels.game.record.scribe import Scribe
from duels.game.rules import spawns
from duels.game.rules.formats import CLASSIC, FORMATS, FULL_LENGTH, SUMMIT, Format
from duels.game.rules.match import Source, Status
from duels.models import Duel, Heat, Ladder, Meeting, Seat, Visibility, today
from duels.storage.saving import lock_duel

MOST_UNFINISHED = 5
DEFAULT_LEVEL = "normal"
NEW_DUELS = Limit("new duels", 120, 600)
DAYS_DUELS = Limit("new duels in a day", 500, 86_400)

pairers: dict[Opponent, Callable[[Player], Duel]] = {}  # Filled by the layer above.


def provider_host() -> str:
    return urlsplit(settings.TYPESAFE_BASE_URL).hostname or ""


@transaction.atomic
def start_duel(
    player: Player,
    opponent: Opponent,
    level: str | None = None,
    format_: Format = FORMATS[CLASSIC],
    *,
    invited: Player | None = None,
    channel: Channel | None = None,
    visibility: Visibility = Visibility.PRIVATE,
    chosen_seed: int | None = None,
) -> Duel:
    """`invited` reserves a challenge for one person. `channel` comes from a rematch alone."""
    if opponent in pairers:
        return pairers[opponent](player)
    level = "" if opponent == Opponent.FRIEND else level or DEFAULT_LEVEL
    if level and level not in (levels := levels_of(opponent, format_.rules)):
        raise InvalidChoice(f"The levels of {opponent} are {', '.join(levels)}.")
    if opponent == Opponent.JEV and (reason := eligibility.why_jev_is_closed(player)):
        raise JevUnavailable(reason)
    _make_room_for(player)

    is_chosen = chosen_seed is not None
    ladder = "" if is_chosen else eligibility.ladder_for(player, opponent, format_.rules)
    ranked = ladder == Ladder.RANKED
    terms = manifest.build(
        opponent,
        level,
        format_.move_cap,
        rules=format_.rules,
        ranked=ranked,
        model=settings.JEV_MODEL,
        provider_host=provider_host(),
    )
    return _begin(
        player,
        terms | ({"chosenSeed": chosen_seed} if is_chosen else {}),
        seeds.new_seed() if chosen_seed is None else spawns.chosen_seed(chosen_seed),
        chosen_seed=chosen_seed,
        met=Meeting.PICKED if level else Meeting.INVITED,
        ladder=ladder,
        channel=(launches.granted_channel(player) or channel) if ranked else None,
        invite=secrets.token_urlsafe(16) if not level else "",
        invited=invited,
        visibility=Visibility.LISTED if ranked else visibility,
    )


@transaction.atomic
def start_daily(player: Player, day: date, move_cap: int = FULL_LENGTH) -> Duel:
    """Play a day's seed. An attempt that is under way is taken up again, not started afresh."""
    heat, ladder = daily.for_day(day), ""
    if day == today():
        if not player.is_person:
            raise Forbidden(
                "Today's duel is for people signed in with Discord: a guest's run would show "
                "the spawns. Any earlier day is open to all."
            )
        if move_cap < heat.manifest["moveCap"]:
            raise InvalidChoice("Today's duel has one length for everyone, so it has no sprint.")
        _lock(player)
        first = Duel.objects.attempt_at(day, player)
        if first and not first.is_over:
            return first
        ladder = "" if first or daily.was_played_before_erasure(player) else Ladder.DAILY
    _make_room_for(player)
    duel = enter_heat(player, heat, ladder, move_cap)
    if ladder and duel.started_at.date() != day:
        raise InvalidChoice("That day has just ended. A new daily duel is open.")
    return duel


def enter_heat(player: Player, heat: Heat, ladder: str, move_cap: int = FULL_LENGTH) -> Duel:
    """With a `ladder`, this is the one attempt that counts."""
    if not heat.sealed_seed:
        raise InvalidChoice("That day's seed was lost with the site's seed key.")
    return _begin(
        player,
        heat.manifest | {"moveCap": min(move_cap, heat.manifest["moveCap"])},
        seeds.unseal(heat.sealed_seed),
        met=Meeting.HEAT,
        heat_id=heat.pk,
        day=heat.day,
        embargoed_until=heat.ends_at,
        ladder=ladder,
        visibility=Visibility.LINK if ladder == Ladder.NIGHT else Visibility.PRIVATE,
    )


@transaction.atomic
def join(duel_id: UUID, player: Player, invite: str) -> Duel:
    duel = lock_duel(duel_id)
    if duel.seat_of(player) == 1:
        return duel
    if duel.seat_of(player) == 0:
        raise CannotJoin("This is your own challenge. Send its link to a friend.")
    if not is_invited(duel, player, invite):
        raise NotFound("There is no such challenge. Check that its link is whole.")
    check_seat_is_free(duel)
    if duel.invited_id not in (None, player.pk):
        raise Forbidden("This challenge is for someone else.")
    restart_turn(duel, 0)
    return seat_player(duel, player)


def open_run(player: Player) -> Duel:
    """A rated Summit whose second seat is free."""
    _make_room_for(player)
    terms = manifest.build(Opponent.ANYONE, "", FORMATS[SUMMIT].move_cap, rules=SUMMIT)
    return _begin(player, terms, seeds.new_seed(), met=Meeting.PAIRED, pool=player.kind)


def seat_player(duel: Duel, player: Player) -> Duel:
    """The caller holds the lock of a duel whose second seat is free."""
    _make_room_for(player)
    duel.seating.append(duel.seats.create(number=1, source=_source_of(player), player=player))
    duel.scribe.seat(_source_of(player))
    duel.played_at = timezone.now()
    restart_turn(duel, 1)
    return settle(duel)


def seat_engine(duel: Duel, level: str) -> Duel:
    """As `seat_player`, for an open run."""
    duel.seating.append(duel.seats.create(number=1, source=Source.ENGINE, level=level))
    duel.scribe.seat(Source.ENGINE, Machine(Opponent.ENGINE, level, duel.rules))
    duel.machine = Opponent.ENGINE
    return settle(duel)


def is_invited(duel: Duel, player: Player | None, invite: str) -> bool:
    named = player is not None and player.pk == duel.invited_id
    has_link = constant_time_compare(invite.strip().encode(errors="replace"), duel.invite)
    return bool(duel.invite) and (named or has_link)


def check_seat_is_free(duel: Duel) -> None:
    if duel.match.has_two_players:
        raise SeatTaken
    if duel.status != Status.WAITING:
        raise CannotJoin("This challenge was withdrawn, or has expired.")


def rematch(
    duel_id: UUID, player: Player, seen_offer: UUID | None = None, level: str | None = None
) -> Duel:
    """The rival that the duel ended with, on the same terms or at another `level`.

    Between friends, the first to ask offers and the second accepts. One who means to accept
    `seen_offer` makes none of their own if it has gone.

    This is no transaction: each way of starting takes its own locks, in order.
    """
    duel = Duel.objects.find(duel_id)
    seat = duel.own_seat(player)
    if level and duel.met != Meeting.PICKED:
        raise InvalidChoice("`level` goes only with a rematch of a machine that you chose.")
    if duel.is_paired:
        return start_duel(player, Opponent.ANYONE)
    if not duel.is_over and (duel.match.is_playing(seat) or duel.match.has_two_players):
        raise StillPlaying
    if duel.day:
        return start_daily(player, duel.day, duel.move_cap)
    if duel.met != Meeting.INVITED:
        channel = _carried_channel(duel)
        return start_duel(player, duel.opponent, level or duel.level, duel.format, channel=channel)
    offer = _find_or_make_offer(duel_id, player, may_make=not seen_offer)
    return offer if offer.seat_of(player) is not None else join(offer.id, player, "")


@transaction.atomic
def _find_or_make_offer(duel_id: UUID, player: Player, *, may_make: bool) -> Duel:
    """It locks both players, so an offer that it finds is joined in a later transaction."""
    duel = lock_duel(duel_id)
    rival = duel.rival_of(duel.own_seat(player))
    # The two may be asking at once, from the pages of different duels.
    for either in sorted(filter(None, (player, rival)), key=lambda each: each.pk):
        _lock(either)
    if offer := duel.open_rematch():
        return offer
    if not may_make:
        raise CannotJoin("That rematch was withdrawn, or is over. You can offer another.")
    settle(duel)  # Tells the rival's page.
    return start_duel(player, Opponent.FRIEND, None, duel.format, invited=rival)


def _carried_channel(duel: Duel) -> Channel | None:
    """A duel outlasts the launch's grant, so a rematch straight after one keeps its channel."""
    is_fresh = not duel.ended_at or timezone.now() - duel.ended_at < launches.GRANT_LIFETIME
    return duel.channel if is_fresh and duel.channel and duel.channel.is_approved else None


@transaction.atomic
def hand_over(guest: Player, player: Player) -> None:
    """Make a guest's duels the player's. None of them gains a place on a board."""
    # They agreed to be listed as a guest, and not under their name.
    theirs = Duel.objects.of(guest).exclude(visibility=Visibility.PRIVATE)
    theirs.update(visibility=Visibility.LINK)
    # A duel between the two stays the guest's: one player cannot hold both seats.
    guest.seats.exclude(duel__seats__player=player).update(player=player, wants_listing=False)
    Duel.objects.filter(invited=guest).update(invited=player)


def _lock(player: Player) -> None:
    """The update takes the player's row lock, so their requests are counted one at a time."""
    Player.objects.filter(pk=player.pk).update(last_played_at=timezone.now())


def _make_room_for(player: Player) -> None:
    _lock(player)
    # A duel that waits only for a friend to finish is beyond the player's power to end.
    theirs_to_end = Q(ending="") | Q(duel__machine__gt="")
    count = player.seats.filter(theirs_to_end, duel__ended_at=None).count()
    if count >= MOST_UNFINISHED:
        raise TooManyDuels(f"You have {count} unfinished duels. Finish or resign one first.")
    # Last, so that a refused start costs nothing.
    DAYS_DUELS.check(player.pk)
    NEW_DUELS.spend(player.pk)
    DAYS_DUELS.spend(player.pk)


def _source_of(player: Player) -> Source:
    return Source.AGENT if player.is_agent else Source.PERSON


def _begin(player: Player, terms: Json, seed: bytes, **fields: Any) -> Duel:
    source, duel_id = _source_of(player), uuid4()
    scribe = Scribe.begin(terms, seed, source, duel_id=str(duel_id), clock=timezone.now)
    duel = Duel(
        id=duel_id,
        rules=terms["rules"],
        move_cap=terms["moveCap"],
        machine=terms["opponent"] if terms["level"] else "",
        commitment=chain.commitment(terms, seed),
        sealed_seed=seeds.seal(seed),
        **fields,
    )
    duel.scribe, duel.match, duel.deadlines = scribe, scribe.match, [None, None]
    attempt_day = duel.day if duel.ladder == Ladder.DAILY else None
    duel.seating = [
        Seat(duel=duel, number=0, source=source, player=player, attempt_day=attempt_day)
    ]
    if duel.machine:
        duel.seating.append(Seat(duel=duel, number=1, source=duel.machine, level=terms["level"]))
    restart_turn(duel, 0)
    settle(duel)
    Seat.objects.bulk_create(duel.seating)
    return duel
