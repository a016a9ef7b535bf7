from functools import cache, cached_property
from typing import Any

from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import Redis

TIMEOUT_SECONDS = 2


@cache
def connect(url: str) -> Redis:
    return Redis.from_url(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
    )


class SharedClient(RedisCacheClient):
    _servers: list[str]

    def get_client(self, key: object = None, *, write: bool = False) -> Any:
        return connect(self._servers[0])


class SharedRedisCache(RedisCache):
    """One pool for the process. Under ASGI, Django's backend would open one for each request."""

    _servers: list[str]

    @cached_property
    def _cache(self) -> RedisCacheClient:
        return SharedClient(self._servers)
