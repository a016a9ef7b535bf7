"""Which queue a task goes to, and what becomes of a sweep that has waited there."""

import os
import signal
from datetime import UTC, datetime, timedelta

import pytest

from arcade.base.background import SCHEDULE, app
from arcade.operations import health, workers
from duels import tasks
from duels.models import Duel
from tests.duels.processes import children_of
from tests.duels.remote import Remote
from tests.site import wait_for


def queues_of_tasks():
    app.loader.import_default_modules()
    ours = [name for name in app.tasks if not name.startswith("celery.")]
    routed = {name: app.amqp.router.route({}, name)["queue"].name for name in ours}
    return routed | {name: entry["options"]["queue"] for name, entry in SCHEDULE.items()}


def tasks_on(queue):
    return {name.rpartition(".")[2] for name, its in queues_of_tasks().items() if its == queue}


def test_the_three_roles_serve_every_task():
    served = {queue for role in ("engine", "jev", "chores") for queue in workers.ROLES[role]}
    assert served == set(queues_of_tasks().values())


def test_clocks_and_verifying_share_their_queues_with_nothing():
    assert tasks_on("clocks") == {"sweep", "advance_nights"}
    assert tasks_on("verifying") == {"verify_duel", "sweep_unverified"}


@pytest.mark.django_db
@pytest.mark.parametrize(("hours_left", "runs"), [(1, True), (-1, False)])
def test_a_sweep_that_was_overtaken_is_dropped(hours_left, runs):
    expires = datetime.now(UTC) + timedelta(hours=hours_left)
    tasks.sweep.push_request(expires=expires.isoformat())
    try:
        tasks.sweep.run()
    finally:
        tasks.sweep.pop_request()
    assert health.background_is_running() is runs


def test_duels_are_verified_while_packing_and_coaching_are_stuck(site):
    def end_a_duel():
        player.start()
        player.post("resign")
        return Duel.objects.filter(pk=player.duel["id"])

    player, parent = Remote(site), site.processes["worker" if site.is_full else "web"].pid
    wait_for(end_a_duel().filter(packed=True).exists, 180)
    humblest = max(children_of(parent), key=lambda pid: (os.getpriority(os.PRIO_PROCESS, pid), pid))
    os.kill(humblest, signal.SIGSTOP)
    try:
        for _ in range(6):
            wait_for(end_a_duel().filter(verified=True, packed=None).exists, 60)
    finally:
        os.kill(humblest, signal.SIGCONT)
    wait_for(lambda: not Duel.objects.filter(packed=None).exists(), 180)
