"""Asks a language model for a move, through an OpenAI-compatible server.

A request has only the model's name and one user message, since servers disagree about all else.
OpenAI's reasoning models refuse `max_tokens`, for one, and Ollama does not list its replacement.
"""

import json
from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, NonNegativeInt

from arcade.base.text import one_line
from arcade.base.types import Json
from duels.game.minds import prompt, reading
from duels.game.minds.prompt import Fault
from duels.game.rules.board import Board, legal_moves
from duels.game.rules.formats import Format
from duels.machines.typesafe import LONGEST_DETAIL, retry_after
from duels.measuring.answers import Answer, AnswerWithReasoning
from duels.measuring.errors import Stopped, Unavailable

NO_KEY = "none"  # The client needs one, and a server of your own ignores it.
SHORTEST_SECRET = 8  # A shorter key is a placeholder, and may be an ordinary word.
HINTS = {
    401: "Check OPENAI_API_KEY.",
    402: "The account has no credit.",
    404: "Check the model's name, and --base-url, which usually ends in /v1.",
}


class Message(BaseModel):
    content: str | list[Json] | None = None
    refusal: str | None = None
    reasoning: Any = None  # Ollama, vLLM and OpenRouter.
    reasoning_content: Any = None  # llama.cpp, and older vLLM.

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part["text"]) for part in self.content if "text" in part)
        return self.content or self.refusal or ""


class Choice(BaseModel):
    message: Message = Message()
    finish_reason: str | None = None
    error: Any = None

    @property
    def has_failed(self) -> bool:
        """A model that says nothing still has a reason for stopping."""
        reason = self.finish_reason
        return reason in ("error", "abort") or not (reason or self.message.text)


class Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class Completion(BaseModel):
    """The client does not check a reply, and knows none of the other servers' fields."""

    model: str | None = None
    choices: list[Choice] | None = None
    usage: Usage | None = None
    error: Any = None  # OpenRouter sends one with the status 200, once a model has begun.


class Server:
    def __init__(self, url: str, key: str, options: Json) -> None:
        self.url, self.options, self._key = url, options, key
        # `calling` does the retrying, so that a wait is shown, is shared and can be interrupted.
        self.client = openai.OpenAI(base_url=url, api_key=key or NO_KEY, max_retries=0)

    def close(self) -> None:
        self.client.close()

    def ask(
        self, model: str, format_: Format, number: int, board: Board, faults: Sequence[Fault]
    ) -> Answer:
        completion, choice = self._complete(model, prompt.question(board, format_, faults))
        message, usage = choice.message, completion.usage or Usage()
        named = reading.move_in(message.text, is_cut_off=choice.finish_reason == "length")
        move, fault = (None, named) if isinstance(named, Fault) else (named, None)
        if move and move not in legal_moves(board.cells):
            fault = Fault.ILLEGAL
        return AnswerWithReasoning(
            seed=number,
            round=board.round,
            move=move,
            fault=fault,
            text=self._without_key(message.text),
            reasoning=self._without_key(str(message.reasoning or message.reasoning_content or "")),
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
            answered_by=self._plain(completion.model or ""),
        )

    def _complete(self, model: str, question: str) -> tuple[Completion, Choice]:
        try:
            reply = self.client.chat.completions.with_raw_response.create(
                model=model,
                messages=[{"role": "user", "content": question}],
                extra_body=self.options,
            )
            # An answer can be cut off in the middle of a character, which pydantic would refuse.
            mended = json.dumps(json.loads(reply.text), ensure_ascii=False).encode(errors="replace")
            completion = Completion.model_validate_json(mended)
        except openai.APIStatusError as error:
            wait = retry_after(error.response.headers)
            raise self._failure(model, error.status_code, error.body, wait) from None
        except openai.APITimeoutError:
            raise Unavailable(
                f"{self.url} did not answer in time.", may_be_wrong_address=True
            ) from None
        except openai.APIConnectionError:  # Its cause can quote the key.
            raise Unavailable(
                f"Nothing answers at {self.url}.", may_be_wrong_address=True
            ) from None
        except (ValueError, RecursionError):
            completion = Completion()

        choice = next(iter(completion.choices or []), None)
        if said := completion.error or (choice and choice.error):
            code = said.get("code") if isinstance(said, dict) else None
            raise self._failure(model, code if isinstance(code, int) else 502, said)
        if choice is None or choice.has_failed:
            cause = f"The reply from {self.url} has no model's answer in it."
            raise Unavailable(cause, may_be_wrong_address=choice is None)
        return completion, choice

    def _failure(self, model: str, status: int, said: Any, wait: float | None = None) -> Exception:
        details = said if isinstance(said, dict) else {}
        words = self._plain(str(details.get("message") or details.get("detail") or said or ""))
        cause = f"{self.url} answered HTTP {status} for {model}" + (
            f": “{words}”" if words else "."
        )
        if "insufficient_quota" in (details.get("code"), details.get("type")):
            status, wait = 402, None  # OpenAI gives it the status of a rate limit.
        if status in (408, 409, 429) or status >= 500 or (status == 402 and wait):
            return Unavailable(cause, wait)
        return Stopped(f"{cause} {HINTS.get(status, '')}".strip())

    def _plain(self, text: str) -> str:
        return one_line(self._without_key(text))[:LONGEST_DETAIL]

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "(the key)") if len(self._key) >= SHORTEST_SECRET else text
