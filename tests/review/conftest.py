import pytest

from duels.review import jobs


@pytest.fixture(autouse=True)
def worker(monkeypatch):
    """This process has no worker, so it does each job as soon as it has queued it."""
    monkeypatch.setattr(jobs, "enqueue_on_commit", lambda task: jobs.do_waiting())
