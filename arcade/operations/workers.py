"""Runs Celery's workers and schedule as threads: inside `serve`, or in processes of their own."""

from threading import Thread

from celery.beat import Scheduler, Service
from celery.worker import WorkController
from django.conf import settings

from arcade.base.background import SCHEDULE, app, make_app
from duels.game.minds.engine import warm_up
from duels.machines import engine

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


def start_schedule() -> Thread:
    app.loader.import_default_modules()
    app.conf.beat_schedule = SCHEDULE
    # The plain scheduler keeps no file. Tasks that run seldom note their last run in the database.
    beat = Service(app, max_interval=1, scheduler_cls=Scheduler)
    thread = Thread(target=beat.start, name="beat", daemon=True)
    thread.start()
    return thread
