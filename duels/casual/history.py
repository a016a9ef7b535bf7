"""A player's ordinary games, casual, counted and imported, as only they see them."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet
from django.urls import reverse

from arcade.accounts.models import Player
from duels.game.rules.formats import ENDLESS
from duels.game.rules.records import USUAL, Size
from duels.models import Duel
from duels.solo.models import Game


class Kind(NamedTuple):
    """Games whose scores can be compared. Each kind has a best of its own."""

    size: Size
    used_undo: bool

    @property
    def name(self) -> str:
        """As the page's script spells it."""
        return f"{self.size.rows}x{self.size.columns}{'-undo' if self.used_undo else ''}"


PLAIN = Kind(USUAL, used_undo=False)


class Played(NamedTuple):
    at: datetime
    score: int
    top_tile: int
    moves: int
    replay_url: str
    is_counted: bool = False
    is_imported: bool = False  # Anyone may have played it, so it is in no figure of theirs.
    has_ended: bool = True
    play_url: str = ""  # If it can go on.


def games_of(player: Player) -> dict[Kind, list[Played]]:
    """Latest first."""
    games = defaultdict(list)
    columns = ("rows", "columns", "cells", "score", "moves", "played_at")
    casual = Game.objects.casual_of(player)
    for row in casual.values_list(*columns, "pk", "key", "used_undo", "status", named=True):
        played = Played(
            *(row.played_at, row.score, max(row.cells), row.moves),
            replay_url=reverse("casual-replay", args=[row.pk]),
            has_ended=row.status != Game.Status.PLAYING,
            play_url="" if row.status == Game.Status.BLOCKED else f"/solo?game={row.key}",
        )
        games[Kind(Size(row.rows, row.columns), row.used_undo)].append(played)
    for game in Game.objects.imports_of(player).only(*columns, "link"):
        played = Played(
            *(game.played_at, game.score, game.largest_tile, game.moves),
            replay_url=game.get_absolute_url(),
            is_imported=True,
        )
        games[Kind(game.size, used_undo=False)].append(played)
    ends = _counted(player).values_list("duel", "duel__ended_at", "score", "top_tile", "moves")
    for duel, at, score, top_tile, moves in ends:
        replay_url = reverse("replay", args=[duel])
        games[PLAIN].append(Played(at, score, top_tile, moves, replay_url, is_counted=True))
    for on in Duel.objects.unfinished_of(player).filter(rules=ENDLESS):
        if (board := on.match.seats[0].board).round:
            played = Played(
                *(on.played_at, board.score, max(board.cells), board.round),
                replay_url=reverse("replay", args=[on.pk]),
                is_counted=True,
                has_ended=False,
                play_url=on.get_absolute_url(),
            )
            games[PLAIN].append(played)
    return {kind: sorted(games[kind], reverse=True) for kind in sorted(games)}


def bests_of(player: Player | None, on_the_board: str = "") -> dict[str, int]:
    """The game on a browser's board is left out if it has used Undo, since its score may fall."""
    if player is None:
        return {}
    settled = Game.objects.casual_of(player).exclude(key=on_the_board, used_undo=True)
    kinds = settled.values_list("rows", "columns", "used_undo")
    bests = {
        Kind(Size(rows, columns), used_undo).name: best
        for rows, columns, used_undo, best in kinds.annotate(Max("score"))
    }
    counted = _counted(player).aggregate(best=Max("score", default=0))["best"]
    return bests | {PLAIN.name: max(counted, bests.get(PLAIN.name, 0))}


def best_tile_of(player: Player) -> int:
    """On the usual board. Score follows the tile so closely that the best few games hold it."""
    usual = Game.objects.casual_of(player).filter(**USUAL._asdict())
    tiles = map(max, usual.order_by("-score").values_list("cells", flat=True)[:5])
    return max(_counted(player).aggregate(tile=Max("top_tile", default=0))["tile"], 0, *tiles)


def _counted(player: Player) -> QuerySet[Any]:
    return player.seats.filter(in_counted_game=True, duel__ended_at__isnull=False, moves__gt=0)
