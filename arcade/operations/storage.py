"""How much room the database takes, by what it holds."""

from collections import Counter

from django.core.cache import cache
from django.db import OperationalError, connection

CACHE_SECONDS = 300  # SQLite must read every page to answer.
OTHER = "Everything else"
KINDS_BY_TABLE_PREFIX = {
    "duels_event": "Journals",
    "duels_packedpart": "Journals",
    "duels_": "Duels",
    "review_timing": "Browser timing",
    "review_": "Analyses and imports",
    "leaderboards_": "Leaderboards",
    "solo2048_": "Solo games",
    "blocks_change": "The world's change log",
    "blocks_chatline": "Chat",
    "blocks_": "The island",
    "accounts_": "Accounts",
    "agents_": "Accounts",
    "django_session": "Accounts",
}
TABLE_SIZES = {
    "postgresql": "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables",
    "sqlite": "SELECT tbl_name, pgsize FROM dbstat('main', 1) JOIN sqlite_master USING (name)",
}
SQLITE_TOTAL = "SELECT '', page_count * page_size FROM pragma_page_count, pragma_page_size"


def by_kind() -> list[tuple[str, int]]:
    return cache.get_or_set("storage-by-kind", _measure, CACHE_SECONDS) or []


def _measure() -> list[tuple[str, int]]:
    with connection.cursor() as cursor:
        try:
            cursor.execute(TABLE_SIZES[connection.vendor])
        except OperationalError:  # Some builds of SQLite lack `dbstat`.
            cursor.execute(SQLITE_TOTAL)
        tables = cursor.fetchall()
    sizes: Counter[str] = Counter()
    for table, size in tables:
        kinds = (kind for prefix, kind in KINDS_BY_TABLE_PREFIX.items() if table.startswith(prefix))
        sizes[next(kinds, OTHER)] += size
    return sizes.most_common()
