"""Opens a bundle that a visitor brings. Nothing in it is believed before it has been replayed."""

import gzip
import json
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from io import BytesIO
from itertools import chain

from django.db import transaction
from django.utils import timezone

from arcade.base.types import Json
from duels.game.record import bundle, verifier
from duels.review import coaching
from duels.review.errors import BadBundle, BundleTooLarge
from duels.review.jobs import Answer, Progress
from duels.review.models import Job, Study
from duels.review.records import story_of

LARGEST_BYTES = 64 * 1024 * 1024  # Indenting a bundle makes it four times as large.
LARGEST_EVENT = 256 * 1024
MOST_VALUES = 2_000_000
LIFETIME = timedelta(hours=23, minutes=45)  # With the sweep's interval, under a day.
MOST_KEPT = 100


def import_bundle(job: Job, progress: Progress) -> Answer:
    room = bundle.Room(LARGEST_BYTES, MOST_VALUES)
    try:
        cover = bundle.read(BytesIO(job.given), room, partial(progress.report, "Reading the file"))
        events = cover.pop("events")
        watched = progress.through("Replaying the journal", events, len(events))
        replay = verifier.verify(cover | {"events": watched})
        lines = _gzipped_lines(progress.through("Saving", chain([cover], events), len(events)))
    except bundle.TooLarge as error:
        advice = "This site opens no more, but tile-arcade verify and export may."
        raise BundleTooLarge(f"{error} {advice}") from None
    except bundle.Invalid as error:
        raise BadBundle(str(error), seq=error.seq) from None

    progress.report("Working out the analytics", 0)
    study = Study(story=story_of(replay), imported=lines)
    with transaction.atomic():
        if replay.ended:
            coaching.queue(study, timezone.now())
        else:
            study.save()
        forget_old_imports()
    return Answer({"id": str(study.id), "url": f"/replays/{study.id}"}, 201)


def forget_old_imports() -> None:
    imports = Study.objects.filter(duel=None)
    imports.filter(created_at__lt=timezone.now() - LIFETIME).delete()
    beyond_the_cap = imports.order_by("-created_at").values_list("pk", flat=True)[MOST_KEPT:]
    imports.filter(pk__in=list(beyond_the_cap)).delete()


def _gzipped_lines(parts: Iterable[Json]) -> bytes:
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6) as lines:
        for part in parts:
            line = json.dumps(part, sort_keys=True, separators=(",", ":"))
            if len(line) > LARGEST_EVENT:
                raise bundle.TooLarge(f"{LARGEST_EVENT // 1024} KB in one event")
            lines.write(f"{line}\n".encode())
    return packed.getvalue()
