"""The two things that can be replayed, behind one face: a duel of this site, and an import."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from django.core.cache import cache
from django.utils.translation import gettext as _

from arcade.base.errors import NotFound
from arcade.base.languages import translated
from arcade.base.pools import READING
from arcade.base.text import joined
from arcade.base.types import Json
from duels.errors import HeatNotOver
from duels.game.record.attempts import Attempt
from duels.game.record.bundle import Invalid
from duels.game.record.chain import EventType
from duels.game.record.stored import Gzipped, Stored
from duels.game.rules.formats import FULL_LENGTH
from duels.game.study import analysis, coach
from duels.models import PackedPart
from duels.review import computing
from duels.review.errors import BrokenJournal
from duels.review.models import Study, Timing
from duels.storage import journal
from duels.viewing import downloads
from duels.viewing.secrecy import Sight

STORY_SECONDS = 120  # For one that cannot yet be read from a study and a packed journal.
IN_THE_JOURNAL = ("moves", "move_ms")  # Of a timeline.

T = TypeVar("T")


def read_journal(work: Callable[..., T], *given: Any, **options: Any) -> T:
    try:
        return READING.run(work, *given, **options)
    except Invalid as error:
        cause = translated(error.message)
        raise BrokenJournal(
            joined(_("This duel's moves failed the site's check."), cause)
        ) from None


def without_moves(story: Json) -> Json:
    """As a duel's study keeps it."""
    rest = {name: part for name, part in story["timeline"].items() if name not in IN_THE_JOURNAL}
    return story | {"timeline": rest}


class Record(ABC):
    study: Study | None  # None while a duel is unfinished, and perhaps until it is verified.

    @abstractmethod
    def stored(self) -> Stored: ...

    @abstractmethod
    def story(self) -> Json: ...

    @abstractmethod
    def manifest(self) -> Json: ...

    @abstractmethod
    def events_of_jev(self, round_: int) -> Iterable[Json]:
        """The requests of that round."""

    def timings(self) -> list[Json]:
        return []

    @property
    def opinion(self) -> Json | None:
        return self.study.opinion if self.study and coach.is_current(self.study.opinion) else None

    def attempts(self, round_: int) -> list[Attempt]:
        return [Attempt.from_event(event) for event in self.events_of_jev(round_)]


class DuelRecord(Record):
    """Reads the journal only through the viewer's `Sight`, so it can show nothing secret."""

    def __init__(self, sight: Sight) -> None:
        self.sight, self.duel = sight, sight.duel
        if self.duel.is_embargoed:
            raise HeatNotOver
        self.study = getattr(self.duel, "study", None) if self.duel.is_over else None

    def stored(self) -> Stored:
        return downloads.stored_of(self.sight)

    def manifest(self) -> Json:
        return self.duel.manifest

    def story(self) -> Json:
        kept = self.study and self.study.story
        if self._is_long:
            kept = kept or analysis.outline(journal.opening(self.duel), self.duel.match)
        if kept and (packed := PackedPart.objects.find(self.duel)):
            return kept | {"timeline": analysis.timeline_with(kept, packed.moves())}
        if kept and self._is_long:
            moves = READING.run(self.stored().moves)
            return kept | {"timeline": analysis.timeline_with(kept, moves)}
        # A prefix of a journal never changes, and whoever may see it may see all of it.
        key = f"story:{self.duel.id}:{self.sight.last_seq()}"
        if (story := cache.get(key)) is None:
            cache.set(key, story := read_journal(computing.story, self.stored()), STORY_SECONDS)
            if self.study and not kept:
                Study.objects.filter(pk=self.study.pk).update(story=without_moves(story))
        return story

    @property
    def _is_long(self) -> bool:
        """Replaying it would take seconds, so only the coach does, once it is over. It has one
        board, of which every viewer sees all."""
        return (
            self.duel.match.seats[0].board.round > FULL_LENGTH and self.duel.verified is not False
        )

    def events_of_jev(self, round_: int) -> Iterable[Json]:
        return journal.attempts_of_jev(self.duel, round_, self.sight.last_seq())

    def timings(self) -> list[Json]:
        """A player opts in for their own analytics, so nobody else is shown their timing."""
        if self.sight.seat is None:
            return []
        own = Timing.objects.filter(duel=self.duel, seat=self.sight.seat).order_by("round")
        return [dict(row) for row in own.values("seat", "round", "think_ms", "reply_ms")]


class ImportRecord(Record):
    study: Study

    def __init__(self, study_id: UUID) -> None:
        study = Study.objects.bundles().defer("imported").filter(pk=study_id).first()
        if study is None:
            raise NotFound(_("An opened duel is kept for a day at most. Open its file again."))
        self.study = study

    @cached_property
    def _lines(self) -> Gzipped:
        return Gzipped(bytes(self.study.imported or b""))

    def stored(self) -> Stored:
        return Stored(self._lines.cover(), [self._lines], READING.run(self._lines.count))

    def manifest(self) -> Json:
        return self._lines.cover()["manifest"]

    def story(self) -> Json:
        assert self.study.story is not None
        return self.study.story

    def events_of_jev(self, round_: int) -> Iterable[Json]:
        return READING.run(self._lines.events, EventType.JEV_ATTEMPT, round_)
