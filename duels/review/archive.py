"""The jobs that go through a record's whole journal: its verification, and its export."""

from io import BytesIO

from django.conf import settings

from arcade.base.languages import translated
from arcade.base.pools import READING
from arcade.base.progress import Progress
from duels.review import computing
from duels.review.jobs import Answer, Zip
from duels.review.models import Job
from duels.review.records import DuelRecord, ImportRecord, Record, read_journal
from duels.viewing.secrecy import sight_of


def verify(job: Job, progress: Progress) -> Answer:
    """`job.given` is a head that its owner trusts, if any."""
    stored, trusted = _record_of(job).stored(), bytes(job.given).decode() or None
    report = READING.run(computing.report, stored, trusted, progress=progress)
    if not report["ok"]:
        return Answer(report | {"error": translated(report["error"])})
    lists = {name: list(map(translated, report[name])) for name in ("checked", "not_checked")}
    return Answer(report | lists)


def make_zip(job: Job, progress: Progress) -> Zip:
    record, price = _record_of(job), settings.JEV_PRICE_PER_MILLION_TOKENS
    given = record.stored(), record.opinion, price, record.timings()
    duel_id, zipped = read_journal(computing.tables_zip, *given, progress=progress)
    return Zip(f"duel-{duel_id}.zip", BytesIO(zipped))


def _record_of(job: Job) -> Record:
    if job.duel:
        return DuelRecord(sight_of(job.duel, job.owner))
    assert job.imported_id
    return ImportRecord(job.imported_id)
