from uuid import UUID

from celery import shared_task

from arcade.base.background import every
from duels.review import coaching, imports, jobs
from duels.review.models import Job


@every(10, queue="coaching")
def coach_waiting() -> None:
    """Also queued as each duel is verified, or a player asks."""
    coaching.coach_waiting()
    coaching.get_ready()


@shared_task
def do_job(job_id: str) -> None:
    jobs.do(UUID(job_id))


@every(10, queue="jobs")
def do_jobs() -> None:
    """Those whose own task was lost."""
    jobs.forget_old()
    lost = Job.objects.filter(is_taken=False).order_by("heard_at")
    for job_id in list(lost.values_list("pk", flat=True)):
        jobs.do(job_id)


@every(600)
def forget_old_imports() -> None:
    imports.forget_old_imports()
