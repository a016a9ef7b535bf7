"""Begins a duel against a machine that its player chose, a challenge, or a counted game."""

import secrets
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import ngettext

from arcade.accounts import blocking, sanctions
from arcade.accounts.models import Player
from arcade.base.english import english
from arcade.base.errors import InvalidChoice
from arcade.base.limits import Limit
from arcade.base.types import Json
from arcade.discord import launches
from arcade.discord.models import Channel
from duels import seeds
from duels.actions import eligibility
from duels.actions.settling import restart_turn, settle
from duels.errors import JevUnavailable, TooManyDuels
from duels.game.minds.engine import GENTLE
from duels.game.record import chain, manifest
from duels.game.record.manifest import Opponent, levels_of
from duels.game.record.scribe import Scribe
from duels.game.rules import spawns
from duels.game.rules.formats import CLASSIC, ENDLESS, FORMATS, MOST_MOVES, Format
from duels.game.rules.match import Source, Status
from duels.models import Duel, DuelKind, Ladder, Seat, Visibility

MOST_UNFINISHED = 5
PUT_ASIDE_AFTER = timedelta(days=1)
DEFAULT_LEVEL = "normal"
NEW_DUELS = Limit(english("new duels"), 120, 600)
DAYS_DUELS = Limit(english("new duels in a day"), 500, 86_400)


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
    usual = GENTLE if format_.is_guided else DEFAULT_LEVEL
    level = "" if opponent == Opponent.FRIEND else level or usual
    if level and level not in (levels := levels_of(opponent, format_.rules)):
        raise InvalidChoice(f"The levels of {opponent} are {', '.join(levels)}.")
    if opponent == Opponent.JEV and (reason := eligibility.why_jev_is_closed(player)):
        raise JevUnavailable(reason)
    if invited:
        blocking.check_may_challenge(player, invited)
    make_room_for(player)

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
        is_guided=format_.is_guided,
    )
    return begin(
        player,
        terms | ({"chosenSeed": chosen_seed} if is_chosen else {}),
        seeds.new_seed() if chosen_seed is None else spawns.chosen_seed(chosen_seed),
        chosen_seed=chosen_seed,
        kind=DuelKind.PICKED if level else DuelKind.INVITED,
        ladder=ladder,
        channel=(launches.granted_channel(player) or channel) if ranked else None,
        invite=secrets.token_urlsafe(16) if not level else "",
        invited=invited,
        by_name=invited is not None,
        visibility=Visibility.LISTED if ranked else visibility,
    )


@transaction.atomic
def start_endless(player: Player) -> Duel:
    """A player has one counted game at a time, so asking again gives the one that is on. Signing
    in can bring them another."""
    sanctions.lock(player)
    own = Duel.objects.unfinished_of(player).filter(kind=DuelKind.ENDLESS)
    if under_way := own.order_by("-played_at").first():
        return under_way
    _count_start(player)
    terms = manifest.build(None, "", MOST_MOVES, rules=ENDLESS)
    ladder = Ladder.ENDLESS if player.is_person else ""
    return begin(player, terms, seeds.new_seed(), kind=DuelKind.ENDLESS, ladder=ladder)


def make_room_for(player: Player) -> None:
    sanctions.lock(player)  # So that their requests are counted one at a time.
    # A duel that waits only for a friend to finish is beyond the player's power to end.
    theirs_to_end = Q(ending="") | Q(duel__machine__gt="") | Q(duel__status=Status.WAITING)
    own = Duel.objects.unfinished_of(player, theirs_to_end).exclude(kind=DuelKind.ENDLESS)
    # Or five that were put aside would keep a player from any other for up to a month.
    count = own.filter(played_at__gt=timezone.now() - PUT_ASIDE_AFTER).count()
    if count >= MOST_UNFINISHED:
        raise TooManyDuels(
            ngettext(
                "You have %(count)s unfinished duel. Finish or resign one first.",
                "You have %(count)s unfinished duels. Finish or resign one first.",
                count,
            )
            % {"count": count}
        )
    _count_start(player)  # Last, so that a refused start costs nothing.


def _count_start(player: Player) -> None:
    Player.objects.filter(pk=player.pk).update(last_played_at=timezone.now())
    DAYS_DUELS.check(player.pk)
    NEW_DUELS.spend(player.pk)
    DAYS_DUELS.spend(player.pk)


def source_of(player: Player) -> Source:
    return Source.AGENT if player.is_agent else Source.PERSON


def begin(player: Player, terms: Json, seed: bytes, alias: str = "", **fields: Any) -> Duel:
    source, duel_id = source_of(player), uuid4()
    scribe = Scribe.begin(terms, seed, source, duel_id=str(duel_id), clock=timezone.now)
    duel = Duel(
        id=duel_id,
        rules=terms["rules"],
        move_cap=terms["moveCap"],
        guided=scribe.match.format.is_guided,
        machine=terms["opponent"] if terms["level"] else "",
        commitment=chain.commitment(terms, seed),
        sealed_seed=seeds.seal(seed),
        **fields,
    )
    duel.scribe, duel.match = scribe, scribe.match
    duel.deadlines = [None for _ in duel.match.seats]
    own = Seat(duel=duel, number=0, source=source, player=player, alias=alias)
    own.attempt_day = duel.day if duel.ladder == Ladder.DAILY else None
    own.in_counted_game = duel.is_endless
    duel.seating = [own]
    if duel.machine:
        duel.seating.append(Seat(duel=duel, number=1, source=duel.machine, level=terms["level"]))
    restart_turn(duel, 0)
    settle(duel)
    Seat.objects.bulk_create(duel.seating)
    return duel
