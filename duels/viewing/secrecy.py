"""Who may see how much of a duel. Pages, sockets, the API, exports and the admin all ask here.

Both boards get the same spawns, so a board that is ahead of yours shows your future.
"""

from dataclasses import dataclass, replace

from django.db.models import Min

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from arcade.base.types import Json
from duels.errors import HeatNotOver
from duels.game.rules.board import Board, Direction
from duels.game.rules.formats import FULL_LENGTH, BoardStatus
from duels.game.rules.match import Match, SeatState
from duels.models import Duel
from duels.storage import journal
from duels.storage.journal import Trail


@dataclass(frozen=True)
class Sight:
    """A duel as one viewer may see it: each board for its first `horizon` moves."""

    duel: Duel
    seat: int | None  # None for a spectator.
    horizon: int
    viewer: Player | None = None

    def name_of(self, seat: int) -> str:
        return self.duel.name_of(seat, self.viewer)

    def match(self, trail: Trail | None = None) -> Match:
        """The match with each board at the horizon."""
        seats = tuple(self.seen(number, trail or Trail()) for number in range(self.duel.kind.seats))
        return replace(self.duel.match, seats=seats)

    def seen(self, number: int, trail: Trail) -> SeatState:
        latest = self.duel.match.seats[number]
        if latest.board.round <= self.horizon:
            return latest
        # How it ends lies beyond the horizon too. Only a forfeit, which settles the duel, is told.
        latest = replace(latest, frozen=None, left=None if self.duel.match.paired else latest.left)
        if self.horizon == 0:
            start = self.duel.format.starting_board(self.duel.seed)
            return replace(latest, board=start, last_direction=None)
        lagged = trail.position(self.duel, number, self.horizon - 1)
        board = Board(tuple(lagged["cells"]), lagged["score"], self.horizon)
        return replace(latest, board=board, last_direction=Direction(lagged["direction"]))

    def sees_all_of(self, number: int) -> bool:
        """Whatever that seat goes on to do."""
        return number == self.seat or self.horizon == self.duel.move_cap

    def boards(self) -> list[Board]:
        return [seat.board for seat in self.match().seats]

    def positions(self, seat: int, after: int = 0) -> list[Json]:
        """No more at once than a duel has, so a long game takes several askings."""
        return journal.positions(self.duel, seat, after, min(self.horizon, after + FULL_LENGTH) - 1)

    def last_seq(self) -> int:
        """Where the longest prefix of the journal that leaks nothing ends."""
        if self.duel.is_embargoed:
            raise HeatNotOver
        if self.duel.is_over:
            return self.duel.seq
        # Bounded by `seq`, because the duel may have moved on since its row was read. If it has
        # even been packed, there is no cut, and no secret either.
        hidden = self.duel.events.filter(seq__lte=self.duel.seq, round__gte=self.horizon)
        cut = hidden.aggregate(seq=Min("seq"))["seq"]
        return cut - 1 if cut else self.duel.seq

    @property
    def seed(self) -> bytes | None:
        return self.duel.seed if self.duel.is_over and not self.duel.is_embargoed else None


def sight_of(duel: Duel, viewer: Player | None) -> Sight:
    seat = duel.seat_of(viewer)
    if seat is None and not duel.is_public:
        raise NotFound
    return Sight(duel, seat, horizon(duel, seat), viewer)


def horizon(duel: Duel, seat: int | None) -> int:
    """A player who is still playing sees as far as they have played. A spectator could be any
    of the players in another tab, and so sees as far as the slowest of those still playing."""
    match = duel.match
    first, second = match.seats[0], match.seats[-1]
    if second.is_machine and not match.paired and match.status_of(0) == BoardStatus.PLAYING:
        return first.board.round  # After a resignation too: a machine's lead is only a buffer.
    watched = match.numbers if seat is None else (seat,)
    rounds = [
        match.seats[number].board.round
        for number in watched
        if not duel.is_over and not match.seats[number].is_machine and match.is_playing(number)
    ]
    return min(rounds, default=duel.move_cap)
