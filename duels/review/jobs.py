"""Work that goes through whole journals, which a request hands to a worker.

The request waits for the outcome. With `Prefer: respond-async` it gets 202 at once instead, and an
address that gives the progress until it gives that same outcome.
"""

import json
import logging
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from io import SEEK_END
from typing import IO, Any, NamedTuple
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from arcade.accounts.callers import caller_of
from arcade.base.background import enqueue_on_commit
from arcade.base.english import english
from arcade.base.errors import NotFound, Refusal, TooManyRequests
from arcade.base.pages import ServerError
from arcade.base.progress import Progress
from arcade.base.types import Json
from arcade.base.waiting import release_database
from duels.review.errors import JobGone, JobStalled
from duels.review.models import Job, JobChunk
from duels.viewing import downloads

logger = logging.getLogger(__name__)

MOST_UNFINISHED = 20
PATIENCE = timedelta(minutes=2)  # For a worker to take a job, and then between its reports.
LIFETIME = timedelta(minutes=10)  # Since it was last heard of.
POLL_SECONDS = 0.1
CHUNK_BYTES = 256 * 1024


class Answer(NamedTuple):
    body: Json
    status: int = 200


class Zip(NamedTuple):
    name: str
    file: IO[bytes]


Work = Callable[[Job, Progress], Answer | Zip]


def run(request: HttpRequest, work: Work, **subject: Any) -> HttpResponseBase:
    job = _queue(work, owner=caller_of(request), language=get_language(), **subject)
    if "respond-async" in request.headers.get("Prefer", ""):
        return _progress(job)
    while not _is_settled(job := find(request, job.pk)):
        release_database()
        time.sleep(POLL_SECONDS)
    return response_for(job)


def find(request: HttpRequest, job_id: UUID) -> Job:
    if not (job := Job.objects.defer("given").filter(pk=job_id).first()):
        raise JobGone
    if job.owner_id and job.owner != caller_of(request):
        raise NotFound
    return job


def response_for(job: Job) -> HttpResponseBase:
    if not _is_settled(job):
        return _progress(job)
    if job.status is None:
        raise JobStalled
    if not job.zip_name:
        return JsonResponse(json.loads(job.reply), status=job.status)
    keys = list(job.chunks.order_by("pk").values_list("pk", flat=True))
    return downloads.attachment(_chunks(job, keys), job.zip_name, "application/zip")


def do(job_id: UUID) -> None:
    """Once, however often it is asked for, and not if its owner has been told that it stalled."""
    awaited = Job.objects.filter(pk=job_id, heard_at__gt=timezone.now() - PATIENCE)
    if awaited.filter(is_taken=False).update(is_taken=True) and (job := awaited.first()):
        with override(job.language):
            _do(job)


def forget_old() -> None:
    Job.objects.filter(heard_at__lt=timezone.now() - LIFETIME).only("pk").delete()


def _queue(work: Work, **fields: Any) -> Job:
    now = timezone.now()
    if Job.objects.filter(status=None, heard_at__gt=now - PATIENCE).count() >= MOST_UNFINISHED:
        busy = _("The site is busy with other replays. Try again in a few seconds.")
        raise TooManyRequests(busy, retry_after=5)
    job = Job.objects.create(work=f"{work.__module__}.{work.__name__}", heard_at=now, **fields)
    enqueue_on_commit("duels.review.tasks.do_job", str(job.pk))
    return job


def _is_settled(job: Job) -> bool:
    return job.status is not None or timezone.now() - job.heard_at > PATIENCE


def _progress(job: Job) -> HttpResponse:
    url = f"/api/v1/jobs/{job.pk}"
    stage = _(job.stage) if job.stage else _("Waiting for a worker")
    body = {"url": url, "stage": stage, "share": job.share}
    return JsonResponse(body, status=202, headers={"Location": url})


def _chunks(job: Job, keys: list[int]) -> Iterator[bytes]:
    for key in keys:
        _update(job)  # A slow download must outlive the sweep.
        yield bytes(JobChunk.objects.get(pk=key).content)


def _update(job: Job, **fields: Any) -> int:
    return Job.objects.filter(pk=job.pk).update(heard_at=timezone.now(), **fields)


def _note_progress(job: Job, stage: str, share: float) -> None:
    if not _update(job, stage=stage, share=share):
        raise JobGone


def _do(job: Job) -> None:
    progress = Progress(partial(_note_progress, job))
    try:
        outcome = import_string(job.work)(job, progress)
        if isinstance(outcome, Zip):
            _store(job, outcome, progress)
            return
    except Refusal as refusal:
        outcome = Answer(refusal.as_json(), refusal.status)
    except Exception:
        if Job.objects.filter(pk=job.pk).exists():  # Or its owner or duel was deleted under it.
            logger.exception("Job %s failed.", job.work)
        outcome = Answer(ServerError().as_json(), ServerError.status)
    _update(job, status=outcome.status, reply=json.dumps(outcome.body), given=b"")


def _store(job: Job, made: Zip, progress: Progress) -> None:
    """In the database, since a worker and a web process may share no folder."""
    with made.file as file:
        count = file.seek(0, SEEK_END) // CHUNK_BYTES + 1
        file.seek(0)
        chunks = iter(partial(file.read, CHUNK_BYTES), b"")
        for chunk in progress.through(english("Saving the zip"), chunks, count):
            JobChunk.objects.create(job=job, content=chunk)
    _update(job, status=200, zip_name=made.name)
