"""Opens a bundle that a visitor brings. Nothing in it is believed before it has been replayed."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.base.languages import translated
from arcade.base.pools import READING
from arcade.base.progress import Progress
from arcade.base.text import joined
from duels.game.record import bundle
from duels.game.rules import verse
from duels.review import coaching, computing
from duels.review.errors import BadBundle, BundleTooLarge
from duels.review.jobs import Answer
from duels.review.models import Job, Study

LARGEST_BYTES = 64 * 1024 * 1024  # Indenting a bundle makes it four times as large.
MOST_VALUES = 2_000_000
LIFETIME = timedelta(hours=23, minutes=45)  # With the sweep's interval, under a day.
MOST_KEPT = 100


def import_bundle(job: Job, progress: Progress) -> Answer:
    if verse.has_header(bytes(job.given)):
        raise BadBundle(
            _(
                "This is a 2048verse replay, and not a bundle. Open it at /replays/open, or send "
                "it to /api/v1/records."
            )
        )
    room = bundle.Room(LARGEST_BYTES, MOST_VALUES)
    try:
        story, lines = READING.run(computing.read_import, bytes(job.given), room, progress=progress)
    except bundle.TooLarge as error:
        advice = _("This site opens no more, but tile-arcade verify and export may.")
        raise BundleTooLarge(joined(translated(error.message), advice)) from None
    except bundle.Invalid as error:
        raise BadBundle(translated(error.message), seq=error.seq) from None

    due_at = timezone.now() if story["summary"]["ended"] else None
    with transaction.atomic():
        study = Study.objects.create(story=story, imported=lines, coach_due_at=due_at)
        coaching.wake()
        forget_old_imports()
    return Answer({"id": str(study.id), "url": f"/replays/{study.id}"}, 201)


def forget_old_imports() -> None:
    imports = Study.objects.bundles()
    imports.filter(created_at__lt=timezone.now() - LIFETIME).delete()
    beyond_the_cap = imports.order_by("-created_at").values_list("pk", flat=True)[MOST_KEPT:]
    imports.filter(pk__in=list(beyond_the_cap)).delete()
