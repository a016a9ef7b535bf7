"""The jobs that go through a record's whole journal: its verification, and its export."""

from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings

from arcade.base.types import Json
from duels.game.record import bundle, verifier
from duels.game.study import export
from duels.review import coaching
from duels.review.jobs import Answer, Progress, Zip
from duels.review.models import Job
from duels.review.records import DuelRecord, ImportRecord, Record, replay_of
from duels.viewing.secrecy import sight_of


def verify(job: Job, progress: Progress) -> Answer:
    """`job.given` is a head that its owner trusts, if any."""
    trusted = bytes(job.given).decode() or None
    try:
        replay = verifier.verify(_watched_bundle(_record_of(job), progress), trusted)
    except bundle.Invalid as error:
        return Answer({"ok": False, "error": str(error), "seq": error.seq})
    return Answer(verifier.report(replay, trusted))


def make_zip(job: Job, progress: Progress) -> Zip:
    """The very files that `tile-arcade export` writes."""
    record = _record_of(job)
    replay = replay_of(_watched_bundle(record, progress))
    progress.report("Asking the coach", 0)
    zipped = TemporaryFile()  # noqa: SIM115 (It is closed once it has been stored.)
    with TemporaryDirectory() as folder, ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
        export.write(
            Path(folder),
            replay,
            record.bundle()["events"],
            report=verifier.report(replay),
            opinion=coaching.opinion_of(record, replay),
            price_per_million=settings.JEV_PRICE_PER_MILLION_TOKENS,
            timings=record.timings(),
            on_progress=lambda share: progress.report("Working out the tables", share),
        )
        paths = sorted(Path(folder).iterdir())
        for path in progress.through("Zipping", paths, len(paths)):
            archive.write(path, path.name)
    return Zip(f"duel-{replay.duel_id}.zip", zipped)


def _record_of(job: Job) -> Record:
    if job.duel:
        return DuelRecord(sight_of(job.duel, job.owner))
    assert job.imported_id
    return ImportRecord(job.imported_id)


def _watched_bundle(record: Record, progress: Progress) -> Json:
    stored = record.bundle()
    events = progress.through("Replaying the journal", stored["events"], record.event_count())
    return stored | {"events": events}
