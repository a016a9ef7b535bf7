"""What a duel means to one viewer now. Every page, picture and reply shows this, and works out
nothing for itself. It goes by the match as that viewer may see it, so it gives nothing away."""

from dataclasses import dataclass, replace
from enum import StrEnum

from django.contrib.humanize.templatetags.humanize import intcomma, ordinal
from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from arcade.base.text import joined
from duels import outcomes
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Match, Source, Status
from duels.models import Duel, DuelKind, Pause
from duels.outcomes import End, say
from duels.viewing.field import is_standing, place_of
from duels.viewing.secrecy import Sight

END_BY_THEMSELVES = (Pause.BUSY, Pause.SITE_CAP, Pause.PLAYER_CAP)  # As their own words say.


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
    if duel.kind.seats == 1:
        verdict = _alone(sight, seen, ends[0])
    elif seen.has_free_seat:
        verdict = _of_a_challenge(duel, *ends)
    elif duel.is_over or seen.first_to_leave is not None:
        verdict = _result(sight, ends)
    else:
        verdict = _under_way(sight, seen, ends)
    return replace(verdict, text=joined(verdict.text, _proviso(sight)))


def headline_of(sight: Sight, seen: Match, verdict: Verdict) -> str | None:
    """The verdict in a few words, for a result's title. None while there is no result to show."""
    duel, near = sight.duel, sight.seat or 0
    if not verdict.is_settled and seen.is_playing(near):
        return None
    own, goal = _end(sight, seen, near), seen.format.goal
    if duel.kind.seats == 1 and own.is_summit:
        return _("%(feat)s!") % {"feat": outcomes.feat_of(own, goal)}
    if duel.kind.seats == 1:
        return outcomes.in_points(own.score)
    if duel.is_on_the_path and sight.seat is not None:
        made = _("You made %(goal)s!") if own.is_summit else _("No %(goal)s this time")
        return made % {"goal": goal}
    if verdict.winner is not None:
        winner = _end(sight, seen, verdict.winner)
        return _("You win!") if winner.is_reader else say(_("%(winner)s wins"), winner=winner)
    lapsed = _("Challenge expired") if seen.has_free_seat else _("This duel expired")
    return {
        Kind.DRAWN: _("A draw"),
        Kind.WITHDRAWN: _("Challenge cancelled"),
        Kind.DECLINED: _("Challenge declined"),
        Kind.EXPIRED: _("Challenge cancelled") if _was_called_off(duel) else lapsed,
    }.get(verdict.kind, _("Your board is done") if sight.seat is not None else None)


def why_unrated(duel: Duel, seat: int) -> str | None:
    """Of a paired duel. None if it moves that seat's rating, or will."""
    player = duel.player_in(seat)
    if duel.match.seats[seat].source == Source.RECORDING:
        return _("Only whoever races a recording is rated.")
    if player and player.kind != duel.pool:
        return _("Not rated for this account: it was begun as a guest.")
    if duel.is_over and not duel.is_rated:
        return _("Not rated: the site was down while a clock ran.")
    return None


def _proviso(sight: Sight) -> str | None:
    if (duel := sight.duel).verified is False:
        return _("Its moves failed the site's check, so it does not count.")
    if sight.seat is None:
        return None
    if duel.seating[sight.seat].frozen_by:
        return duel.seating[sight.seat].get_frozen_by_display()
    return why_unrated(duel, sight.seat) if duel.kind.counts_on == "ratings" else None


def _end(sight: Sight, seen: Match, number: int) -> End:
    seat, is_own = seen.seats[number], number == sight.seat
    name, is_phrase = sight.name_of(number), False
    if not name.isascii():  # Or a right-to-left name would reorder the sentence round it.
        name = f"\u2068{name}\u2069"
    if seat.source == Source.ENGINE:
        # Translators: This and the next few are a sentence's subject, in place of a name.
        name, is_phrase = _("the engine"), True
    elif sight.duel.is_erased(number):
        name, is_phrase = _("a deleted player"), True
    elif seat.source is None and not sight.duel.invited:
        name, is_phrase = _("a friend"), True
    if sight.duel.is_unnamed(number, sight.viewer):
        name, is_phrase = _("the recording"), True
    elif seat.source == Source.RECORDING:
        recording = _("your recording") if is_own else _("%(name)s's recording")
        is_phrase = is_phrase or not recording.startswith("%(name)s")
        name, is_own = recording % {"name": name}, False
    board, ending = seat.board, seat.left or seen.status_of(number)
    return End(name, ending, board.round, board.score, is_own, is_phrase)


def _of_a_challenge(duel: Duel, maker: End, invited: End) -> Verdict:
    if not duel.is_over:
        kind, text = Kind.WAITING, _("Waiting for %(invited)s to accept.")
        if maker.is_reader and maker.moves and maker.ending == BoardStatus.PLAYING:
            return Verdict(Kind.YOUR_MOVE, joined(_("Your move."), say(text, invited=invited)))
    elif duel.declined:
        kind, text = Kind.DECLINED, _("%(invited)s declined the challenge.")
    elif duel.status == Status.RESIGNED:
        kind, text = Kind.WITHDRAWN, _("%(maker)s withdrew the challenge.")
        if maker.is_reader:
            text = _("You withdrew the challenge.")
    elif _was_called_off(duel):
        kind, text = Kind.EXPIRED, _("The player who was challenged has deleted their account.")
    elif duel.invited:
        kind, text = Kind.EXPIRED, _("The challenge expired: %(invited)s did not accept in time.")
    else:
        kind, text = Kind.EXPIRED, _("The challenge expired: nobody accepted in time.")
    return Verdict(kind, say(text, maker=maker, invited=invited))


def _was_called_off(duel: Duel) -> bool:
    return duel.is_over and duel.match.has_free_seat and duel.is_erased(1)


def _result(sight: Sight, ends: list[End]) -> Verdict:
    match = sight.duel.match
    winner, is_forfeit = match.winner, match.first_to_leave is not None
    if match.is_void:
        return Verdict(Kind.EXPIRED, _("No result: it was left for 30 days."))
    if winner is None and is_forfeit:
        return Verdict(Kind.EXPIRED, _("No result: Jev's pause was never mended."))
    text = outcomes.sentence(ends, match.format.goal, winner, is_forfeit=is_forfeit)
    if is_forfeit and sight.duel.guided and sight.seat is not None and match.seats[0].left:
        text = _("You stopped before the end. Nothing is lost, and you can try again.")
    if winner is None:
        return Verdict(Kind.DRAWN, text)
    return Verdict(Kind.WON if winner == (sight.seat or 0) else Kind.LOST, text, winner)


def _under_way(sight: Sight, seen: Match, ends: list[End]) -> Verdict:
    pause = sight.duel.pause and _("Jev is paused.")
    if sight.seat is None:
        playing = _("%(one)s and %(other)s are still playing.")
        return Verdict(Kind.WAITING, pause or say(playing, one=ends[0], other=ends[1]))
    if pause:
        kind = Kind.YOUR_MOVE if seen.is_playing(sight.seat) else Kind.WAITING
        is_retried = sight.duel.resumes_at and sight.duel.pause not in END_BY_THEMSELVES
        retry = _("The site will try again by itself.") if is_retried else None
        return Verdict(kind, joined(pause, str(Pause(sight.duel.pause).label), retry))
    own, rival, lead = ends[sight.seat], ends[1 - sight.seat], None
    if seen.decided_for == sight.seat:
        lead = say(_("%(rival)s cannot catch you."), rival=rival)
    elif seen.decided_for is not None:
        lead = say(_("%(rival)s has passed you."), rival=rival)
    if not seen.is_playing(sight.seat):
        waiting = say(_("Waiting for %(rival)s to finish."), rival=rival)
        return Verdict(Kind.WAITING, joined(waiting, lead))
    if rival.is_summit:
        feat = outcomes.feat_of(rival, seen.format.goal)
        lead = say(_("%(rival)s made %(feat)s, and wins."), rival=rival, feat=feat)
    elif not lead and not seen.is_playing(1 - sight.seat):
        done = _("%(rival)s is done: score %(points)s more to win.")
        lead = say(done, rival=rival, points=intcomma(rival.score - own.score + 1))
    return Verdict(Kind.YOUR_MOVE, joined(_("Your move."), lead))


def _alone(sight: Sight, seen: Match, own: End) -> Verdict:
    duel = sight.duel
    if seen.is_playing(0):
        if sight.seat is None:
            return Verdict(Kind.WAITING, say(_("%(player)s is still playing."), player=own))
        return Verdict(Kind.YOUR_MOVE, _("Your move."))
    made = outcomes.sentence([own], seen.format.goal, None)
    if (seen.format.goal or duel.is_endless) and own.ending == BoardStatus.MOVE_CAP:
        made = joined(made, _("The board ran out of moves."))
    if duel.is_endless and not (duel.ladder and own.moves):
        return Verdict(Kind.UNPLACED, made)
    if not duel.ladder:
        return Verdict(Kind.UNPLACED, joined(made, _("It was for fun, and is not ranked.")))
    if not own.moves and own.is_reader:
        return Verdict(Kind.UNPLACED, _("You made no move, and took no place."))
    if not own.moves:
        idle = _("%(player)s made no move, and took no place.")
        return Verdict(Kind.UNPLACED, say(idle, player=own))
    if duel.verified is None:
        return Verdict(Kind.WAITING, joined(made, _("Its place is on the way.")))
    if duel.is_endless and is_standing(duel):
        return Verdict(Kind.PLACED, joined(made, _("It counts on the high scores.")))
    if not (place := place_of(duel)):
        finish = getattr(duel, "finish", None) if sight.seat is not None else None
        why = finish and finish.why_unplaced
        return Verdict(Kind.UNPLACED, joined(made, why or _("It has no place on the leaderboard.")))
    if duel.is_embargoed:
        # Translators: %(place)s is an ordinal, as "3rd".
        came = _("That is %(place)s of %(players)s so far.")
    elif duel.kind == DuelKind.DAILY:
        came = _("That came %(place)s of %(players)s that day.")
    else:
        came = _("That came %(place)s of %(players)s in the race.")
    rank = strip_tags(f"{ordinal(place.rank)}")  # French has a <sup>.
    return Verdict(
        Kind.PLACED, joined(made, say(came, place=rank, players=intcomma(place.players)))
    )
