"""Publishes results, and keeps each player's standings true to the results that may be shown."""

from collections import defaultdict
from datetime import datetime
from itertools import product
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
from duels.models import Duel, Ladder
from leaderboards.models import Partition, Result, Standing, Tally

TOPIC = "leaderboards"
RESULT_ID_BITS = 40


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
        _restand(player, partition, new=result)
    partition.last_result_at = duel.ended_at
    partition.save(update_fields=["last_result_at"])
    return True


def _takes_a_place(duel: Duel, replay: Findings) -> bool:
    if duel.is_endless:
        return Finish.objects.filter(duel=duel).exists()
    is_played_out = duel.rules == CLASSIC and replay.match.status == Status.FINISHED
    return is_played_out and bool(duel.counts_on) and not (duel.day or duel.listing_declined)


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
    tally = Tally.objects.filter(board=standing.board_id, score=standing.score)
    if not tally.filter(players__gt=1).update(players=F("players") - 1):
        tally.delete()  # Or each best that was beaten would leave a row for every rank to add up.


def _restand(player: Player, partition: Partition, new: Result | None = None) -> None:
    """The caller holds the partition's lock. If all that has changed is one `new` result, it has
    only those that stand to beat."""
    held = Standing.objects.filter(player=player, board__partition=partition)
    results = visible_results().filter(player=player, partition=partition)
    if new:
        results = results.filter(pk__in={new.pk, *held.values_list("result", flat=True)})
    scopes = (_scopes_of_games if partition.is_endless else _scopes_of_duels)(results, player)
    best: dict[tuple[str, str], Result] = {}
    for result in results.order_by("-score", "pk"):
        for key in product(scopes[result.duel_id], periods_at(result.achieved_at).values()):
            best.setdefault(key, result)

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


def _scopes_of_duels(results: QuerySet[Result], player: Player) -> dict[UUID, list[str]]:
    """By duel: the World, and the channel that it was launched from."""
    shut_out, scopes = set(player.exclusions.values_list("server", flat=True)), defaultdict(list)
    for duel, channel, server in results.values_list("duel", "channel", "channel__server"):
        scopes[duel].append("world")
        if channel and server not in shut_out:
            scopes[duel] += [f"server/{server}", f"channel/{channel}"]
    return scopes


def _scopes_of_games(results: QuerySet[Result], player: Player) -> dict[UUID, list[str]]:
    """By duel: wherever a counted game's finish stands."""
    finishes, scopes = player.finishes.filter(duel__in=results.values("duel")), defaultdict(list)
    entered = finishes.filter(awards__server__is_leaving=False)
    for server in [None, *entered.values_list("awards__server", flat=True).distinct()]:
        for duel in finishes.standing(server).values_list("duel", flat=True):
            scopes[duel].append(f"server/{server}" if server else "world")
    return scopes
