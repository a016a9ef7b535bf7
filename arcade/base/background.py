"""The Celery app. Its queues are in `arcade.operations.workers`."""

import os
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from celery import Celery, Task, schedules, shared_task
from django.conf import settings
from django.db import transaction

from arcade.base import redis_link
from arcade.base.use import note_use

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arcade.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

FOUND_WORK_SECONDS = 0.2  # A sweep that takes this long may have left more for its next run.
ROUTES = {  # For `enqueue_on_commit`. The default is `chores`.
    "duels.tasks.play_engine": {"queue": "engine"},
    "duels.tasks.play_jev": {"queue": "jev"},
    "duels.tasks.verify_duel": {"queue": "verifying"},
    "duels.review.tasks.do_job": {"queue": "jobs"},
    "duels.review.tasks.coach_waiting": {"queue": "coaching"},
}


def make_app(*, is_main: bool) -> Celery:
    import_path = sys.path.copy()
    made = Celery("arcade", set_as_current=is_main)
    # Celery has put the current folder first, so `verify` in Downloads would run what lies there.
    sys.path[:] = import_path
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.conf.task_routes = ROUTES
    made.autodiscover_tasks()
    return made


app = make_app(is_main=True)
app.set_default()


def _steady_now() -> datetime:
    """The schedule needs only the time between runs. By the real clock, a step back of an hour
    would stop every sweep for an hour."""
    return datetime.fromtimestamp(time.monotonic(), UTC)


def every(seconds: float, queue: str = "chores") -> Callable[[Callable[[], None]], Any]:
    """Make a function in an app's `tasks.py` a task that runs on a schedule. A run that has waited
    out its own interval is dropped, since the next has overtaken it."""

    def schedule(function: Callable[[], None]) -> Any:
        name = f"{function.__module__}.{function.__name__}"

        @shared_task(name=name, bind=True)
        def task(self: "Task[[], None]") -> None:
            # Celery checks this as a task arrives, but not after its wait for a thread.
            expires = self.request.expires
            if not expires or datetime.now(UTC) < datetime.fromisoformat(str(expires)):
                began = time.monotonic()
                function()
                if time.monotonic() - began > FOUND_WORK_SECONDS:
                    note_use()

        steadily = schedules.schedule(seconds, nowfun=_steady_now)
        options = {"queue": queue, "expires": seconds}
        SCHEDULE[name] = {"task": name, "schedule": steadily, "options": options}
        return task

    return schedule


SCHEDULE: dict[str, dict[str, Any]] = {}


def enqueue_on_commit(task_name: str, *args: Any, **options: Any) -> None:
    """Queue a task once the transaction commits. It may be lost, so a sweep must cover for it."""
    transaction.on_commit(partial(_enqueue, task_name, *args, **options))


def _enqueue(task_name: str, *args: Any, **options: Any) -> None:
    send = partial(app.send_task, task_name, args, ignore_result=True, **options)
    if settings.REDIS_URL:
        redis_link.send_later(send)
    else:
        send()
