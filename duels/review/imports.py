"""Opens a bundle that a visitor brings. Nothing in it is believed before it has been replayed."""

import gzip
import json
import zlib
from datetime import timedelta
from io import BytesIO

from django.db import transaction
from django.utils import timezone

from duels.game import bundle, verifier
from duels.review import coaching
from duels.review.errors import BadBundle, BundleTooLarge
from duels.review.models import Review
from duels.review.records import story_of

LARGEST_BYTES = 64 * 1024 * 1024  # Indenting a bundle makes it four times as large.
LARGEST_EVENT = 256 * 1024
MOST_VALUES = 2_000_000  # Parsed, each takes far more memory than the byte or two of its text.
LIFETIME = timedelta(hours=23, minutes=45)  # With the sweep's interval, under a day.
MOST_KEPT = 100
GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"


def import_bundle(upload: bytes) -> Review:
    if upload.startswith(ZIP_MAGIC):  # Most likely the Record tab's other download.
        raise BadBundle("This is a zip. Download the duel's bundle (the .json file) instead.")
    content = _inflate(upload) if upload.startswith(GZIP_MAGIC) else upload
    if len(content) > LARGEST_BYTES or sum(map(content.count, b",[{")) > MOST_VALUES:
        raise BundleTooLarge
    try:
        given = bundle.read(BytesIO(content))
        replay = verifier.verify(given)
    except bundle.Invalid as error:
        raise BadBundle(str(error), seq=error.seq) from None

    cover = {name: given[name] for name in bundle.FIELDS if name != "events"}
    encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
    lines = [encode(part) for part in (cover, *given["events"])]
    if max(map(len, lines)) > LARGEST_EVENT:
        raise BundleTooLarge
    review = Review(story=story_of(replay), imported=gzip.compress("\n".join(lines).encode(), 6))
    with transaction.atomic():
        if replay.ended:
            coaching.queue(review, timezone.now())
        else:
            review.save()
        forget_old_imports()
    return review


def forget_old_imports() -> None:
    imports = Review.objects.filter(duel=None)
    imports.filter(created_at__lt=timezone.now() - LIFETIME).delete()
    beyond_the_cap = imports.order_by("-created_at").values_list("pk", flat=True)[MOST_KEPT:]
    imports.filter(pk__in=list(beyond_the_cap)).delete()


def _inflate(upload: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=BytesIO(upload)).read(LARGEST_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise BadBundle("The file is gzipped, but damaged or cut short.") from None
