"""A throwaway live site for a benchmark. It never touches a real database."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit

import django
import psutil
import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.models import Q
from django.test.utils import setup_databases, teardown_databases

from tests.site import Site, wait_for

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()


@contextmanager
def throwaway_site(under: Sequence[str] = (), **env: str) -> Iterator[Site]:
    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    settings.BLOCKS_SEED = "benchmark"
    if url := os.environ.get("DATABASE_URL"):
        env["DATABASE_URL"] = urlsplit(url)._replace(path=connection.settings_dict["NAME"]).geturl()
    try:
        started = time.perf_counter()
        call_command("make_island")
        print(f"The island was made in {time.perf_counter() - started:.1f} s.")
        with Site(settings.ARCADE_DATA_DIR, under, **env) as site:
            try:
                yield site
            except Exception:
                print(site.log())
                raise
    finally:
        if connection.vendor == "postgresql":  # Any thread may have left a connection open.
            connection.close_pool()  # type: ignore[attr-defined]
            with psycopg.connect(url, autocommit=True) as server:
                ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
                server.execute(ending, [connection.settings_dict["NAME"]])
        teardown_databases(databases, verbosity=0)


def processor_seconds(processes: list[psutil.Process]) -> float:
    return sum(times.user + times.system for times in (each.cpu_times() for each in processes))


def let_settle() -> None:
    """So that the next trial does not pay for this one's background work."""
    from duels.models import AWAITS_PACKING, Duel
    from duels.review.models import Study

    is_busy = Q(machine_due_at__isnull=False) | Q(ended_at__isnull=False, verified=None)

    def is_settled() -> bool:
        is_done = not Duel.objects.filter(is_busy | AWAITS_PACKING).exists()
        Study.objects.exclude(coach_due_at=None).update(coach_due_at=None)
        return is_done

    wait_for(is_settled, 600)
