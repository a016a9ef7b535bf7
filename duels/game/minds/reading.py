"""Finds the move in a language model's answer, and never guesses it.

`prompt.VERSION` covers these rules. No pattern repeats without a bound, so that an answer of any
length is read in one pass.
"""

import re

from duels.game.minds.prompt import Fault
from duels.game.rules.board import Direction

_THOUGHT = r"(?:seed:)?(?:think|thinking|thought|reasoning|scratchpad|analysis)"
# The opening mark may be missing, since some chat templates put it in the prompt.
_THOUGHTS_END = re.compile(
    rf"[<\[◁]/{_THOUGHT}[>\]▷]|<\|channel\|>final<\|message\|>|assistantfinal|<channel\|>"
)
_THOUGHTS_BEGIN = re.compile(rf"[<\[◁]{_THOUGHT}[>\]▷]|<\|channel\|?>")

_ANSWER_TAG = re.compile(r"<(?:move|answer|action|direction)>|\\boxed\b")
_OTHER_TAG = re.compile(r"</?[a-z|_]{1,30}[|/]>|</[a-z]{1,30}>|<(?:b|i|p|br|em|strong|code)>")
# Markdown, JSON and LaTeX, which only dress an answer up.
_DRESS = re.compile(
    r"\\(?:text|textbf|texttt|mathrm|mathbf)\b|[*`\"“”‘#$\\{}()\[\]<>\ufe0f]|\B'|'\B"
)
_ARROWS = dict(zip("↑→↓←⬆➡⬇⬅", [*Direction] * 2, strict=True))
# Elsewhere in a line, an arrow more often means "leads to".
_LONE_ARROW = re.compile(rf"(?:^|(?<=:)|(?<=: ))[{''.join(_ARROWS)}]$")

_WAY = r"\b(up|right|down|left)(?:wards?)?\b"
_VERB = r"(?:move|slide|swipe|shift|push|go|play|press)"
_SLIDE = rf"{_VERB}(?: (?:all|the|all the) tiles| everything| it)?(?: to the| towards? the| to)?"
_PLACE = r"[ -](?:corner|column|row|side|edge|wall|most|hand|tile|cell)s?\b"
_MORE_WAYS = r" ?(?:[,/|-] ?)?(?:or |and |then )?(?:up|right|down|left)\b"
_CHOICE = rf"(?:{_SLIDE} )?{_WAY}(?!{_MORE_WAYS}|{_PLACE}|\?)"

_MARKED = re.compile(
    r"(?:^|[.!,:] )(?:- )?(?:(?:my|the|your|make|final|best|next|chosen|recommended) ?){0,3}"
    rf"(?:move|answer|action|direction) ?[:=]\s?(?:[-↑→↓←] ?)?{_CHOICE}",
    re.MULTILINE,
)
_ALONE = re.compile(rf"(?:- |\d\. )?(?:{_SLIDE} )?{_WAY}(?: move)?[.!]?")
_DECIDED = re.compile(
    r"(?:(?<!if )\b(?:i|we|you)(?: will| would| should|['’]ll|['’]d|(?: am|['’]m) going to)? "
    rf"(?:(?:choose|pick|select|recommend|go with|make the move)(?: to)? |(?={_VERB}))"
    r"|\b(?:best|optimal|safest|correct|final|legal|next|my|your) "
    r"(?:move|answer|choice|option)(?: to make| here)?"
    rf" ?(?:is|would be|will be):?(?: to)?\s){_CHOICE}"
    rf"|{_WAY} is (?:the )?(?:best|safest)\b"
)
_OPENING = re.compile(rf"(?:1\. )?(?:{_SLIDE} )?{_WAY}(?:[.!]|$|,? (?:because|since|[-–—]) )")

_SENTENCE_END = re.compile(r"(?<=[.!?\n])")
_DOUBT = re.compile(
    r"\?|n['’]t\b|\b(?:no|not|cannot|never|avoid\w{0,3}|if|would|could|might|bad|worse|worst"
    r"|illegal|risk\w{0,3}|mistake|legal moves|tried|previous|last)\b"
)
_OTHER_SENSE = re.compile(
    r"\b(?:top|bottom|upper|lower|all|is|are|moves|cells?|spaces?|room|none|tiles? is|\d tiles?)"
    r"(?<!move is)(?<!make is)"
    r"(?<!answer is)(?<!choice is)[ -](?:left|right)\b"
    rf"|{_WAY}{_PLACE}|\b(?:on|in|at|from) the (?:left|right)\b|\bright (?:now|move|answer)"
    r"|(?:^|[.!] |\n|['’](?:s|re) )right\b(?=[,.])"
    r"|\b(?:giv|free|set|open|lin|build|end|fill|mak|pick|add|clear|sum|c[oa]m)\w{0,4} up\b"
    r"|\b(?:break|slow|writ|narrow)\w{0,3}(?: it| this)? down\b|\bup to\b"
)


def move_in(text: str, is_cut_off: bool = False) -> Direction | Fault:
    """The move that an answer names, legal or not. A model's thoughts are never its answer."""
    lines = _plain_lines(_THOUGHTS_BEGIN.split(_THOUGHTS_END.split(text.lower())[-1])[0])
    marked = _MARKED.findall(plain := "\n".join(lines))
    if is_cut_off:  # It may have been going through the moves, and have come to no conclusion.
        return Direction(marked[0]) if len({*marked}) == 1 else Fault.CUT_OFF
    if marked:
        return Direction(marked[-1])
    if not lines:
        return Fault.EMPTY
    named = _ending(lines) or _decided(lines[-1]) or _decided(plain) or _opening(lines)
    named = named or _mentioned(plain)
    return Direction(*named) if len(named) == 1 else Fault.UNREADABLE


def _plain_lines(said: str) -> list[str]:
    bare = _DRESS.sub("", _OTHER_TAG.sub(" ", _ANSWER_TAG.sub("\nmove: ", said)))
    lines = (" ".join(line.replace("_", " ").split()) for line in bare.splitlines())
    return [_LONE_ARROW.sub(lambda arrow: _ARROWS[arrow[0]], line) for line in lines if line]


def _alone(lines: list[str]) -> set[str]:
    return {found[1] for found in map(_ALONE.fullmatch, lines) if found}


def _ending(lines: list[str]) -> set[str]:
    """The line before counts too, so that the end of a list is not taken for a choice."""
    return _alone(lines[-2:]) if _alone(lines[-1:]) else set()


def _decided(plain: str) -> set[str]:
    return {way or other for way, other in _DECIDED.findall(plain)}


def _opening(lines: list[str]) -> set[str]:
    """A move and then its reasons, unless it is the first of several headings."""
    found = _OPENING.match(lines[0])
    return {found[1], *_alone(lines)} if found else set()


def _mentioned(plain: str) -> set[str]:
    """Every move that the answer speaks of, unless it has doubts about one."""
    sentences = _SENTENCE_END.split(_OTHER_SENSE.sub("", plain))
    about_moves = " ".join(sentence for sentence in sentences if re.search(_WAY, sentence))
    return set() if _DOUBT.search(about_moves) else {*re.findall(_WAY, about_moves)}
