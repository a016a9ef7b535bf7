import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from arcade.base import pools
from arcade.base.pools import ChildLost, Pool
from arcade.base.progress import Progress
from blocks.world import terrain
from duels.game.minds import engine
from duels.game.record.bundle import TooLarge
from tests.duels.processes import children_of, is_running
from tests.site import ROOT, wait_for

CHILDREN = Pool(size=1, niceness=1)

pytestmark = [pytest.mark.django_db, pytest.mark.once]  # A caller hands back its connection.


def refuse():
    raise TooLarge("The file holds more than 1 MB.")


def die_once(mark):
    if not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "done"


def send_much(mark, progress):
    if not mark.exists():
        mark.touch()
        progress.report(str(os.getpid()), 1)
    return bytes(10**7)


def report_for_ever(progress):
    while True:
        progress.report("Working", 0.5)


def work_for_ever(mark):
    Path(mark).touch()
    while True:
        pass


def has_numba():
    return "numba" in sys.modules


def make_an_island():
    terrain.generate("small")


@pytest.mark.parametrize("work", [engine.warm_up, make_an_island])
def test_a_child_that_had_to_compile_begins_afresh_and_one_that_loaded_stays(
    work, tmp_path, monkeypatch
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))  # As empty as on a new server.
    pool = Pool(size=1, niceness=1)
    child = pool.run(os.getpid)
    pool.run(work)
    assert not pool.run(has_numba)
    pool.run(work)
    assert pool.run(has_numba)
    assert pool.run(os.getpid) == child
    pool.places.get().end()


def test_an_error_arrives_as_it_was_raised():
    with pytest.raises(TooLarge) as raised:
        CHILDREN.run(refuse)
    assert (str(raised.value), raised.value.seq) == ("The file holds more than 1 MB.", None)


def test_work_whose_child_dies_is_done_again_but_not_for_ever(tmp_path):
    assert CHILDREN.run(die_once, tmp_path / "mark") == "done"
    with pytest.raises(ChildLost) as lost:
        CHILDREN.run(os._exit, 1)
    assert (lost.value.status, lost.value.headers) == (503, {"Retry-After": "1"})
    assert CHILDREN.run(os.getppid) == os.getpid()


def test_a_child_that_never_answers_is_given_up(monkeypatch):
    silent = CHILDREN.run(os.getpid)
    with monkeypatch.context() as impatient:
        impatient.setattr(pools, "LOST_AFTER_SECONDS", 0.2)
        with pytest.raises(ChildLost):
            CHILDREN.run(signal.pause)
    assert not is_running(silent)
    assert CHILDREN.run(os.getpid) != silent


def test_a_child_that_is_killed_halfway_through_its_result_is_replaced_at_once(tmp_path):
    class Killer:
        """The result is far more than the line holds, so the child is still writing it."""

        def tell(self, stage, share):
            child = psutil.Process(int(stage))
            wait_for(lambda: child.status() == psutil.STATUS_SLEEPING)
            child.kill()

    threads = threading.active_count()
    assert CHILDREN.run(send_much, tmp_path / "mark", progress=Killer()) == bytes(10**7)
    assert threading.active_count() <= threads


def test_children_that_died_while_idle_cost_no_work():
    pair = Pool(size=2, niceness=1)
    for child in [pools.Child(1), pools.Child(1)]:
        child.process.kill()
        child.process.wait()
        pair.places.put(child)
    assert pair.run(os.getppid) == os.getpid()


def test_a_caller_who_gives_up_frees_the_child_for_the_next():
    def give_up(stage, share):
        raise InterruptedError(f"{stage} {share}")

    with pytest.raises(InterruptedError, match=r"Working 0\.5"):
        CHILDREN.run(report_for_ever, progress=Progress(give_up))
    assert CHILDREN.run(str, "second") == "second"


def test_a_child_dies_with_its_parent_in_the_middle_of_its_work(tmp_path):
    script = f"import sys, {__name__} as test; test.CHILDREN.run(test.work_for_ever, sys.argv[1])"
    env = os.environ | {"PYTHONPATH": str(ROOT)}  # So that its child finds this module too.
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "mark"], env=env) as parent:
        try:
            wait_for((tmp_path / "mark").exists)
            [child] = children_of(parent.pid)
        finally:
            parent.kill()
    wait_for(lambda: not is_running(child))


def test_a_child_imports_neither_django_nor_the_current_folder(tmp_path):
    folder, program = tmp_path / "downloads", tmp_path / "program.py"
    folder.mkdir()
    for name in ("pickle", "socket", "traceback"):
        (folder / f"{name}.py").write_text("open('imported', 'w')")
    program.write_text(
        "import os, django.conf\n"
        "django.conf.settings.configure()\n"
        "from arcade.base.pools import VERIFYING\n"
        "print(VERIFYING.run(eval, \"'django' in __import__('sys').modules\"), flush=True)\n"
        "os._exit(0)\n"  # As `serve` ends.
    )
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    done = subprocess.run([sys.executable, program], cwd=folder, env=env, capture_output=True)
    assert (done.stdout, done.stderr) == (b"False\n", b"")
    assert not (folder / "imported").exists()
