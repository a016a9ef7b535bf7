"""Requests to Jev, as types that analysis can rely on.

The verifier checks only what a choice depends on. In a bundle from a stranger, any other field
may hold anything, so what is not of its documented type is read here as unknown.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import rfc8785

from arcade.base.types import Json
from duels.game.minds import jev
from duels.game.rules.board import Direction

LONGEST_TEXT = 8192
LOOKAHEAD = {
    "depth": int,
    "nodes": int,
    "survival": float,
    "expectedGain": float,
    "expectedEmptyCells": float,
}


@dataclass(frozen=True, slots=True)
class Attempt:
    seq: int
    round: int
    number: int
    status: int | None
    latency_ms: int
    request_id: str | None
    usage: dict[str, int] | None
    error: str | None
    rejected: str | None
    state: Json
    response: Json | None

    @classmethod
    def from_event(cls, event: Json) -> "Attempt":
        data, usage = event["data"], None
        with suppress(jev.InvalidAnswer):
            usage = jev.read_usage(data.get("usage"))
        return cls(
            seq=int(event["seq"]),
            round=int(data["round"]),
            number=int(data["attempt"]),
            status=_number(data.get("status"), int),
            latency_ms=data["latencyMs"],
            request_id=text(data.get("requestId")),
            usage=usage,
            error=text(data["error"]),
            rejected=text(data.get("rejected")),
            state=data["state"],
            response=data["response"],
        )

    def request_body(self, model: str | None, rubrics: Json) -> str:
        """Byte for byte what was sent."""
        return rfc8785.dumps(jev.build_request(model or "", self.state, rubrics)).decode()

    def lookahead(self, direction: Direction) -> Json | None:
        told = self.state["candidates"][direction].get("lookahead")
        if not isinstance(told, dict):
            return None
        return {name: _number(told.get(name), kind) for name, kind in LOOKAHEAD.items()}

    def answers(self, direction: Direction, rubrics: Json) -> list[Json]:
        """One for each dimension, the weightiest first. `part` is its share of the utility."""
        if self.response is None:
            return []
        answers = []
        for dimension in sorted(rubrics, key=lambda name: -rubrics[name]["weight"]):
            answer = self.response["answers"][jev.question_id(direction, dimension)]
            weight, score = float(rubrics[dimension]["weight"]), float(answer["score"])
            chances = [answer["probabilities"][str(grade)] for grade in range(jev.TOP_SCORE + 1)]
            answers.append(
                {
                    "dimension": dimension,
                    "weight": weight,
                    "score": score,
                    "confidence": float(answer["confidence"]),
                    "probabilities": [float(chance) for chance in chances],
                    "part": round(weight * score / jev.TOP_SCORE, 9),
                }
            )
        return answers


def text(value: object, longest: int = LONGEST_TEXT) -> str | None:
    """Control characters go, since databases, spreadsheets and terminals each choke on some."""
    if not isinstance(value, str):
        return None
    return re.sub(r"[\x00-\x1f\x7f]", "\ufffd", value[:longest])


def model_of(manifest: Json) -> str | None:
    return text(manifest.get("model"), 200)


def _number(value: Any, kind: type) -> Any:
    return kind(value) if type(value) in (int, float) and 0 <= value < 2**31 else None
