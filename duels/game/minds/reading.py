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
    r"```[a-z]{1,10}\n|\\(?:text|textbf|texttt|mathrm|mathbf)\b|[*`\"“”‘#$\\{}()\[\]<>\ufe0f]|\B'|'\B"
)
_ARROWS = dict(zip("↑→↓←⬆➡⬇⬅", [*Direction] * 2, strict=True))
# Elsewhere in a line, an arrow more often means "leads to".
_LONE_ARROW = re.compile(rf"(?:^|(?<=:)|(?<=: ))[{''.join(_ARROWS)}]$")

_WAY = r"\b(up|right|down|left)(?:wards?)?\b"
_VERB = r"(?:move|slide|swipe|shift|push|go|play|press)"
_SLIDE = rf"{_VERB}(?: (?:all|the|all the) tiles| everything| it)?(?: to the| towards? the| to)?"
_PLACE = r"[ -](?:corner|column|row|side|edge|wall|most|hand|tile|cell)s?\b"
_MORE_WAYS = r" ?(?:[,/|-] ?)?(?:or |and |then )?(?:up|right|down|left)\b"
_CHOICE = (
    rf"(?:{_SLIDE} |moving |to the )?{_WAY}(?!{_MORE_WAYS}|{_PLACE}|\?|(?<=right) now| to you)"
)

_LABEL = r"(?:move|answer|action|direction)"
_KEYED = re.compile(rf"""["'](?:best_|final_|next_)?{_LABEL}["']\s?:\s?["']{_WAY}["']""")
_MARK = rf"{_LABEL} ?[:=]\s?(?:[-↑→↓←] ?)?{_CHOICE}"
_MARKED = re.compile(
    r"(?:^|[.!,:] |\bso )(?:- )?(?:(?:my|the|your|make|final|best|next|chosen|recommended) ){0,3}"
    + _MARK,
    re.MULTILINE,
)
_AS_ASKED = re.compile(rf"(?:my )?(?:final )?{_MARK}")
_SECOND_THOUGHTS = re.compile(
    r"(?:^|(?<=[.!?] ))(?:but |oh,? |hm{1,3},? )?(?:wait|actually|oops|no,|on second thought)",
    re.MULTILINE,
)
_ALONE = re.compile(rf"(?:- |\d\. )?(?:{_SLIDE} )?{_WAY}(?: move)?[.!]?")
_DECIDED = re.compile(
    r"(?:(?<!if )\b(?:i|we|you)(?: will| would| should|['’]ll|['’]d|(?: am|['’]m) going to)? "
    rf"(?:(?:choose|pick|select|recommend|go with|make the move)(?: to)? |(?={_VERB}))"
    r"|\b(?:(?:best|optimal|safest|correct|final|legal|next|my|your) (?:move|answer|choice|option)"
    rf"|the answer)(?: to make| here)? ?(?:is|would be|will be):?(?: to)?\s){_CHOICE}"
    rf"|{_WAY} (?:(?:is|seems) (?:the )?(?:best|safest)\b|it is[.!]?$)|\bso,? {_WAY}[.!]?$",
    re.MULTILINE,
)
_BUT = re.compile(r"\b(?:but|however)\b")
_OPENING = re.compile(rf"(?:1\. )?(?:{_SLIDE} )?{_WAY}(?:[.!]|$|,? (?:because|since|[-–—]) )")

_SENTENCE_END = re.compile(r"(?<=[.!?\n])")
_DOUBT = re.compile(
    r"\?|n['’]t\b|\b(?:no|not|cannot|never|avoid\w{0,3}|if|would|could|might|bad|worse|worst"
    r"|illegal|risk\w{0,3}|mistake|legal moves|tried|previous|last)\b"
)
_OTHER_SENSE = re.compile(
    r"\b(?:top|bottom|upper|lower|all|is|are|moves|cells?|spaces?|room|none|tiles? is|\d tiles?"
    r"|(?:one|no|\d) move)"
    r"(?<!move is)(?<!make is)"
    r"(?<!answer is)(?<!choice is)[ -](?:left|right)\b"
    rf"|{_WAY}{_PLACE}|\b(?:on|in|at|from) the (?:left|right)\b|\bright (?:now|move|answer)"
    r"|(?:^|[.!] |\n|['’](?:s|re) )right\b(?=[,.])"
    r"|\b(?:giv|free|set|open|lin|build|end|fill|mak|pick|add|clear|sum|c[oa]m)\w{0,4} up\b"
    r"|\b(?:break|slow|writ|narrow)\w{0,3}(?: it| this)? down\b|\bup to\b"
)


def move_in(text: str, is_cut_off: bool = False) -> Direction | Fault:
    """The move that an answer names, legal or not. A model's thoughts are never its answer."""
    said = _THOUGHTS_BEGIN.split(_THOUGHTS_END.split(text.lower())[-1])[0]
    if not (lines := _plain_lines(said)):
        return Fault.CUT_OFF if is_cut_off else Fault.EMPTY
    if is_cut_off:
        return _before_the_cut("\n".join(lines))
    if as_asked := _AS_ASKED.fullmatch(lines[-1].rstrip(".!")):
        return Direction(as_asked[1])
    if len(named := {*_KEYED.findall(said)}) != 1:
        *taken_back, rest = _SECOND_THOUGHTS.split("\n".join(lines))
        named = _chosen(rest.strip()) or (set() if taken_back else _mentioned(rest))
    return Direction(*named) if len(named) == 1 else Fault.UNREADABLE


def _before_the_cut(plain: str) -> Direction | Fault:
    """Only a move that came first counts. A later one may be a heading among several."""
    first = _AS_ASKED.match(plain)
    if first and {*re.findall(_WAY, plain)} == {first[1]} and not _DOUBT.search(plain):
        return Direction(first[1])
    return Fault.CUT_OFF


def _chosen(plain: str) -> set[str]:
    lines = plain.split("\n")
    if marks := list(_MARKED.finditer(plain)):
        marked, rest = {mark[1] for mark in marks}, plain[marks[-1].end() :]
        if len(marked) == 1:
            return marked | _decided(rest)
        # Several marks are headings, and the conclusion comes after them.
        return {marks[-1][1]} if "final" in marks[-1][0] else _decided(rest) or marked
    return _ending(lines) or _decided(lines[-1]) or _decided(plain) or _opening(lines)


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
    clauses = []
    for sentence in _SENTENCE_END.split(plain):
        last = _BUT.split(sentence)[-1]  # As in "I would go up, but that is not legal".
        clauses.append(last if re.search(f"{_WAY}|legal|can['’n]", last) else sentence)
    return {"".join(ways) for ways in _DECIDED.findall("".join(clauses))}


def _opening(lines: list[str]) -> set[str]:
    """A move and then its reasons, unless it is the first of several headings."""
    found = _OPENING.match(lines[0])
    return {found[1], *_alone(lines)} if found else set()


def _mentioned(plain: str) -> set[str]:
    """Every move that the answer speaks of, unless it has doubts about one."""
    sentences = _SENTENCE_END.split(_OTHER_SENSE.sub("", plain))
    about_moves = " ".join(sentence for sentence in sentences if re.search(_WAY, sentence))
    return set() if _DOUBT.search(about_moves) else {*re.findall(_WAY, about_moves)}
