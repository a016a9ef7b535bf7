"""Who may see how much of a duel. Pages, sockets, the API, exports and the admin all ask here.

Both boards get the same spawns, so a board that is ahead of yours shows your future.
"""

from dataclasses import dataclass

from django.db.models import Min, QuerySet

from arcade.accounts.models import Player
from arcade.errors import NotFound
from duels import journal
from duels.errors import DayNotOver
from duels.game import spawns
from duels.game.board import Board, Direction
from duels.game.chain import Json
from duels.game.match import BoardStatus, board_status
from duels.journal import Trail
from duels.models import Duel, Event


@dataclass(frozen=True)
class Sight:
    """A duel as one viewer may see it: each board for its first `horizon` moves."""

    duel: Duel
    seat: int | None  # None for a spectator.
    horizon: int

    def board(self, seat: int, trail: Trail | None = None) -> tuple[Board, Direction | None]:
        """A seat's board at the horizon, and the move that led there."""
        latest = self.duel.match.seats[seat]
        if latest.board.round <= self.horizon:
            return latest.board, latest.last_direction
        if self.horizon == 0:
            return spawns.starting_board(self.duel.seed), None
        lagged = (trail or Trail()).position(self.duel, seat, self.horizon - 1)
        board = Board(tuple(lagged["cells"]), lagged["score"], self.horizon)
        return board, Direction(lagged["direction"])

    def positions(self, seat: int, after: int = 0) -> list[Json]:
        return journal.positions(self.duel, seat, after, self.horizon - 1)

    def events(self) -> QuerySet[Event]:
        """The longest prefix of the journal that leaks nothing."""
        if self.duel.is_embargoed:
            raise DayNotOver
        # Bounded by `seq`, because the duel may have moved on since its row was read.
        events = self.duel.events.filter(seq__lte=self.duel.seq).order_by("seq")
        if self.duel.is_over:
            return events
        cut = events.filter(round__gte=self.horizon).aggregate(seq=Min("seq"))["seq"]
        return events.filter(seq__lt=cut) if cut else events

    @property
    def seed(self) -> bytes | None:
        return self.duel.seed if self.duel.is_over and not self.duel.is_embargoed else None


def sight_of(duel: Duel, viewer: Player | None) -> Sight:
    seat = duel.seat_of(viewer)
    if seat is None and not duel.is_public:
        raise NotFound
    return Sight(duel, seat, horizon(duel, seat))


def horizon(duel: Duel, seat: int | None) -> int:
    """A player who is still playing sees as far as they have played. A spectator could be any
    of the players in another tab, and so sees as far as the slowest of those still playing."""
    match = duel.match
    first, second = match.seats
    if second.is_machine and board_status(first.board, duel.move_cap) == BoardStatus.PLAYING:
        return first.board.round  # After a resignation too: a machine's lead is only a buffer.
    watched = (0, 1) if seat is None else (seat,)
    rounds = [
        match.seats[number].board.round
        for number in watched
        if not duel.is_over and not match.seats[number].is_machine and match.is_playing(number)
    ]
    return min(rounds, default=duel.move_cap)
