"""Rates paired duels, and keeps each rating true to its player's ledger.

A duel is one of Glicko-2's rating periods, and so is each day without one.
"""

import time
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld
from arcade.base.sockets.topics import publish_on_commit
from duels.game.minds import engine
from duels.game.rules.match import Source
from duels.models import Duel, Seat
from leaderboards.models import Pool, RatedDuel, Rating
from leaderboards.ratings.glicko import Strength
from leaderboards.scores.standings import TOPIC, place_of, score_at

POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}
PERIOD = timedelta(days=1)
ACTIVE_FOR = timedelta(days=30)
REFUNDED_FOR = timedelta(days=30)
ENGINE_DEVIATION = 30  # Its levels' ratings are measured, and not exact.
LINES_A_STEP = 50
REST_SECONDS = 0.01  # Between a rebuild's steps, so that whoever waits for its lock gets it.


def rate(duel: Duel) -> None:
    """Called once, under the duel's lock, when it has been verified."""
    if not duel.is_rated:
        return
    # A guest who has signed in has taken their seat with them, into a pool where it does not count.
    players = {
        seat.number: seat.player
        for seat in duel.seating
        if seat.player and seat.player.kind == duel.pool
    }
    if not players:
        return
    pool = _lock_pool_of(next(iter(players.values())))
    ratings = {number: Rating.objects.of(player) for number, player in players.items()}
    now = timezone.now()
    strengths = [
        _strength(ratings[seat.number], now) if seat.number in ratings else _fixed(duel, seat)
        for seat in duel.seating
    ]
    for number, rating in ratings.items():
        if duel.seating[number].source == Source.RECORDING:
            continue
        outcome, rival = duel.seating[number].outcome, duel.seating[1 - number]
        line = RatedDuel(
            player=rating.player,
            duel=duel,
            rival=players.get(rival.number),
            rival_level=rival.level,
            rival_value=strengths[1 - number].value,
            rival_deviation=strengths[1 - number].deviation,
            outcome=outcome,
            rated_at=now,
            refunded=outcome == "loss" and _is_withheld_now(players.get(rival.number)),
        )
        _apply(line, rating)
        line.save()
        _save(rating, pool)


def rebuild(player: Player) -> bool:
    """Work a rating out afresh from its ledger, in short transactions. True if it was otherwise.

    Duels that are rated meanwhile lie further down the ledger, so the walk takes them in. A refund
    may lie behind it, so it then gives way to the rebuild that the refund asked for.
    """
    rating, last_line = Rating(player=player, pool=Pool.name_for(player)), 0
    asked_for = Rating.objects.of(player).pending_rebuild
    while True:
        time.sleep(REST_SECONDS)
        with transaction.atomic():
            pool, stored = _lock_pool_of(player), Rating.objects.of(player)
            lines = list(player.rated_duels.filter(pk__gt=last_line).order_by("pk")[:LINES_A_STEP])
            if stored.pending_rebuild != asked_for:
                return False
            _reapply(lines, rating)
            if len(lines) < LINES_A_STEP:
                if not (lines or player.rated_duels.exists()):  # Erased meanwhile.
                    return False
                rating.place = stored.place
                _save(rating, pool)
                return (rating.value, rating.deviation) != (stored.value, stored.deviation)
            last_line = lines[-1].pk


def rebuild_pending(seconds: float) -> None:
    """Begin no further rebuild after this long. The rest wait for the next sweep."""
    deadline = time.monotonic() + seconds
    # In random order, so that two sweeps that overlap seldom do the same work.
    pending = Player.objects.filter(rating__pending_rebuild__isnull=False).order_by("?")
    while time.monotonic() < deadline and (player := pending.first()):
        rebuild(player)


@transaction.atomic
def rebuild_tally(name: str) -> None:
    pool = _lock_pool(name)
    pool.tally = Rating.objects.on_board(name).tally()
    pool.save()


@transaction.atomic
def refresh(player: Player) -> None:
    """After anything that changes whether a player may be on the board."""
    pool = _lock_pool_of(player)
    if rating := Rating.objects.filter(player=player).first():
        _save(rating, pool)


@transaction.atomic
def follow_moderation(player: Player) -> None:
    """Recent losses to a hidden or banned player are refunded, until the player is put back.
    Only the lines are marked here: their ratings are rebuilt in the background."""
    refresh(player)
    is_refunding = _is_withheld_now(player)
    losses = RatedDuel.objects.filter(rival=player, outcome="loss", refunded=not is_refunding)
    if is_refunding:
        losses = losses.filter(rated_at__gt=timezone.now() - REFUNDED_FOR)
    Rating.objects.filter(player__in=losses.values("player")).update(pending_rebuild=uuid4())
    losses.update(refunded=is_refunding, seen=False)


@transaction.atomic
def withdraw(player: Player) -> None:
    """Before a player is erased. Their rivals' lines stand as they are."""
    pool = _lock_pool_of(player)
    if rating := Rating.objects.filter(player=player).first():
        _move(rating, None, pool)
        rating.delete()


def drop_the_idle() -> None:
    idle = Rating.objects.exclude(place=None).filter(played_at__lte=timezone.now() - ACTIVE_FOR)
    for rating in idle.select_related("player"):
        refresh(rating.player)


def _lock_pool_of(player: Player) -> Pool:
    return _lock_pool(Pool.name_for(player))


def _lock_pool(name: str) -> Pool:
    return Pool.objects.select_for_update().get_or_create(name=name)[0]


def _is_withheld_now(player: Player | None) -> bool:
    """Read afresh, under the pool's lock."""
    stored = Player.objects.filter(pk=player.pk).select_related("hidden") if player else ()
    return any(map(is_withheld, stored))


def _strength(rating: Rating, at: datetime) -> Strength:
    rest = max(at - (rating.played_at or at), timedelta())
    return Strength(rating.value, rating.deviation, rating.volatility).after_rest(rest / PERIOD)


def _fixed(duel: Duel, seat: Seat) -> Strength:
    """The engine's, or a newcomer's for a rival who has been erased or has left the pool."""
    if seat.level and (measured := engine.LADDERS[duel.rules][seat.level].rating) is not None:
        return Strength(measured, ENGINE_DEVIATION)
    return Strength()


def _apply(line: RatedDuel, rating: Rating) -> None:
    """A refunded duel moves no points, but was still played: it makes the rating as sure."""
    before = _strength(rating, line.rated_at)
    game = [(Strength(line.rival_value, line.rival_deviation), POINTS[line.outcome])]
    as_played = replace(before, value=rating.value_as_played).after(game)
    line.value_before = line.value_after = before.value
    if not line.refunded:
        is_as_played = before.value == rating.value_as_played
        line.value_after = (as_played if is_as_played else before.after(game)).value
    rating.value, rating.value_as_played = line.value_after, as_played.value
    rating.deviation, rating.volatility = as_played.deviation, as_played.volatility
    rating.duels += 1
    rating.played_at = line.rated_at


def _reapply(lines: list[RatedDuel], rating: Rating) -> None:
    for line in lines:
        stored = (line.value_before, line.value_after)
        _apply(line, rating)
        if (line.value_before, line.value_after) != stored:
            line.save(update_fields=["value_before", "value_after"])


def _save(rating: Rating, pool: Pool) -> None:
    """The caller holds the pool's lock."""
    is_listed = (
        pool.name != Pool.Name.GUESTS
        and not rating.is_provisional
        and rating.played_at is not None
        and rating.played_at > timezone.now() - ACTIVE_FOR
        and not _is_withheld_now(rating.player)
    )
    _move(rating, place_of(rating.points, rating.pk) if is_listed else None, pool)
    rating.save()


def _move(rating: Rating, place: int | None, pool: Pool) -> None:
    if place == rating.place:
        return
    tally = Counter(pool.tally)
    for each, step in ((rating.place, -1), (place, 1)):
        if each is not None:
            tally[str(score_at(each))] += step
    rating.place, pool.tally = place, +tally
    pool.save()
    publish_on_commit(TOPIC, {"type": "changed"})
