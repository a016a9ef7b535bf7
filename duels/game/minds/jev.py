"""Jev's policy: what it is told, what it is asked, and how its answers become a move.

A duel's manifest holds its `rubrics` once, and its journal each `state` and response. All else
here is a function of those, whatever the order of their keys, so the verifier rebuilds each
request and repeats each choice with the very code that played.
"""

from dataclasses import dataclass
from typing import Any

from arcade.base.types import Json
from duels.game.minds import features
from duels.game.rules.board import Board, Cells, Direction, Slide, slide

VERSION = "jev-rubrics-v1"
TOP_SCORE = 4
BLOCK_PENALTY = 2
# Answers arrive rounded to two decimals. The last digit absorbs floating-point error.
SUM_TOLERANCE = 0.030001
MEAN_TOLERANCE = 0.060001
LONGEST_LEGEND = 300


@dataclass(frozen=True)
class Level:
    weights: dict[str, float]
    depth: int
    node_budget: int


LEVELS = {
    "easy": Level({"merge": 1.0}, depth=0, node_budget=0),
    "normal": Level({"merge": 0.6, "space": 0.4}, depth=1, node_budget=512),
    "hard": Level({"merge": 0.5, "space": 0.3, "anchor": 0.2}, depth=2, node_budget=4_096),
    "jev": Level({"merge": 0.5, "space": 0.3, "anchor": 0.2}, depth=3, node_budget=16_384),
}

_SUBJECT = "In 2048, judge candidates.{direction}.afterstate (4x4, row by row, 0 is empty). "
_RUBRICS = {
    "merge": (
        "How well do equal tiles line up in orderly chains?",
        "Tiles are scattered, and no merge is in prospect.",
        "A stray pair can merge, but leads nowhere.",
        "Some useful pairs, in chains that other tiles interrupt.",
        "Most tiles run in order, with merges ready.",
        "One unbroken chain, in which each merge sets up the next.",
    ),
    "space": (
        "How well can this board win room back?",
        "Full or nearly so, with no way to free a cell.",
        "Cramped: freeing a cell takes a lucky spawn.",
        "Tight, but a few moves will free some cells.",
        "Enough room, and more is easy to get.",
        "Wide open, whatever spawns next.",
    ),
    "anchor": (
        "How stably do the largest tiles sit?",
        "The largest tiles are adrift, and cut the board apart.",
        "The largest tile is out of the corners, and hard to bring back.",
        "The largest tile is by a wall, but may soon be forced away.",
        "The largest tile holds a corner, with some support.",
        "The largest tile is locked in a corner, with the next largest in order beside it.",
    ),
}
_GRADES = tuple(str(grade) for grade in range(TOP_SCORE + 1))


class InvalidAnswer(Exception):
    """The response breaks the contract. The message is ours, and quotes nothing from it."""


def rubrics(level: str) -> Json:
    return {
        dimension: {
            "weight": weight,
            "instructions": _SUBJECT + _RUBRICS[dimension][0],
            "criteria": list(_RUBRICS[dimension][1:]),
        }
        for dimension, weight in LEVELS[level].weights.items()
    }


def build_state(board: Board, level: str, move_cap: int) -> Json:
    """All that Jev is told: its own board, and what each legal move leads to."""
    slides = _legal_slides(board.cells)
    remaining = move_cap - board.round
    lookaheads = _look_ahead(slides, LEVELS[level], remaining)
    return {
        "board": list(board.cells),
        "remainingMoves": remaining,
        "candidates": {
            direction.value: {
                "afterstate": list(slid.cells),
                "gain": slid.gain,
                "features": features.describe(slid.cells),
                "lookahead": lookaheads.get(direction),
            }
            for direction, slid in slides.items()
        },
    }


def state_matches(state: Any, board: Board, move_cap: int) -> bool:
    """Whether a recorded state is true to the board in all that a choice depends on."""
    slides = _legal_slides(board.cells)
    try:
        candidates = state["candidates"]
        return (
            state["board"] == list(board.cells)
            and state["remainingMoves"] == move_cap - board.round
            and len(candidates) == len(slides)
            and all(
                candidates[direction]["afterstate"] == list(slid.cells)
                and candidates[direction]["gain"] == slid.gain
                and _block_probability(state, direction) == features.block_probability(slid.cells)
                for direction, slid in slides.items()
            )
        )
    except (KeyError, TypeError):
        return False


def question_id(direction: Direction, dimension: str) -> str:
    return f"{direction.upper()}_{dimension}"


def build_request(model: str, state: Json, rubrics: Json) -> Json:
    questions = {
        question_id(direction, dimension): {
            "type": "score",
            "instructions": rubric["instructions"].replace("{direction}", direction),
            "criteria": rubric["criteria"],
        }
        for direction in _candidates(state)
        for dimension, rubric in sorted(rubrics.items())
    }
    return {"model": model, "state": state, "questions": questions}


def read_response(payload: object, model: str, state: Json, rubrics: Json) -> Json:
    """Validate a response, and keep its documented fields. Reading the result changes nothing."""
    if not isinstance(payload, dict) or not isinstance(payload.get("answers"), dict):
        raise InvalidAnswer("The response holds no answers.")
    if payload.get("model") != model:
        raise InvalidAnswer("The response is not from the pinned model.")
    answers = {}
    for direction in _candidates(state):
        for dimension, rubric in rubrics.items():
            name = question_id(direction, dimension)
            answers[name] = _read_answer(name, payload["answers"].get(name), rubric["criteria"])
    return {"model": model, "answers": answers, "usage": read_usage(payload.get("usage"))}


def utilities(state: Json, response: Json, rubrics: Json) -> dict[Direction, float]:
    def utility(direction: Direction) -> float:
        merit = sum(
            rubric["weight"] * response["answers"][question_id(direction, dimension)]["score"]
            for dimension, rubric in sorted(rubrics.items())
        )
        # Rounded, so that a true tie is not broken by floating-point error.
        return round(merit / TOP_SCORE - BLOCK_PENALTY * _block_probability(state, direction), 9)

    return {direction: utility(direction) for direction in _candidates(state)}


def choose(state: Json, response: Json, rubrics: Json) -> Direction:
    worth = utilities(state, response, rubrics)
    return max(worth, key=worth.__getitem__)


def _legal_slides(cells: Cells) -> dict[Direction, Slide]:
    return {move: slid for move in Direction if (slid := slide(cells, move)).cells != cells}


def _candidates(state: Json) -> list[Direction]:
    return [direction for direction in Direction if direction in state["candidates"]]


def _block_probability(state: Json, direction: Direction) -> float:
    return state["candidates"][direction]["features"]["blockProbability"]


def _look_ahead(
    slides: dict[Direction, Slide], level: Level, remaining: int
) -> dict[Direction, Json]:
    """Deepen all moves together while the budget lasts, so that their summaries compare."""
    summaries: dict[Direction, Json] = {}
    budget = level.node_budget
    for depth in range(1, min(level.depth, remaining - 1) + 1):
        from duels.game.minds import search

        deeper = {}
        for direction, slid in slides.items():
            outlook, nodes = search.look_ahead(slid.cells, depth, budget)
            if outlook is None:
                return summaries
            budget -= nodes
            deeper[direction] = {
                "depth": depth,
                "nodes": nodes,
                "survival": round(outlook.survival, 3),
                "expectedGain": round(outlook.gain, 1),
                "expectedEmptyCells": round(outlook.empty_cells, 2),
            }
        summaries = deeper
    return summaries


def _read_answer(name: str, answer: object, criteria: list[str]) -> Json:
    if not isinstance(answer, dict) or answer.get("type") != "score":
        raise InvalidAnswer(f"{name} has no score answer.")
    given = answer.get("probabilities")
    if not isinstance(given, dict):
        raise InvalidAnswer(f"{name} has no probabilities.")
    chances = [_number(given.get(grade), 1, name, "probability") for grade in _GRADES]
    score = _number(answer.get("score"), TOP_SCORE, name, "score")
    if abs(sum(chances) - 1) > SUM_TOLERANCE:
        raise InvalidAnswer(f"The probabilities of {name} do not add up to 1.")
    if abs(sum(grade * chance for grade, chance in enumerate(chances)) - score) > MEAN_TOLERANCE:
        raise InvalidAnswer(f"The score of {name} is not the mean of its probabilities.")
    kept = {
        "type": "score",
        "score": score,
        "confidence": _number(answer.get("confidence"), 1, name, "confidence"),
        "probabilities": dict(zip(_GRADES, chances, strict=True)),
    }
    if legend := _read_legend(answer.get("legend"), criteria):
        kept["legend"] = legend
    return kept


def _number(value: Any, most: int, name: str, field: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= most:  # NaN fails the range too.
        raise InvalidAnswer(f"{name} needs a {field} from 0 to {most}.")
    return abs(value)  # JSON stores cannot tell -0.0 from 0.


def _read_legend(legend: object, criteria: list[str]) -> dict[str, str] | None:
    """A legend is worth keeping only if it differs from the criteria that were sent."""
    if not isinstance(legend, dict):
        return None
    sent = dict(zip(_GRADES, criteria, strict=False))
    texts = {
        # Neither PostgreSQL nor RFC 8785 takes a lone surrogate, and the first takes no NUL.
        grade: text[:LONGEST_LEGEND].replace("\0", "?").encode(errors="replace").decode()
        for grade in _GRADES
        if isinstance(text := legend.get(grade), str)
    }
    return None if texts.items() <= sent.items() else texts


def read_usage(usage: object) -> dict[str, int] | None:
    names = ("input_tokens", "output_tokens")
    if not isinstance(usage, dict) or any(usage.get(name) is None for name in names):
        return None
    return {name: int(_number(usage[name], 2**31, "The usage", "token count")) for name in names}
