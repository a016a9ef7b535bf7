from arcade.base.background import every
from duels.review import coaching, imports, jobs


@every(10)
def coach_waiting() -> None:
    """Also queued as each duel ends."""
    coaching.coach_waiting()


@every(10)
def do_jobs() -> None:
    """Also queued with each job."""
    jobs.forget_old()
    jobs.do_waiting()


@every(600)
def forget_old_imports() -> None:
    imports.forget_old_imports()
