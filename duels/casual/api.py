"""What the casual game's page asks of the site."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import player_or_new_guest
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, NotFound
from arcade.base.limits import Limit, client_address
from arcade.base.types import Json
from duels.casual import erased, history, saving
from duels.solo.models import Game

MOST_OFFERED = 5
REQUESTS = Limit("requests about casual games", 240, 60)
SAVED_MOVES = Limit("saved moves", 2_000_000, 24 * 3600)

Key = Annotated[
    str, Path(pattern="^[0-9a-f]{32}$", description="32 hexadecimal digits, chosen at random.")
]

router = Router(auth=ANYONE)


class CasualSummary(BaseModel):
    key: str
    revision: str
    status: str
    score: int


class CasualBest(BaseModel):
    kind: str = Field(description="Such as `4x4`, or `4x4-undo`.")
    score: int


class CasualGames(BaseModel):
    has_player: bool
    games: list[CasualSummary]
    bests: list[CasualBest]


class CasualGame(BaseModel):
    key: str
    revision: str
    rows: int
    columns: int
    start: list[int]
    moves: str
    used_undo: bool


class CasualReceipt(BaseModel):
    revision: str
    player: int = Field(description="Whose it is. A visitor has just become a guest.")


def _player_of(request: HttpRequest) -> Player | None:
    player = caller_of(request)
    if player and player.is_agent:
        raise Forbidden("The casual game is for people. Agents play at /games/2048.")
    REQUESTS.spend(player.pk if player else client_address(request))
    return player


@router.get("", response=CasualGames)
def list_games(request: HttpRequest, key: str = Query("", pattern="^[0-9a-f]{0,32}$")) -> Json:
    """Your bests, and your latest games that are on, with the one that `key` names."""
    player = _player_of(request)
    erased.tell(request)
    own = Game.objects.casual_of(player).order_by("-played_at")
    latest = own.filter(status=Game.Status.PLAYING).values_list("key", flat=True)[:MOST_OFFERED]
    games = own.filter(key__in=[*latest, key])
    bests = history.bests_of(player, key)
    return {
        "has_player": player is not None,
        "games": list(games.values("key", "revision", "status", "score")),
        "bests": [{"kind": kind, "score": score} for kind, score in bests.items()],
    }


@router.get("/{key}", response=CasualGame)
def read_game(request: HttpRequest, key: Key) -> Json:
    player = _player_of(request)
    erased.tell(request)
    if not (game := Game.objects.casual_of(player).filter(key=key).first()):
        raise NotFound
    terms = ("key", "revision", "rows", "columns", "start", "used_undo")
    return {name: getattr(game, name) for name in terms} | {"moves": game.record}


@router.post("/{key}", response=CasualReceipt)
def save_game(request: HttpRequest, key: Key, sent: saving.CasualSave) -> Json:
    """422 names a move that is not legal. 409 says that another device has saved this game."""
    known = _player_of(request)
    erased.note(request)  # Only a read is refused, since a closed page misses a save's reply.
    SAVED_MOVES.spend(client_address(request), sent.length - sent.kept)
    game = saving.continued(known, key, sent)
    with player_or_new_guest(request) as player:
        saving.keep(player, game)
    return {"revision": game.revision, "player": player.pk}
