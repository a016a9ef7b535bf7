"""The cache of the full set-up: Redis, or this process's memory while Redis is away."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError

from arcade.base import redis_link

_memory = LocMemCache("while-redis-is-away", {"OPTIONS": {"MAX_ENTRIES": 50_000}})


class SharedClient(RedisCacheClient):
    """One pool for the process. Under ASGI, Django's would open one for each request."""

    def get_client(self, key: object = None, *, write: bool = False) -> Any:
        return redis_link.client()


def _or_in_memory(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        if not redis_link.is_away():
            try:
                return method(self, *args, **kwargs)
            except RedisError as error:
                redis_link.note_failure(error)
        return getattr(_memory, method.__name__)(*args, **kwargs)

    return call


class SharedRedisCache(RedisCache):
    @cached_property
    def _cache(self) -> RedisCacheClient:
        return SharedClient([])

    add = _or_in_memory(RedisCache.add)
    get = _or_in_memory(RedisCache.get)
    set = _or_in_memory(RedisCache.set)
    touch = _or_in_memory(RedisCache.touch)
    delete = _or_in_memory(RedisCache.delete)
    incr = _or_in_memory(RedisCache.incr)
    has_key = _or_in_memory(RedisCache.has_key)
    get_many = _or_in_memory(RedisCache.get_many)
    set_many = _or_in_memory(RedisCache.set_many)
    delete_many = _or_in_memory(RedisCache.delete_many)
