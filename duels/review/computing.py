"""The work on whole journals, which runs in `pools`, and so without Django. Where a journal
does not verify, it raises `bundle.Invalid`."""

import gzip
import json
from collections.abc import Iterable
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from arcade.base.english import english
from arcade.base.progress import Progress
from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.record import bundle, verifier
from duels.game.record.replay import Replay
from duels.game.record.stored import Stored
from duels.game.study import analysis, coach, export, position

LARGEST_EVENT = 256 * 1024
REPLAYING = english("Replaying the moves")


def warm_up() -> None:
    """Calling it also imports this module."""
    engine.warm_up()
    position.warm_up()


def story(stored: Stored) -> Json:
    return _story_of(verifier.verify(stored.bundle()))


def story_and_opinion(stored: Stored) -> tuple[Json, Json]:
    replay = verifier.verify(stored.bundle())
    return _story_of(replay), coach.opinion_so_far(replay)


def report(stored: Stored, trusted: str | None, progress: Progress) -> Json:
    try:
        return verifier.report(verifier.verify(_watched(stored, progress), trusted), trusted)
    except bundle.Invalid as error:
        return {"ok": False, "error": error.message, "seq": error.seq}


def tables_zip(
    stored: Stored, opinion: Json | None, price: float, timings: list[Json], progress: Progress
) -> tuple[str, bytes]:
    """The duel's id, and the very files that `tile-arcade export` writes."""
    replay = verifier.verify(_watched(stored, progress))
    progress.report(english("Asking the coach"), 0)
    opinion, zipped = opinion or coach.opinion(replay), BytesIO()
    with TemporaryDirectory() as folder, ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
        export.write(
            Path(folder),
            replay,
            stored.bundle()["events"],
            opinion=opinion,
            price_per_million=price,
            timings=timings,
            on_progress=partial(progress.report, english("Working out the tables")),
        )
        paths = sorted(Path(folder).iterdir())
        for path in progress.through(english("Zipping"), paths, len(paths)):
            archive.write(path, path.name)
    return replay.duel_id, zipped.getvalue()


def read_import(file: bytes, room: bundle.Room, progress: Progress) -> tuple[Json, bytes]:
    """Its story, and its content for `Gzipped`. Raises `bundle.Invalid`."""
    cover = bundle.read(BytesIO(file), room, partial(progress.report, english("Reading the file")))
    events = cover.pop("events")
    replay = verifier.verify(cover | {"events": progress.through(REPLAYING, events, len(events))})
    lines = _gzipped_lines(progress.through(english("Saving"), chain([cover], events), len(events)))
    progress.report(english("Working out the analytics"), 0)
    return _story_of(replay), lines


def _story_of(replay: Replay) -> Json:
    return {"summary": analysis.summary(replay), "timeline": analysis.timeline(replay)}


def _watched(stored: Stored, progress: Progress) -> Json:
    whole = stored.bundle()
    return whole | {"events": progress.through(REPLAYING, whole["events"], stored.count)}


def _gzipped_lines(parts: Iterable[Json]) -> bytes:
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6) as lines:
        for part in parts:
            line = json.dumps(part, sort_keys=True, separators=(",", ":"))
            if len(line) > LARGEST_EVENT:
                raise bundle.TooLarge(
                    english(
                        "The file holds more than %(size)s KB in one event.",
                        size=LARGEST_EVENT // 1024,
                    )
                )
            lines.write(f"{line}\n".encode())
    return packed.getvalue()
