"""Rates paired duels, and keeps each rating true to its player's ledger.

A duel is one of Glicko-2's rating periods, and so is each day without one.
"""

from collections import Counter
from dataclasses import astuple
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer, Player
from arcade.accounts.visibility import is_withheld
from arcade.base.live import tell_crowd_on_commit
from duels.game.minds import engine
from duels.models import Duel, Seat
from leaderboards.glicko import Strength
from leaderboards.models import Pool, RatedDuel, Rating
from leaderboards.standings import CROWD, place_of, score_at

POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}
PERIOD = timedelta(days=1)
ACTIVE_FOR = timedelta(days=30)
REFUNDED_FOR = timedelta(days=30)
ENGINE_DEVIATION = 30  # Its levels' ratings are measured, and not exact.


def rating_of(player: Player) -> float:
    return Rating.objects.of(player).value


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
            refunded=outcome == "loss" and _is_hidden(players.get(rival.number)),
        )
        _apply(line, rating)
        line.save()
        _save(rating, pool)


@transaction.atomic
def rebuild(player: Player) -> bool:
    """Work a rating out afresh from its ledger. True if it was otherwise."""
    pool = _lock_pool_of(player)
    stored = Rating.objects.of(player)
    rating = Rating(player=player, pool=pool.name, place=stored.place)
    lines = list(player.rated_duels.order_by("pk"))
    for line in lines:
        _apply(line, rating)
    RatedDuel.objects.bulk_update(lines, ["value_before", "value_after"], batch_size=200)
    if lines:
        _save(rating, pool)
    return (rating.value, rating.deviation) != (stored.value, stored.deviation)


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
def follow_hiding(player: Player) -> None:
    """Recent losses to a hidden player stop counting, and count again if they are put back."""
    refresh(player)
    is_hidden = _is_hidden(player)
    losses = RatedDuel.objects.filter(rival=player, outcome="loss", refunded=not is_hidden)
    if is_hidden:
        losses = losses.filter(rated_at__gt=timezone.now() - REFUNDED_FOR)
    losers = list(Player.objects.filter(pk__in=losses.values("player")))
    losses.update(refunded=is_hidden, seen=False)
    for loser in losers:
        rebuild(loser)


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


def _is_hidden(player: Player | None) -> bool:
    return player is not None and HiddenPlayer.objects.filter(player=player).exists()


def _strength(rating: Rating, at: datetime) -> Strength:
    rest = max(at - (rating.played_at or at), timedelta())
    return Strength(rating.value, rating.deviation, rating.volatility).after_rest(rest / PERIOD)


def _fixed(duel: Duel, seat: Seat) -> Strength:
    """The engine's, or a newcomer's for a rival who has been erased or has left the pool."""
    if seat.level and (measured := engine.LADDERS[duel.rules][seat.level].rating) is not None:
        return Strength(measured, ENGINE_DEVIATION)
    return Strength()


def _apply(line: RatedDuel, rating: Rating) -> None:
    strength = _strength(rating, line.rated_at)
    if not line.refunded:
        rival = Strength(line.rival_value, line.rival_deviation)
        strength = strength.after([(rival, POINTS[line.outcome])])
        rating.duels += 1
    line.value_before, line.value_after = rating.value, strength.value
    rating.value, rating.deviation, rating.volatility = astuple(strength)
    rating.played_at = line.rated_at


def _save(rating: Rating, pool: Pool) -> None:
    """The caller holds the pool's lock."""
    is_listed = (
        pool.name != Pool.Name.GUESTS
        and not rating.is_provisional
        and rating.played_at is not None
        and rating.played_at > timezone.now() - ACTIVE_FOR
        and not is_withheld(Player.objects.get(pk=rating.pk))  # Afresh, under the lock.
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
    tell_crowd_on_commit(CROWD, {"type": "changed"})
