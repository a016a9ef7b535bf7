"""/healthz for a load balancer, and /metrics for Prometheus."""

import logging
import secrets
import time
from collections.abc import Iterator
from functools import lru_cache

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from arcade.base import addresses, redis_link
from arcade.base.errors import Forbidden
from arcade.base.pages import json_refusal
from arcade.operations import figures
from duels.tasks import SWEPT_AT

logger = logging.getLogger(__name__)

TRIAL_BYTES = 48 * 1024  # More than a move writes, so that this fails first.
TRIAL_SECONDS = 5
SWEEPS_STOPPED_SECONDS = 30


def background_is_running() -> bool:
    """A sweep needs the schedule, the broker and a `chores` worker, so it vouches for all three.
    That worker's process stops if the thread of any of its queues does."""
    # Not by the cache's own expiry, which a clock that steps back would put off.
    return abs(time.time() - cache.get(SWEPT_AT, 0)) < SWEEPS_STOPPED_SECONDS


@lru_cache(maxsize=1)
def database_takes_writes(period: int) -> bool:
    """On a full disk, reads go on working. Anyone may ask, so it writes once in each `period`."""
    try:
        Session.objects.create(  # An expired one, which is swept up if it is ever left behind.
            session_key=secrets.token_hex(16),
            session_data=secrets.token_hex(TRIAL_BYTES // 2),
            expire_date=timezone.now(),
        ).delete()
    except DatabaseError as error:
        logger.warning("The database takes no writes. Is it down, or its disk full? %s", error)
        return False
    return True


def healthz(request: HttpRequest) -> HttpResponse:
    background = background_is_running()  # First, since it finds out whether Redis is away.
    health = {
        "database": database_takes_writes(int(time.monotonic()) // TRIAL_SECONDS),
        "cache": not redis_link.is_away(),
        "background": background,
    }
    # Restarting a web process would not bring a worker back, so that is reported but not failed.
    return JsonResponse(health, status=200 if health["database"] and health["cache"] else 503)


def doctors_pass() -> str:
    return salted_hmac("doctor", "caller", algorithm="sha256").hexdigest()


def caller(request: HttpRequest) -> HttpResponse:
    """What the proxies said of this request. It names them, so it is for `doctor` alone."""
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {doctors_pass()}"
    ):
        return json_refusal(Forbidden("This is for `tile-arcade doctor`."))
    headers, peer = request.headers, request.META["REMOTE_ADDR"]
    return JsonResponse(
        {
            "hops": addresses.hops(headers),
            "proxies": settings.ARCADE_PROXIES,
            "address": addresses.forwarded(headers, peer),
            "fault": addresses.proxy_fault(headers, peer),
        }
    )


class SiteCollector(Collector):
    """Reads the database, so that any web process answers for the whole site."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        site = figures.now()
        gauges = {
            "duels_active": ("Duels in progress", site.active_duels),
            "duels_live": ("Duels with both seats taken and a recent move", site.live_duels),
            "duels_waiting": ("Challenges that nobody has accepted", site.waiting_duels),
            "duels_paused": ("Duels in which Jev is paused", site.paused_duels),
            "duels_unverified": ("Ended duels that await the verifier", site.unverified_duels),
            "duels_invalid": ("Duels that failed verification", site.failed_verifications),
            "jev_requests_today": ("Requests to Jev this UTC day", site.jev_requests),
            "jev_requests_cap": ("JEV_DAILY_REQUESTS", settings.JEV_DAILY_REQUESTS),
            "jev_cost_today_dollars": ("Estimated from the known tokens", site.jev_cost),
            "background_up": ("1 if a sweep has run lately", background_is_running()),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"arcade_{name}", meaning, value=value)
        delay = GaugeMetricFamily(
            "arcade_queue_delay_seconds", "The longest wait for a worker", labels=["queue"]
        )
        for queue, seconds in site.queue_delay.items():
            delay.add_metric([queue], seconds)
        yield delay


def metrics(request: HttpRequest) -> HttpResponse:
    token, offered = settings.ARCADE_METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (request.user.is_staff or (token and constant_time_compare(offered, f"Bearer {token}"))):
        return json_refusal(Forbidden("Metrics are for staff, or for ARCADE_METRICS_TOKEN."))
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_LATEST)
