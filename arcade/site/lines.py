from dataclasses import dataclass
from datetime import datetime

from arcade.accounts.models import Player
from duels.game.rules.match import Source
from duels.models import Duel
from duels.viewing.secrecy import sight_of
from duels.viewing.verdicts import Kind, Verdict, verdict_of
from leaderboards.models import RatedDuel


@dataclass(frozen=True)
class Line:
    """A duel in a list of one player's, with its verdict for whoever is looking."""

    duel: Duel
    seat: int
    viewer: Player | None
    verdict: Verdict
    rated: RatedDuel | None = None

    @classmethod
    def of(
        cls, duel: Duel, player: Player, viewer: Player | None, rated: RatedDuel | None = None
    ) -> "Line":
        return cls(duel, duel.own_seat(player), viewer, verdict_of(sight_of(duel, viewer)), rated)

    @property
    def is_own(self) -> bool:
        return self.duel.seat_of(self.viewer) == self.seat

    @property
    def is_against_viewer(self) -> bool:
        return self.duel.seat_of(self.viewer) == 1 - self.seat

    @property
    def is_recording(self) -> bool:
        return self.duel.seating[self.seat].source == Source.RECORDING

    @property
    def name(self) -> str:
        return self.duel.name_of(self.seat, self.duel.player_in(self.seat))

    @property
    def rival_profile(self) -> str | None:
        return self.duel.profile_of(1 - self.seat, self.viewer)

    @property
    def rival_name(self) -> str:
        return self.duel.name_of(1 - self.seat, self.viewer)

    @property
    def outcome(self) -> str | None:
        if (winner := self.verdict.winner) is not None:
            return "win" if winner == self.seat else "loss"
        return "draw" if self.verdict.kind == Kind.DRAWN else None

    @property
    def is_on_the_clock(self) -> bool:
        flag_at = self.duel.match.seats[self.seat].flag_at
        return self.verdict.kind == Kind.YOUR_MOVE and flag_at is not None

    @property
    def cannot_be_caught(self) -> bool:
        return self.duel.may_stop(self.seat)

    @property
    def deadline(self) -> datetime | None:
        """When it ends by itself, unless this player, a friend or Jev does something."""
        if self.duel.pause:
            return self.duel.deadlines[1]
        return (
            None if self.verdict.is_settled or self.duel.guided else self.duel.deadlines[self.seat]
        )
