"""Publishes results, and keeps each player's standings true to the results that may be shown."""

from datetime import datetime
from itertools import product

from django.db import transaction
from django.db.models import F, Q, QuerySet

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.sockets.topics import publish_on_commit
from arcade.base.types import Json
from duels.game.record.stored import Findings
from duels.game.rules.formats import CLASSIC
from duels.game.rules.match import Status
from duels.models import Duel, Ladder
from leaderboards.models import Partition, Result, Standing, Tally

TOPIC = "leaderboards"
RESULT_ID_BITS = 40


def terms_of(ladder: str, manifest: Json) -> Json:
    return {
        "ladder": ladder,
        "level": manifest["level"],
        "move_cap": manifest["moveCap"],
        "rules": manifest["rules"],
        "spawns": manifest["spawns"],
        "policy": manifest["policy"],
        "model": manifest["model"] or "",
        "provider_host": manifest["providerHost"] or "",
    }


def periods_at(moment: datetime) -> dict[str, str]:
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
    if duel.day or duel.rules != CLASSIC or replay.match.status != Status.FINISHED:
        return False
    players = {seat: seat.player for seat in duel.seating if seat.player}
    if not players or duel.listing_declined or not duel.counts_on:
        return False
    partition, _ = Partition.objects.select_for_update(no_key=True).get_or_create(
        **terms_of(duel.ladder, replay.manifest)
    )
    assert duel.ended_at is not None
    for seat, player in players.items():
        ours, theirs = (replay.match.seats[side].board for side in (seat.number, 1 - seat.number))
        Result.objects.create(
            duel=duel,
            player=player,
            partition=partition,
            channel=duel.channel,
            score=ours.score,
            top_tile=max(ours.cells),
            rival_score=theirs.score,
            moves=ours.round,
            median_move_ms=replay.median_move_ms[seat.number],
            achieved_at=duel.ended_at,
        )
        _restand(player, partition)
    partition.last_result_at = duel.ended_at
    partition.save(update_fields=["last_result_at"])
    return True


@transaction.atomic
def refresh(player: Player) -> None:
    """After anything that changes which of a player's results may be shown."""
    for partition in _lock_partitions_of(player):
        _restand(player, partition)


@transaction.atomic
def withdraw(player: Player) -> None:
    """Delete all of a player's results, and their standings with them."""
    if partitions := _lock_partitions_of(player):
        player.results.all().delete()
        _note_change(*partitions)


def _note_change(*locked: Partition) -> None:
    Partition.objects.filter(pk__in=[each.pk for each in locked]).update(revision=F("revision") + 1)
    publish_on_commit(TOPIC, {"type": "changed"})


def _lock_partitions_of(player: Player) -> list[Partition]:
    played = Partition.objects.filter(pk__in=player.results.values("partition"))
    return list(played.select_for_update(no_key=True).order_by("pk"))


def uncount(standing: Standing) -> None:
    Tally.objects.filter(board=standing.board_id, score=standing.score).update(
        players=F("players") - 1
    )


def _restand(player: Player, partition: Partition) -> None:
    """The caller holds the partition's lock."""
    best: dict[tuple[str, str], Result] = {}
    results = visible_results().filter(player=player, partition=partition)
    shut_out = set(player.exclusions.values_list("server", flat=True))
    for result in results.select_related("channel").order_by("-score", "pk"):
        for key in _boards_for(result, shut_out):
            best.setdefault(key, result)

    held = Standing.objects.filter(player=player, board__partition=partition)
    for standing in held.select_related("board"):
        key = (standing.board.scope, standing.board.period)
        if key in best and best[key].pk == standing.result_id:
            del best[key]
        else:
            standing.delete()  # A receiver calls `uncount`, for cascades too.
    for (scope, period), result in best.items():
        board, _ = partition.boards.get_or_create(scope=scope, period=period)
        place = place_of(result.score, result.pk)
        board.standings.create(player=player, result=result, score=result.score, place=place)
        if not board.tallies.filter(score=result.score).update(players=F("players") + 1):
            board.tallies.create(score=result.score, players=1)
    _note_change(partition)


def _boards_for(result: Result, shut_out: set[str]) -> list[tuple[str, str]]:
    scopes = ["world"]
    if result.channel and result.channel.server_id not in shut_out:
        scopes += [f"server/{result.channel.server_id}", f"channel/{result.channel_id}"]
    return list(product(scopes, periods_at(result.achieved_at).values()))
