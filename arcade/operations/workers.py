"""Runs Celery's workers and schedule as threads: inside `serve`, or in processes of their own."""

import time
from threading import Thread
from typing import Any

from celery.beat import Scheduler, Service
from celery.worker import WorkController
from django.conf import settings

from arcade.base.background import SCHEDULE, app, make_app
from arcade.base.use import is_in_use, note_use
from duels.game.minds.engine import warm_up
from duels.machines import engine

LONGEST_REST_SECONDS = 20  # Between sweeps, while nobody is using the site.
JEV_THREADS = 16  # They mostly wait for the network.
QUEUES = {  # With the threads of each.
    "engine": settings.ARCADE_ENGINE_THREADS,
    "jev": JEV_THREADS,
    "clocks": 2,  # Duels' and nights'. Nothing slow belongs here.
    "verifying": 2,  # One replays while the other writes.
    "jobs": 1,  # Which bounds their memory.
    "coaching": 1,
    "packing": 1,
    "chores": 4,
}
ROLES = {
    "engine": ["engine"],
    "jev": ["jev"],
    "chores": [queue for queue in QUEUES if queue not in ("engine", "jev")],
}


def start_worker(queue: str) -> Thread:
    # Now, rather than in the middle of somebody's duel.
    if queue == "engine":
        engine.warm_up()
    elif queue == "jev" and settings.TYPESAFE_API_KEY:
        warm_up()
    # Celery keeps the choice of queues on the app, so each worker in a process needs its own.
    worker = WorkController(
        app=make_app(is_main=False),
        hostname=f"{queue}@arcade",
        queues=[queue],
        pool_cls="threads",
        concurrency=QUEUES[queue],
        use_eventloop=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    thread = Thread(target=worker.start, name=f"worker-{queue}", daemon=True)
    thread.start()
    return thread


class Pacing(Scheduler):
    """It keeps no file. Tasks that run seldom note their last run in the database."""

    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery's own wakes 10 ms before each task is due, and spins until it is."""
        return n

    def tick(self, *args: Any, **kwargs: Any) -> float:
        if wait := super().tick(*args, **kwargs):  # So all that was due has been sent.
            for _ in range(LONGEST_REST_SECONDS):
                if is_in_use():
                    break
                time.sleep(1)
                wait = 0
        return wait


def start_schedule() -> Thread:
    app.loader.import_default_modules()
    app.conf.beat_schedule = SCHEDULE
    note_use()  # After a restart, there may be work to catch up on.
    beat = Service(app, max_interval=1, scheduler_cls=Pacing)
    thread = Thread(target=beat.start, name="beat", daemon=True)
    thread.start()
    return thread
