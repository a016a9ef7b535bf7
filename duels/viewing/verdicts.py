"""What a duel means to one viewer now. Every page, picture and reply shows this, and works out
nothing for itself. It goes by the match as that viewer may see it, so it gives nothing away."""

from dataclasses import dataclass, replace
from enum import StrEnum

from django.contrib.humanize.templatetags.humanize import ordinal

from duels.game.rules import decision
from duels.game.rules.decision import End
from duels.game.rules.match import Match, Source, Status
from duels.models import Duel, Ladder
from duels.viewing.field import place_of
from duels.viewing.secrecy import Sight


class Kind(StrEnum):
    """A spectator's `won` and `lost` are the first seat's."""

    YOUR_MOVE = "your_move"
    WAITING = "waiting"
    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"
    PLACED = "placed"
    UNPLACED = "unplaced"
    WITHDRAWN = "withdrawn"
    DECLINED = "declined"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    text: str
    winner: int | None = None

    @property
    def is_settled(self) -> bool:
        return self.kind not in (Kind.YOUR_MOVE, Kind.WAITING)


def verdict_of(sight: Sight, seen: Match | None = None) -> Verdict:
    """Pass `seen`, which is `sight.match()`, if it is at hand. A move's reply takes no query."""
    duel, seen = sight.duel, seen or sight.match()
    ends = [_end(sight, seen, number) for number in seen.numbers]
    if duel.is_heat:
        verdict = _in_a_heat(sight, seen, ends[0])
    elif seen.has_free_seat:
        verdict = _of_a_challenge(duel, *ends)
    elif duel.is_over or seen.first_to_leave is not None:
        verdict = _result(sight, ends)
    else:
        verdict = _under_way(sight, seen, ends)
    proviso = _proviso(sight)
    return replace(verdict, text=f"{verdict.text} {proviso}") if proviso else verdict


def why_unrated(duel: Duel, seat: int) -> str | None:
    """Of a paired duel. None if it moves that seat's rating, or will."""
    player = duel.player_in(seat)
    if duel.match.seats[seat].source == Source.RECORDING:
        return "Only whoever races a recording is rated."
    if player and player.kind != duel.pool:
        return "Not rated for this account: it was begun as a guest."
    if duel.is_over and not duel.is_rated:
        return "Not rated: the site was down while a clock ran."
    return None


def _proviso(sight: Sight) -> str | None:
    if sight.duel.verified is False:
        return "Its journal failed its check, so it does not count."
    is_rateable = sight.duel.is_paired and sight.seat is not None
    return why_unrated(sight.duel, sight.seat or 0) if is_rateable else None


def _end(sight: Sight, seen: Match, number: int) -> End:
    seat = seen.seats[number]
    name = sight.duel.name_of(number)
    if not name.isascii():  # Or a right-to-left name would reorder the sentence round it.
        name = f"\u2068{name}\u2069"
    if seat.source == Source.RECORDING:
        name = "your recording" if number == sight.seat else f"{name}'s recording"
    elif number == sight.seat:
        name = "you"
    elif seat.source == Source.ENGINE:
        name = "the engine"
    elif seat.source is None and not sight.duel.invited:
        name = "a friend"
    return End(name, seat.left or seen.status_of(number), seat.board.round, seat.board.score)


def _of_a_challenge(duel: Duel, maker: End, invited: End) -> Verdict:
    if not duel.is_over:
        return Verdict(Kind.WAITING, f"Waiting for {invited.name} to accept.")
    if duel.declined:
        return Verdict(Kind.DECLINED, f"{invited.opening} declined the challenge.")
    if duel.status == Status.RESIGNED:
        return Verdict(Kind.WITHDRAWN, f"{maker.opening} withdrew the challenge.")
    late = f"{invited.name} did not accept" if duel.invited else "nobody accepted"
    return Verdict(Kind.EXPIRED, f"The challenge expired: {late} in time.")


def _result(sight: Sight, ends: list[End]) -> Verdict:
    match = sight.duel.match
    winner, is_forfeit = match.winner, match.first_to_leave is not None
    if winner is None and is_forfeit:
        return Verdict(Kind.EXPIRED, "No result: Jev's pause was never mended.")
    text = decision.sentence(ends, match.format.goal, winner, is_forfeit=is_forfeit)
    if winner is None:
        return Verdict(Kind.DRAWN, text)
    return Verdict(Kind.WON if winner == (sight.seat or 0) else Kind.LOST, text, winner)


def _under_way(sight: Sight, seen: Match, ends: list[End]) -> Verdict:
    if sight.seat is None:
        return Verdict(Kind.WAITING, f"{ends[0].opening} and {ends[1].name} are still playing.")
    own, rival = ends[sight.seat], ends[1 - sight.seat]
    lead = {
        sight.seat: f" {rival.opening} cannot catch you.",
        1 - sight.seat: f" {rival.opening} has passed you.",
        None: "",
    }[seen.decided_for]
    if not seen.is_playing(sight.seat):
        return Verdict(Kind.WAITING, f"Waiting for {rival.name} to finish.{lead}")
    if rival.is_summit:
        lead = f" {rival.opening} made {decision.feat(*rival[1:], seen.format.goal)}, and wins."
    elif not lead and not seen.is_playing(1 - sight.seat):
        lead = f" {rival.opening} is done: score {rival.score - own.score + 1:,} more to win."
    return Verdict(Kind.YOUR_MOVE, f"Your move.{lead}")


def _in_a_heat(sight: Sight, seen: Match, own: End) -> Verdict:
    duel = sight.duel
    if seen.is_playing(0):
        if sight.seat is None:
            return Verdict(Kind.WAITING, f"{own.opening} is still playing.")
        return Verdict(Kind.YOUR_MOVE, "Your move.")
    made = decision.sentence([own], seen.format.goal, None)
    if not duel.ladder:
        return Verdict(Kind.UNPLACED, f"{made} It was for fun, and takes no place.")
    if not own.moves:
        return Verdict(Kind.UNPLACED, f"{own.opening} made no move, and took no place.")
    if duel.verified is None:
        return Verdict(Kind.WAITING, f"{made} Its place is on the way.")
    if not (place := place_of(duel)):
        finish = getattr(duel, "finish", None) if sight.seat is not None else None
        why = finish and finish.why_unplaced
        return Verdict(Kind.UNPLACED, f"{made} {why or 'It has no place on the board.'}")
    standing = f"{ordinal(place.rank)} of {place.players:,}"
    if duel.is_embargoed:
        return Verdict(Kind.PLACED, f"{made} That is {standing} so far.")
    where = "that day" if duel.ladder == Ladder.DAILY else "in the heat"
    return Verdict(Kind.PLACED, f"{made} That came {standing} {where}.")
