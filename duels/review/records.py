"""The two things that can be replayed, behind one face: a duel of this site, and an import."""

import gzip
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from uuid import UUID

from django.core.cache import cache

from arcade.base.errors import NotFound
from arcade.base.types import Json
from duels.errors import DayNotOver
from duels.game.record import bundle, verifier
from duels.game.record.attempts import Attempt
from duels.game.record.chain import EventType
from duels.game.record.replay import Replay
from duels.game.study import analysis
from duels.review.errors import BrokenJournal
from duels.review.models import Study, Timing
from duels.viewing import downloads
from duels.viewing.secrecy import Sight

UNFINISHED_STORY_SECONDS = 120


def story_of(replay: Replay) -> Json:
    return {"summary": analysis.summary(replay), "timeline": analysis.timeline(replay)}


def replay_of(stored: Json) -> Replay:
    try:
        return verifier.verify(stored)
    except bundle.Invalid as error:
        raise BrokenJournal(f"This duel's journal does not verify. {error}") from None


class Record(ABC):
    study: Study | None  # None while a duel is unfinished.

    @abstractmethod
    def bundle(self) -> Json: ...

    @abstractmethod
    def event_count(self) -> int: ...

    @abstractmethod
    def story(self) -> Json: ...

    @abstractmethod
    def manifest(self) -> Json: ...

    @abstractmethod
    def events_of_jev(self, round_: int) -> Iterator[Json]:
        """At least the requests of that round."""

    def timings(self) -> list[Json]:
        return []

    @property
    def opinion(self) -> Json | None:
        return self.study.opinion if self.study else None

    def attempts(self, round_: int) -> list[Attempt]:
        return [
            Attempt.from_event(event)
            for event in self.events_of_jev(round_)
            if event["type"] == EventType.JEV_ATTEMPT and event["data"]["round"] == round_
        ]

    def replay(self) -> Replay:
        return replay_of(self.bundle())


class DuelRecord(Record):
    """Reads the journal only through the viewer's `Sight`, so it can show nothing secret."""

    def __init__(self, sight: Sight) -> None:
        self.sight, self.duel = sight, sight.duel
        if self.duel.is_embargoed:
            raise DayNotOver
        self.study = Study.objects.filter(duel=self.duel).first() if self.duel.is_over else None

    def bundle(self) -> Json:
        return downloads.bundle_of(self.sight)

    def event_count(self) -> int:
        return self.duel.seq

    def manifest(self) -> Json:
        return self.duel.manifest

    def story(self) -> Json:
        if self.study is None:
            # A prefix of a journal never changes, and whoever may see it may see all of it.
            key = f"story:{self.duel.id}:{self.sight.events().latest('seq').seq}"
            if (story := cache.get(key)) is None:
                cache.set(key, story := story_of(self.replay()), UNFINISHED_STORY_SECONDS)
            return story
        if self.study.story is None:
            self.study.story = story_of(self.replay())
            Study.objects.filter(pk=self.study.pk).update(story=self.study.story)
        return self.study.story

    def events_of_jev(self, round_: int) -> Iterator[Json]:
        events = self.sight.events().filter(seat=1, round=round_)
        return map(json.loads, events.values_list("line", flat=True))

    def timings(self) -> list[Json]:
        """A player opts in for their own analytics, so nobody else is shown their timing."""
        if self.sight.seat is None:
            return []
        own = Timing.objects.filter(duel=self.duel, seat=self.sight.seat).order_by("round")
        return [dict(row) for row in own.values("seat", "round", "think_ms", "reply_ms")]


class ImportRecord(Record):
    study: Study

    def __init__(self, study_id: UUID) -> None:
        study = Study.objects.defer("imported").filter(pk=study_id, duel=None).first()
        if study is None:
            raise NotFound("An imported bundle is kept for a day at most. Open its file again.")
        self.study = study

    @cached_property
    def _packed(self) -> bytes:
        return bytes(self.study.imported or b"")

    def _lines(self) -> Iterator[bytes]:
        return iter(gzip.GzipFile(fileobj=BytesIO(self._packed)))

    def bundle(self) -> Json:
        lines = self._lines()
        return json.loads(next(lines)) | {"events": map(json.loads, lines)}

    def event_count(self) -> int:
        return sum(1 for _ in self._lines()) - 1

    def manifest(self) -> Json:
        return self.bundle()["manifest"]

    def story(self) -> Json:
        assert self.study.story is not None
        return self.study.story

    def events_of_jev(self, round_: int) -> Iterator[Json]:
        lines = self._lines()
        next(lines)
        mention = b'"round":%d,' % round_  # Searching is far quicker than parsing.
        return (json.loads(line) for line in lines if mention in line)
