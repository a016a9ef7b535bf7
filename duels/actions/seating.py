"""Who has a duel's second seat. `leaderboards.ratings.pairing` chooses for Play anyone."""

from django.utils import timezone

from arcade.accounts.models import Player
from duels import seeds
from duels.actions.settling import restart_turn, settle
from duels.actions.starting import begin, make_room_for, source_of
from duels.game.record import manifest
from duels.game.record.manifest import Machine, Opponent
from duels.game.rules.board import Direction
from duels.game.rules.formats import FORMATS, SUMMIT
from duels.game.rules.match import Source
from duels.models import Duel, DuelKind


def seat_player(duel: Duel, player: Player) -> Duel:
    """The caller holds the lock of a duel whose second seat is free."""
    make_room_for(player)
    duel.seating.append(duel.seats.create(number=1, source=source_of(player), player=player))
    duel.scribe.seat(source_of(player))
    duel.played_at = timezone.now()
    restart_turn(duel, 1)
    return settle(duel)


def race_engine(player: Player, level: str) -> Duel:
    """A rated Summit on a fresh seed."""
    duel = _begin_rated(player, seeds.new_seed())
    duel.tiles, duel.machine = duel.id, Opponent.ENGINE
    duel.seating.append(duel.seats.create(number=1, source=Source.ENGINE, level=level))
    policy = Machine(Opponent.ENGINE, level, duel.rules).policy
    duel.scribe.seat(Source.ENGINE, level=level, policy=policy)
    return settle(duel)


def race_recording(player: Player, run: Duel, directions: list[Direction], rating: int) -> Duel:
    """A rated Summit against what the first seat of `run` played. `rating` is that player's."""
    duel = _begin_rated(player, run.seed)
    duel.tiles = run.id
    duel.seating.append(
        duel.seats.create(number=1, source=Source.RECORDING, player=run.player_in(0), rating=rating)
    )
    duel.scribe.seat_recording(directions, run.started_at)
    return settle(duel)


def _begin_rated(player: Player, seed: bytes) -> Duel:
    make_room_for(player)
    terms = manifest.build(Opponent.ANYONE, "", FORMATS[SUMMIT].move_cap, rules=SUMMIT)
    return begin(player, terms, seed, kind=DuelKind.PAIRED, pool=player.kind)
