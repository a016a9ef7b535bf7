"""Keeps a browser's game. It sends only the moves that the site lacks, and names the revision
that they follow, so one device can never write over another's."""

from dataclasses import asdict
from datetime import timedelta
from typing import Annotated, Self

from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, Field, model_validator

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.errors import InvalidChoice, Refusal
from arcade.base.pools import READING
from duels.game.rules import records
from duels.game.rules.board import Board
from duels.game.rules.records import MOVE_LENGTH, SIZES, Size
from duels.review import coaching
from duels.solo.models import Game

MOST_MOVES = 250_000
MOST_GAMES = 2000
WORTH_KEEPING = 20  # Moves.
ANCHOR_LAG = 200  # An Undo of up to this many moves is checked without the whole game.
QUICK_REPLAY = 1000  # More moves are replayed in a child.
LONGEST_IDLE = 10 * 365 * 24 * 3600


class OutOfDate(Refusal):
    status = 409
    code = "out_of_date"
    message = "The site has another revision of this game. Read it, and send what follows from it."


class CasualSave(BaseModel):
    rows: int
    columns: int
    start: list[int] = Field(max_length=36, description="Row by row, with 0 for an empty cell.")
    revision: str = Field("", max_length=64, description="The site's, unless the game is new.")
    kept: int = Field(0, ge=0, description="How many of that revision's moves still stand.")
    moves: Annotated[str, Field(pattern=records.MOVES_PATTERN, description="Those that follow.")]
    used_undo: bool = False
    is_put_away: bool = Field(False, description="Its player has begun another.")
    idle_seconds: int = Field(0, ge=0, le=LONGEST_IDLE, description="Since it was last played.")

    @property
    def size(self) -> Size:
        return Size(self.rows, self.columns)

    @property
    def length(self) -> int:
        return self.kept + len(self.moves) // MOVE_LENGTH

    @model_validator(mode="after")
    def is_within_limits(self) -> Self:
        if self.size not in SIZES:
            raise ValueError(f"the sizes are {', '.join(map(str, SIZES))}")
        if self.length > MOST_MOVES:
            raise ValueError(f"a game has at most {MOST_MOVES:,} moves")
        return self


def continued(player: Player | None, key: str, sent: CasualSave) -> Game:
    """The game as `sent` would leave it, not yet saved. This may be slow, so hold no lock."""
    game = Game.objects.casual_of(player).filter(key=key).first() or Game(
        key=key, rows=sent.rows, columns=sent.columns, start=sent.start
    )
    is_same_game = (game.size, game.start) == (sent.size, sent.start)
    if not is_same_game or game.revision != sent.revision or sent.kept > game.moves:
        raise OutOfDate
    game.record = game.record[: MOVE_LENGTH * sent.kept] + sent.moves
    try:
        anchor = records.opening(game.size, tuple(game.start))
        if game.anchor and game.anchor["round"] <= sent.kept:
            anchor = Board(**game.anchor | {"cells": tuple(game.anchor["cells"])})
        anchor = _replay(game, anchor, max(anchor.round, sent.length - ANCHOR_LAG))
        end = _replay(game, anchor, sent.length)
    except records.Illegal as error:
        raise InvalidChoice(str(error)) from None
    game.anchor = asdict(anchor)
    game.cells, game.score, game.moves = list(end.cells), end.score, end.round
    game.used_undo = sent.used_undo
    game.status = Game.Status.ABANDONED if sent.is_put_away else Game.Status.PLAYING
    if game.size.is_blocked(end.cells) or end.round == MOST_MOVES:
        game.status = Game.Status.BLOCKED
    game.played_at = timezone.now() - timedelta(seconds=sent.idle_seconds)
    game.started_at = min(game.started_at, game.played_at)
    return game


def _replay(game: Game, board: Board, until: int) -> Board:
    given = game.size, board, game.record[MOVE_LENGTH * board.round : MOVE_LENGTH * until]
    is_quick = until - board.round <= QUICK_REPLAY
    return records.replay(*given) if is_quick else READING.run(records.replay, *given)


@transaction.atomic
def keep(player: Player, game: Game) -> None:
    """`game` comes from `continued`, and still has the revision that was read there."""
    game.player = sanctions.lock(player)
    own = Game.objects.casual_of(player)
    stored = own.filter(key=game.key)
    if (stored.values_list("revision", flat=True).first() or "") != game.revision:
        raise OutOfDate
    is_new = not game.revision
    game.revise()
    if game.status == Game.Status.ABANDONED and game.moves < WORTH_KEEPING:
        stored.delete()
        return
    game.save()
    coaching.queue_game(game)
    if is_new and (excess := own.count() - MOST_GAMES) > 0:
        oldest = own.other_than_bests().exclude(pk=game.pk).order_by("played_at")
        own.filter(pk__in=list(oldest.values_list("pk", flat=True)[:excess])).delete()
