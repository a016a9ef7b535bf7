from django.db import connection


def release_database() -> None:
    """Before a request waits: hand its connection back to the pool, which moves need too."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
