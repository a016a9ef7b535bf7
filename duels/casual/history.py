"""A player's ordinary games, casual, counted and imported, as only they see them."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet
from django.urls import reverse

from arcade.accounts.models import Player
from duels.game.rules.formats import ENDLESS
from duels.game.rules.records import USUAL, Size
from duels.models import Duel, Seat
from duels.solo.models import OF_AN_AGENT, Game, GameQuerySet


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


class Games:
    """A player's games of one kind. There may be thousands, so only those shown are read whole."""

    def __init__(self, player: Player, kind: Kind) -> None:
        alike = Game.objects.of_kind(*kind)
        self.casual, self.imports = alike.casual_of(player), alike.imports_of(player)
        self.ended = self.casual.exclude(status=Game.Status.PLAYING)
        self.on = self.casual.filter(status=Game.Status.PLAYING)
        self.counted = _counted(player) if kind == PLAIN else Seat.objects.none()
        self.counted_on = list(_counted_on(player)) if kind == PLAIN else []

    def count(self) -> int:
        stored = (self.casual, self.imports, self.counted)
        return sum(each.count() for each in stored) + len(self.counted_on)

    def latest(self, most: int) -> list[Played]:
        """Latest first. It has at least that many of all, and of their own that have ended."""
        games = [*self.counted_on, *_of_seats(self.counted.order_by("-duel__ended_at")[:most])]
        for records in (self.ended, self.on, self.imports):
            games += _of_records(records.order_by("-played_at")[:most])
        return sorted(games, reverse=True)

    def best(self) -> Played | None:
        casual = _of_records(self.casual.order_by("-score", "-played_at")[:1])
        counted = _of_seats(self.counted.order_by("-score", "-pk")[:1])
        games = [*casual, *counted, *self.counted_on]
        return max(games, key=lambda game: (game.score, game.at), default=None)

    def top_tiles(self) -> tuple[Counter[int], int]:
        """How many of their own ended on each largest tile, and the largest tile of any."""
        ended = Counter(map(max, self.ended.values_list("cells", flat=True)))
        ended.update(dict(self.counted.values_list("top_tile").annotate(Count("pk"))))
        on = map(max, self.on.values_list("cells", flat=True))
        return ended, max([0, *ended, *on, *(game.top_tile for game in self.counted_on)])


def kinds_of(player: Player) -> dict[Kind, datetime]:
    """Each that they have played or opened, in order, and when they last did."""
    records = Game.objects.filter(~OF_AN_AGENT, player=player)
    rows = records.values_list("rows", "columns", "used_undo").annotate(Max("played_at"))
    kinds = {Kind(Size(height, width), used_undo): at for height, width, used_undo, at in rows}
    for game in [*_of_seats(_counted(player).order_by("-pk")[:1]), *_counted_on(player)]:
        kinds[PLAIN] = max(game.at, kinds.get(PLAIN, game.at))
    return dict(sorted(kinds.items()))


def _of_records(games: GameQuerySet) -> Iterator[Played]:
    for game in games.only("cells", "score", "moves", "played_at", "status", "key", "link"):
        can_go_on = not game.link and game.status != Game.Status.BLOCKED
        yield Played(
            *(game.played_at, game.score, game.largest_tile, game.moves),
            replay_url=game.get_absolute_url(),
            is_imported=bool(game.link),
            has_ended=game.is_over,
            play_url=f"/solo?game={game.key}" if can_go_on else "",
        )


def _of_seats(seats: QuerySet[Any]) -> Iterator[Played]:
    ends = seats.values_list("duel", "duel__ended_at", "score", "top_tile", "moves")
    for duel, at, score, top_tile, moves in ends:
        yield Played(at, score, top_tile, moves, reverse("replay", args=[duel]), is_counted=True)


def _counted_on(player: Player) -> Iterator[Played]:
    for on in Duel.objects.unfinished_of(player).filter(rules=ENDLESS):
        if (board := on.match.seats[0].board).round:
            yield Played(
                *(on.played_at, board.score, max(board.cells), board.round),
                replay_url=reverse("replay", args=[on.pk]),
                is_counted=True,
                has_ended=False,
                play_url=on.get_absolute_url(),
            )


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
    counted = _counted(player).order_by("-score").values_list("score", flat=True).first() or 0
    return bests | {PLAIN.name: max(counted, bests.get(PLAIN.name, 0))}


def best_tile_of(player: Player) -> int:
    """On the usual board. Score follows the tile so closely that the best few games hold it."""
    usual = Game.objects.casual_of(player).of_kind(USUAL, False, True)
    tiles = map(max, usual.order_by("-score").values_list("cells", flat=True)[:5])
    return max(
        [0, *tiles, *_counted(player).order_by("-score").values_list("top_tile", flat=True)[:5]]
    )


def _counted(player: Player) -> QuerySet[Any]:
    """A seat has no moves until its game has ended."""
    return player.seats.filter(in_counted_game=True, moves__gt=0)
