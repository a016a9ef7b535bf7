from datetime import timedelta

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from arcade.base.background import every
from arcade.operations import backups, leaving, retention
from arcade.operations.models import RetentionRun
from duels.models import JevUsage, today

SECONDS_A_TASK = 5
LOST_AFTER = timedelta(seconds=20)


@shared_task
def apply_retention(run_id: int) -> None:
    if retention.work(run_id, SECONDS_A_TASK):
        retention.continue_in_background(run_id)


@every(20)
def sweep_retention() -> None:
    now, policy = timezone.now(), retention.current_policy()
    if (due := policy.next_run_at) and due <= now:
        tonight = {"started_by": "the nightly schedule", "days": retention.days_of(policy)}
        run, is_new = RetentionRun.objects.get_or_create(night=now.date(), defaults=tonight)
        if is_new:
            retention.continue_in_background(run.pk)
    running = RetentionRun.objects.filter(status=RetentionRun.Status.RUNNING)
    for run in running.filter(worked_at__lt=now - LOST_AFTER):
        retention.continue_in_background(run.pk)


@every(600)
def back_up_each_night() -> None:
    backups.back_up_if_due()


@every(15)
def delete_servers_that_asked() -> None:
    leaving.delete_servers(SECONDS_A_TASK)


@every(600)
def sweep_expired() -> None:
    SessionStore.clear_expired()
    JevUsage.objects.filter(day__lt=today()).exclude(account=JevUsage.SITE).delete()
