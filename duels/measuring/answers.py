"""A model's or Jev's answers, saved in a JSON Lines file as they come.

The first line has the terms that they were given under, and each later line has one answer. Games
are not saved. They are played again from the answers, which is how a run goes on where it stopped.
"""

import fcntl
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO, Literal, Self, TypeVar

from django.core.management import CommandError
from django.utils import timezone
from pydantic import AwareDatetime, BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

from arcade.base.text import one_line
from arcade.base.types import Json
from duels.game.minds import prompt
from duels.game.minds.prompt import Fault
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction, legal_moves
from duels.game.study import bench
from duels.measuring.files import writing_to

MODEL = "model:"
SUFFIX = ".jsonl"

Line = TypeVar("Line", bound=BaseModel)


class Terms(BaseModel):
    """All that could change a result. Answers under other terms never join these."""

    bench_answers: Literal[1]  # The version of the file's format.
    # It is printed, so a file from someone else may put no control character in it.
    policy: str = Field(pattern=r"^(jev(-[a-z]+)?|model:\P{C}+)$")
    prompt: str
    rules: str
    moves: PositiveInt
    server: str
    options: Json

    @property
    def is_jev(self) -> bool:
        return not self.policy.startswith(MODEL)


class Answer(BaseModel):
    seed: NonNegativeInt
    round: NonNegativeInt
    move: Direction | None
    fault: Fault | None = None  # Without one, the move was played.
    text: str = ""
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    seconds: float = Field(default=0, ge=0, allow_inf_nan=False)
    at: AwareDatetime = Field(default_factory=timezone.now)
    answered_by: str = ""  # The server's own name for the model.
    attempt: Json | None = None  # Jev's, as a journal has it.


class AnswerWithReasoning(Answer):
    """The reasoning goes into the file. It can be long, so it is never kept in memory."""

    reasoning: str = ""


class Unfinished(Exception):
    """A game needs an answer that is not saved, and no call may be made."""


Ask = Callable[[int, Board, Sequence[Fault]], Answer]  # By a seed's number.


def no_call(number: int, board: Board, faults: Sequence[Fault]) -> Answer:
    raise Unfinished


class Saved:
    def __init__(self, path: Path, terms: Terms) -> None:
        self.path, self.terms = path, terms
        self.format = formats.named(terms.rules, terms.moves)
        self.answers: dict[int, list[Answer]] = defaultdict(list)  # By a seed's number.
        self._finished: dict[int, bench.Run] = {}
        self._file: BinaryIO | None = None
        self._writing = threading.Lock()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
                terms = _parsed(Terms, path, *next(lines, (1, b"")))
                if terms.rules not in formats.FORMATS:
                    raise CommandError(f"{path} has rules that this release does not know.")
                saved = cls(path, terms)
                for number, line in lines:
                    if _is_whole(line):
                        answer = _parsed(Answer, path, number, line)
                        saved.answers[answer.seed].append(answer)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
        return saved

    @classmethod
    @contextmanager
    def opened(cls, folder: Path, terms: Terms) -> Iterator[Self]:
        """For adding to, by this process alone."""
        path = folder / file_name(terms)
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            file = path.open("a+b")
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CommandError(f"Another run is adding to {path}.") from None
            saved = cls.read(path) if file.tell() else cls(path, terms)
            saved._require(terms)
            saved._file = file
            _end_on_a_line(file)
            try:
                yield saved
            finally:
                if not path.stat().st_size:  # So that a mistyped name or address leaves nothing.
                    path.unlink()

    def _require(self, terms: Terms) -> None:
        for name, value in terms:
            if (earlier := getattr(self.terms, name)) != value:
                moved = " If the server has only moved, correct the file's first line."
                raise CommandError(
                    one_line(
                        f"{self.path} was begun with the {name} {earlier}, and this run has "
                        f"{value}. Use the same to go on with it, or choose another --folder to "
                        f"measure afresh.{moved if name == 'server' else ''}"
                    )
                )

    def add(self, answer: Answer) -> None:
        assert self._file
        line = answer.model_dump_json(exclude_defaults=True).encode()
        with self._writing, writing_to(self.path):
            if not self._file.tell():
                line = self.terms.model_dump_json().encode() + b"\n" + line
            self._file.write(line + b"\n")
            self._file.flush()
            self.answers[answer.seed].append(Answer(**dict(answer)))

    def game(self, number: int, ask: Ask = no_call) -> bench.Run:
        """Play by the saved answers, and then by new ones. A finished game is played once."""
        if number not in self._finished:
            self._finished[number] = self._play(number, ask)
        return self._finished[number]

    def _play(self, number: int, ask: Ask) -> bench.Run:
        earlier = iter(self.answers[number].copy())

        def choose(board: Board) -> Direction | None:
            legal, faults = legal_moves(board.cells), list[Fault]()
            if self.terms.is_jev and len(legal) == 1:  # As in a duel.
                return legal[0]
            while len(faults) < prompt.TRIES:
                if (answer := next(earlier, None)) is None:
                    self.add(answer := ask(number, board, faults))
                if answer.round != board.round or not (answer.fault or answer.move in legal):
                    raise CommandError(
                        f"{self.path} is damaged: its answer for seed {number}, round "
                        f"{board.round} is missing, or does not fit the board."
                    )
                if not answer.fault:
                    return answer.move
                faults.append(answer.fault)
            return None

        game = bench.run(choose, bench.seed_number(number), self.format)
        return replace(game, seconds=sum(answer.seconds for answer in self.answers[number]))

    def games(self, most: int | None = None) -> list[bench.Run]:
        """Those before the first that is unfinished. The short games among the rest have ended
        before the long ones, and would pull the mean down."""
        games = []
        for number in islice(count(), most):
            try:
                games.append(self.game(number))
            except Unfinished:
                break
        return games


def file_name(terms: Terms) -> str:
    format_ = formats.FORMATS[terms.rules]
    variant = format_.goal or (terms.moves if terms.moves != format_.move_cap else None)
    return f"{slug(terms.policy)}.{format_.name}{f'-{variant}' if variant else ''}{SUFFIX}"


def slug(name: str) -> str:
    """A model's name may have slashes and colons."""
    apart = name.replace(MODEL, "model-", 1).replace("/", "--").replace(":", "_")
    return re.sub(r"[^\w.-]+", "-", apart, flags=re.ASCII).strip("-")


def _parsed(kind: type[Line], path: Path, number: int, line: bytes) -> Line:
    try:
        return kind.model_validate_json(line.decode("utf-8-sig"))
    except UnicodeError:
        raise CommandError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except ValidationError as error:
        if kind is Terms:
            raise CommandError(f"{path} is not a file of answers that bench has saved.") from None
        found = error.errors()[0]
        cause = ": ".join([*map(str, found["loc"]), found["msg"]])
        raise CommandError(f"Line {number} of {path} is damaged. {cause}.") from None


def _is_whole(line: bytes) -> bool:
    """A crash can leave half of the last line. An editor may only drop its line break."""
    if line.endswith(b"\n"):
        return True
    try:
        return bool(Answer.model_validate_json(line))
    except ValidationError:
        return False


def _end_on_a_line(file: BinaryIO) -> None:
    file.seek(0)
    for line in file:
        if not line.endswith(b"\n"):
            if _is_whole(line) or file.tell() == len(line):
                file.write(b"\n")
            else:
                file.truncate(file.tell() - len(line))
