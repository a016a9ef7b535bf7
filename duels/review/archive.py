"""A record's export as one zip, with the very files that `tile-arcade export` writes."""

from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.http import StreamingHttpResponse

from duels import downloads
from duels.game import export, verifier
from duels.review import coaching
from duels.review.records import Record


def zip_response(record: Record) -> StreamingHttpResponse:
    replay = record.replay()
    zipped = TemporaryFile()  # noqa: SIM115 (It is closed once it has been sent.)
    with TemporaryDirectory() as folder, ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
        export.write(
            Path(folder),
            replay,
            record.bundle()["events"],
            report=verifier.report(replay),
            opinion=coaching.opinion_of(record, replay),
            price_per_million=settings.JEV_PRICE_PER_MILLION_TOKENS,
            timings=record.timings(),
        )
        for path in sorted(Path(folder).iterdir()):
            archive.write(path, path.name)
    return downloads.zip_attachment(zipped, f"duel-{replay.duel_id}.zip")
