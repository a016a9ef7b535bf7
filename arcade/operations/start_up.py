"""What a process makes sure of before it serves or works."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from redis import RedisError

from arcade.cache import connect

logger = logging.getLogger(__name__)

MIGRATION_LOCK = 2048


def connect_to_postgres() -> psycopg.Connection:
    """Outside the pool, which would retry for a while and then report only that it gave up."""
    return psycopg.connect(
        **connection.get_connection_params(), autocommit=True, connect_timeout=10
    )


def check_services() -> None:
    try:
        if connection.vendor == "postgresql":
            connect_to_postgres().close()
        else:
            settings.ARCADE_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    except psycopg.OperationalError as error:
        raise ImproperlyConfigured(f"DATABASE_URL does not work. {error}") from None
    try:
        if settings.REDIS_URL:
            connect(settings.REDIS_URL).ping()
    except (RedisError, ValueError) as error:
        raise ImproperlyConfigured(f"REDIS_URL does not work. {error}") from None


@contextmanager
def migration_lock() -> Iterator[None]:
    """Web processes that start together migrate one after another."""
    if connection.vendor != "postgresql":
        yield
        return
    with connect_to_postgres() as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield


def wait_for_migrations() -> None:
    while True:
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        logger.warning("Waiting for `tile-arcade serve` to migrate the database.")
        time.sleep(2)
