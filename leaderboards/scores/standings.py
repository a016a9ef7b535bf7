"""Publishes results, and keeps each player's standings true to the results that may be shown."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import cache
from itertools import product
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.sockets.topics import publish_on_commit
from arcade.base.types import Json
from duels.game.record.stored import Findings
from duels.game.rules.formats import CLASSIC
from duels.game.rules.match import Status
from duels.heats.models import Finish
from duels.heats.models.finishes import FinishQuerySet
from duels.models import Duel, Ladder
from leaderboards.models import Partition, Result, Standing, Tally

TOPIC = "leaderboards"
RESULT_ID_BITS = 40

BoardKey = tuple[str, str]  # Its scope and its period.


class Best(NamedTuple):
    """The lesser is the better."""

    place: int
    result_id: int


def terms_of(ladder: str, manifest: Json) -> Json:
    return {
        "ladder": ladder,
        "level": manifest["level"] or "",
        "move_cap": manifest["moveCap"],
        "rules": manifest["rules"],
        "spawns": manifest["spawns"],
        "policy": manifest["policy"] or "",
        "model": manifest["model"] or "",
        "provider_host": manifest["providerHost"] or "",
    }


def periods_at(moment: date) -> dict[str, str]:
    return {"all": "all", "month": f"{moment:%Y-%m}", "week": f"{moment:%G-W%V}"}


def place_of(score: int, result_id: int) -> int:
    """One number for the order, so that any page is a single index range."""
    return (-score << RESULT_ID_BITS) + result_id


def score_at(place: int) -> int:
    return -(place >> RESULT_ID_BITS)


def visible_results() -> QuerySet[Result]:
    is_offered = Q(player__lists_practice=True, duel__listing_declined=False)
    wanted = ~Q(partition__ladder=Ladder.PRACTICE) | is_offered
    return Result.objects.filter(wanted, hidden_because="").exclude(withheld("player"))


def publish(duel: Duel, replay: Findings) -> bool:
    """Called once, under the duel's lock, with figures from the verifier rather than the row."""
    players = {seat: seat.player for seat in duel.seating if seat.player}
    if not (players and _takes_a_place(duel, replay)):
        return False
    partition, _ = Partition.objects.select_for_update(no_key=True).get_or_create(
        **terms_of(duel.ladder, replay.manifest)
    )
    assert duel.ended_at is not None
    for seat, player in players.items():
        ours = replay.match.seats[seat.number].board
        rivals = None if duel.is_endless else replay.match.seats[1 - seat.number].board.score
        result = Result.objects.create(
            duel=duel,
            player=player,
            partition=partition,
            channel=duel.channel,
            score=ours.score,
            top_tile=max(ours.cells),
            rival_score=rivals,
            moves=ours.round,
            median_move_ms=replay.median_move_ms[seat.number],
            achieved_at=duel.ended_at,
        )
        _restand(player, partition, result)
    partition.last_result_at = duel.ended_at
    partition.save(update_fields=["last_result_at"])
    return True


def _takes_a_place(duel: Duel, replay: Findings) -> bool:
    if duel.is_endless:
        return Finish.objects.filter(duel=duel).exists()
    is_played_out = duel.rules == CLASSIC and replay.match.status == Status.FINISHED
    return is_played_out and bool(duel.counts_on) and not (duel.day or duel.listing_declined)


@transaction.atomic
def refresh(player: Player, duel_id: UUID | None = None) -> None:
    """After anything that changes which of a player's results may be shown. It is quicker if it is
    told that only one duel's has changed."""
    results = player.results.filter(duel=duel_id) if duel_id else player.results.all()
    for partition in _lock_partitions_of(results):
        _restand(player, partition, results.first() if duel_id else None)


@transaction.atomic
def withdraw(player: Player) -> None:
    """Delete all of a player's results, and their standings with them."""
    if partitions := _lock_partitions_of(player.results.all()):
        player.results.all().delete()
        _note_change(*partitions)


def _note_change(*locked: Partition) -> None:
    Partition.objects.filter(pk__in=[each.pk for each in locked]).update(revision=F("revision") + 1)
    publish_on_commit(TOPIC, {"type": "changed"})


def _lock_partitions_of(results: QuerySet[Result]) -> list[Partition]:
    played = Partition.objects.filter(pk__in=results.values("partition"))
    return list(played.select_for_update(no_key=True).order_by("pk"))


def uncount(standings: Collection[Standing]) -> None:
    """No two of them may be on one board."""
    tallies = Tally.objects.filter(pk__in=_tallies_of(standings).values())
    # Or each best that was beaten would leave a row for every rank to add up.
    tallies.filter(players__lte=1).delete()
    tallies.update(players=F("players") - 1)


def _count(standings: Collection[Standing]) -> None:
    known = _tallies_of(standings)
    Tally.objects.filter(pk__in=known.values()).update(players=F("players") + 1)
    first = (each for each in standings if each.board_id not in known)
    Tally.objects.bulk_create(
        Tally(board_id=each.board_id, score=each.score, players=1) for each in first
    )


def _tallies_of(standings: Collection[Standing]) -> dict[int, int]:
    """The key of each one's tally, by its board's."""
    scores = {each.board_id: each.score for each in standings}
    near = Tally.objects.filter(board__in=scores, score__in={*scores.values()})
    rows = near.values_list("board", "score", "pk")
    return {board: key for board, score, key in rows if scores[board] == score}


def _restand(player: Player, partition: Partition, changed: Result | None = None) -> None:
    """The caller holds the partition's lock. If only one result is new or `changed`, it has only
    those that stand in its periods to beat."""
    standings = Standing.objects.filter(player=player, board__partition=partition)
    if changed:
        periods = periods_at(changed.achieved_at).values()
        standings = standings.filter(board__in=partition.boards.filter(period__in=periods))
    held = {(one.board.scope, one.board.period): one for one in standings.select_related("board")}
    holders = {key: Best(one.place, one.result_id) for key, one in held.items()}

    best = _bests(player, partition, changed)
    if changed:
        if any(one.result_id == changed.pk and key not in best for key, one in holders.items()):
            # It has lost a place, which any of their others may take.
            best = {key: one for key, one in _bests(player, partition).items() if key[1] in periods}
        else:
            best = holders | {key: min(one, holders.get(key, one)) for key, one in best.items()}

    if lost := [held[key] for key in held if best.get(key) != holders[key]]:
        uncount(lost)
        Standing.objects.filter(pk__in=[one.pk for one in lost]).delete()
    if won := {key: one for key, one in best.items() if holders.get(key) != one}:
        _stand(player, partition, won)
    _note_change(partition)


def _stand(player: Player, partition: Partition, won: dict[BoardKey, Best]) -> None:
    scopes, periods = map(set, zip(*won, strict=True))
    known = partition.boards.filter(scope__in=scopes, period__in=periods)
    boards = {(board.scope, board.period): board for board in known}
    standings = [
        Standing(
            board=boards.get(key) or partition.boards.create(scope=key[0], period=key[1]),
            player=player,
            result_id=result_id,
            score=score_at(place),
            place=place,
        )
        for key, (place, result_id) in won.items()
    ]
    _count(Standing.objects.bulk_create(standings))


def _bests(
    player: Player, partition: Partition, only: Result | None = None
) -> dict[BoardKey, Best]:
    """On each board, of their results that may be shown."""
    if only:  # Told the player too, SQLite might read all of theirs.
        results = visible_results().filter(pk=only.pk)
        finishes = Finish.objects.filter(duel=only.duel_id)
    else:
        results = visible_results().filter(player=player, partition=partition)
        finishes = player.finishes.filter(heat=None)
    rows = results.order_by("-score", "pk").values_list("pk", "score", "duel", "achieved_at")
    if not rows:
        return {}
    scopes = (
        _scopes_of_games(finishes) if partition.is_endless else _scopes_of_duels(results, player)
    )
    best: dict[BoardKey, Best] = {}
    periods_on = cache(periods_at)
    for result_id, score, duel, at in rows:
        for key in product(scopes[duel], periods_on(at.date()).values()):
            if key not in best:
                best[key] = Best(place_of(score, result_id), result_id)
    return best


def _scopes_of_duels(results: QuerySet[Result], player: Player) -> dict[UUID, list[str]]:
    """By duel: the World, and the channel that it was launched from."""
    shut_out, scopes = set(player.exclusions.values_list("server", flat=True)), defaultdict(list)
    for duel, channel, server in results.values_list("duel", "channel", "channel__server"):
        scopes[duel].append("world")
        if channel and server not in shut_out:
            scopes[duel] += [f"server/{server}", f"channel/{channel}"]
    return scopes


def _scopes_of_games(finishes: FinishQuerySet) -> dict[UUID, list[str]]:
    """By duel: wherever a counted game's finish stands."""
    scopes = defaultdict(list)
    entered = finishes.filter(awards__server__is_leaving=False)
    for server in [None, *entered.values_list("awards__server", flat=True).distinct()]:
        for duel in finishes.standing(server).order_by().values_list("duel", flat=True):
            scopes[duel].append(f"server/{server}" if server else "world")
    return scopes
