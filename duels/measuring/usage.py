"""What a model's or Jev's finished games took: calls, tokens, time and bad answers."""

from collections import Counter

from arcade.base.text import one_line
from arcade.base.types import Json
from duels.game.minds.prompt import Fault
from duels.game.rules.formats import BoardStatus
from duels.game.study.bench import Run
from duels.measuring.answers import Answer, Saved

LONGEST_EXAMPLE = 200


def of(saved: Saved, games: list[Run]) -> Json:
    answers = [answer for number in range(len(games)) for answer in saved.answers[number]]
    faults = Counter(answer.fault for answer in answers)
    examples = {answer.fault: answer for answer in reversed(answers) if answer.fault}
    return {
        "prompt": one_line(saved.terms.prompt),
        "server": one_line(saved.terms.server),
        "options": saved.terms.options,
        "answered_by": sorted({one_line(answer.answered_by) for answer in answers} - {""}),
        "days": sorted({answer.at.date().isoformat() for answer in answers}),
        "calls": len(answers),
        "faults": {fault.value: faults[fault] for fault in Fault},
        "gave_up": sum(saved.format.status_of(game.board) == BoardStatus.PLAYING for game in games),
        "input_tokens": _total([answer.input_tokens for answer in answers]),
        "output_tokens": _total([answer.output_tokens for answer in answers]),
        "seconds": round(sum(answer.seconds for answer in answers), 1),
        "examples": [_example(examples[fault]) for fault in Fault if fault in examples],
    }


def _total(counts: list[int | None]) -> int | None:
    """Not every server counts tokens, and a part would pass for the whole."""
    return None if None in counts else sum(filter(None, counts))


def _example(answer: Answer) -> Json:
    text = one_line(answer.text)
    ending = text if len(text) <= LONGEST_EXAMPLE else f"…{text[-LONGEST_EXAMPLE:]}"
    return {"fault": answer.fault, "seed": answer.seed, "round": answer.round, "text": ending}
