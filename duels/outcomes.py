"""Who won an ended duel, and by which rule, as a sentence. Its reader has sentences of their own,
since "you" changes the verb in most languages."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Status


class End(NamedTuple):
    name: str  # As in the middle of a sentence: "the engine", "Ada".
    ending: str  # A board's status, or how its player left.
    moves: int
    score: int
    is_reader: bool = False
    is_phrase: bool = False  # And no player's own name, which is left as they spell it.

    @property
    def is_summit(self) -> bool:
        return self.ending == BoardStatus.SUMMIT


def say(sentence: str, **values: object) -> str:
    """Fills it in. An `End` stands for its name, wherever a translation puts that."""
    for key, value in values.items():
        if isinstance(value, End):
            opens = value.is_phrase and sentence.startswith(f"%({key})s")
            values[key] = capfirst(value.name) if opens else value.name
            if regex.fullmatch(r"\p{Han}+", value.name):  # Only a Latin name is set off by spaces.
                sentence = regex.sub(rf" ?(%\({key}\)s) ?", r"\1", sentence)
    return sentence % values


def feat(ending: str, moves: int, score: int, goal: int | None) -> str:
    """What one board did."""
    # Translators: %(what)s is a tile, as "2048", or a score, as "1,200 points".
    sentence = ngettext("%(what)s in %(count)s move", "%(what)s in %(count)s moves", moves)
    what = goal if ending == BoardStatus.SUMMIT else in_points(score)
    return sentence % {"what": what, "count": intcomma(moves)}


def feat_of(end: End, goal: int | None) -> str:
    return feat(end.ending, end.moves, end.score, goal)


def in_points(points: int) -> str:
    return ngettext("%(count)s point", "%(count)s points", points) % {"count": intcomma(points)}


def sentence(
    ends: Sequence[End], goal: int | None, winner: int | None, *, is_forfeit: bool = False
) -> str:
    """With `is_forfeit`, somebody's leaving settled it, and not the boards."""
    if len(ends) == 1:
        # Translators: %(feat)s is such as "2048 in 57 moves", or "1,200 points in 57 moves".
        made = _("You made %(feat)s.") if ends[0].is_reader else _("%(player)s made %(feat)s.")
        return say(made, player=ends[0], feat=feat_of(ends[0], goal))
    if winner is None:
        return _("No result.") if is_forfeit else _draw(ends[0], goal)
    won, lost = ends[winner], ends[1 - winner]
    rule = _forfeit if is_forfeit else _at_the_summit if won.is_summit else _on_points
    return say(
        rule(won, lost, goal),
        winner=won,
        loser=lost,
        high=intcomma(won.score),
        low=intcomma(lost.score),
        goal=goal,
        feat=feat_of(won, goal),
        count=lost.moves - won.moves,
        moves=lost.moves,
    )


def _forfeit(won: End, lost: End, goal: int | None) -> str:
    has_resigned = lost.ending == Status.RESIGNED
    if won.is_reader and has_resigned:
        return _("You won: %(loser)s resigned.")
    if won.is_reader:
        return _("You won: %(loser)s did not move in time.")
    if lost.is_reader and has_resigned:
        return _("%(winner)s won: you resigned.")
    if lost.is_reader:
        return _("%(winner)s won: you did not move in time.")
    if has_resigned:
        return _("%(winner)s won: %(loser)s resigned.")
    return _("%(winner)s won: %(loser)s did not move in time.")


def _on_points(won: End, lost: End, goal: int | None) -> str:
    if won.is_reader and goal:
        return _("You won on points, %(high)s to %(low)s: nobody made %(goal)s.")
    if won.is_reader:
        return _("You won on points, %(high)s to %(low)s.")
    if goal:
        return _("%(winner)s won on points, %(high)s to %(low)s: nobody made %(goal)s.")
    return _("%(winner)s won on points, %(high)s to %(low)s.")


def _at_the_summit(won: End, lost: End, goal: int | None) -> str:
    if not lost.is_summit:
        if won.is_reader:
            return _("You won with %(feat)s: %(loser)s did not get there.")
        if lost.is_reader:
            return _("%(winner)s won with %(feat)s: you did not get there.")
        return _("%(winner)s won with %(feat)s: %(loser)s did not get there.")
    if not (margin := lost.moves - won.moves):
        if won.is_reader:
            return _("You won on points, %(high)s to %(low)s: both made %(feat)s.")
        return _("%(winner)s won on points, %(high)s to %(low)s: both made %(feat)s.")
    if won.is_reader:
        return ngettext(
            "You won by %(count)s move: %(feat)s, against %(moves)s.",
            "You won by %(count)s moves: %(feat)s, against %(moves)s.",
            margin,
        )
    return ngettext(
        "%(winner)s won by %(count)s move: %(feat)s, against %(moves)s.",
        "%(winner)s won by %(count)s moves: %(feat)s, against %(moves)s.",
        margin,
    )


def _draw(either: End, goal: int | None) -> str:
    if either.is_summit:
        both = _("A draw: both made %(feat)s, with the same score.")
        return say(both, feat=feat_of(either, goal))
    each = ngettext(
        "A draw, at %(count)s point each.", "A draw, at %(count)s points each.", either.score
    )
    return say(each, count=intcomma(either.score))
