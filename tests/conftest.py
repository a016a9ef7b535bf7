import contextlib
import gc
import os
import shutil
import time
import uuid
from datetime import date
from random import Random
from urllib.parse import urlsplit

import psycopg
import pytest
import redis
from django.conf import settings as django_settings
from django.core.cache import cache
from django.db import connection
from django.utils import translation
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect, sync_playwright

from arcade.accounts.models import SiteOptions
from blocks.models import Island
from duels.game.rules.spawns import SEED_BYTES
from duels.review import jobs
from tests import chromium
from tests.blocks.islands import make_usual_island
from tests.clocks import stop_clock
from tests.leaderboards.servers import Community
from tests.site import EMBEDDED, ROOT, Site
from tests.standins.discord import CHANNEL, GUILD, DiscordStandIn
from tests.standins.jev import JevStandIn

pytest.register_assert_rewrite("tests.leaderboards.two_servers", "tests.upgrades.upgrading")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
MIGRATED = django_settings.ARCADE_DATA_DIR / "migrated.sqlite3"
LONGEST_TEST_SECONDS = 180
DATABASE_FIXTURES = {"db", "transactional_db", "new_database"}
LIVE_FIXTURES = {"site", "start_site", "new_database"}


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses.
def pytest_collection_modifyitems(items):
    """What a page does is the same on both set-ups. What a query, socket or task does is not."""
    for test in items:
        is_stored = DATABASE_FIXTURES & {*test.fixturenames} or test.get_closest_marker("django_db")
        if is_stored and "browser" not in test.fixturenames and not test.get_closest_marker("once"):
            test.add_marker("database")


@pytest.hookimpl(tryfirst=True)  # Before xdist hears the order.
def pytest_collection_finish(session):
    """Files with live sites are the slowest. Begun last, one would run on while the cores idle."""
    live = {test.path for test in session.items if LIVE_FIXTURES & {*test.fixturenames}}
    if hasattr(session.config, "workerinput"):
        session.items.sort(key=lambda test: test.path not in live)
    gc.freeze()  # Or each full collection would walk every module and test.


@pytest.hookimpl(wrapper=True, tryfirst=True)  # Outside the timeout.
def pytest_runtest_protocol():
    """At midnight UTC dailies end, and boards and allowances begin anew. So that no test meets
    that by chance, none begins in the minutes before. `pass_days` is for those about midnight."""
    if (left := -time.time() % (24 * 3600)) < LONGEST_TEST_SECONDS:
        time.sleep(left + 1)
    return (yield)


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI"):
        print("\nIn CI, a skipped test is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def empty_cache():
    """With Redis this empties the queues too, so no test inherits another's tasks."""
    if django_settings.REDIS_URL:
        redis.Redis.from_url(django_settings.REDIS_URL).flushdb()
    cache.clear()


@pytest.fixture(autouse=True)
def no_language():
    """The test client leaves its last request's active in this thread."""
    translation.deactivate()


@pytest.fixture(autouse=True)
def worker(monkeypatch):
    """This process has no worker, so it does each job as soon as it has queued it."""
    monkeypatch.setattr(jobs, "enqueue_on_commit", lambda task, job_id: jobs.do(uuid.UUID(job_id)))


@pytest.fixture(autouse=True)
def same_tiles_every_run(request, monkeypatch):
    """For games that begin in this process, so that no test fails by chance. A test should pass on
    any tiles, and each value of TEST_TILES deals others."""
    dice = Random(request.node.nodeid + os.environ.get("TEST_TILES", ""))
    monkeypatch.setattr("duels.seeds.new_seed", lambda: dice.randbytes(SEED_BYTES))


@pytest.fixture
def dailies_to_8192(db):
    """For a test whose figures hold on one peak. A live site obeys this too."""
    SiteOptions.objects.update_or_create(pk=1, defaults={"week_of_peaks_from": date.max})


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """SQLite's file is in this process's own data folder, where a live site looks for it."""
    if connection.vendor != "sqlite":
        request.getfixturevalue("django_db_modify_db_settings_parallel_suffix")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    if connection.vendor == "sqlite":  # For `migrated`, before any test has touched it.
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(MIGRATED)])


@pytest.fixture(scope="session")
def migrated(django_db_setup):
    """Spares a new SQLite site in this folder the seconds that its migrations would take."""

    def fill(folder):
        if MIGRATED.exists():
            shutil.copy(MIGRATED, folder / "arcade.sqlite3")
        return folder

    return fill


@pytest.fixture
def start_site(transactional_db):
    """Start real processes on the test database: `start_site(ARCADE_AGENT_CHECK="off")`."""
    sites = []
    with contextlib.ExitStack() as running:

        def start(**env):
            if url := os.environ.get("DATABASE_URL"):
                test_url = urlsplit(url)._replace(path=connection.settings_dict["NAME"])
                env.setdefault("DATABASE_URL", test_url.geturl())
            if "BLOCKS_SEED" not in env and not Island.objects.exists():
                make_usual_island()
            sites.append(running.enter_context(Site(django_settings.ARCADE_DATA_DIR, **env)))
            return sites[-1]

        yield start
    for site in sites:
        print(site.log())


@pytest.fixture
def site(start_site):
    return start_site()


@pytest.fixture
def new_database():
    """Gives the settings for another empty database of the kind under test."""
    url, names = os.environ.get("DATABASE_URL"), []

    def create():
        if not url:
            return EMBEDDED
        names.append(f"test_{uuid.uuid4().hex}")
        with psycopg.connect(url, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {names[-1]}")
        return EMBEDDED | {"DATABASE_URL": urlsplit(url)._replace(path=names[-1]).geturl()}

    yield create
    for name in names:
        with psycopg.connect(url, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def admin_client(client, admin_user):
    """pytest-django's own would sign in through the rate limiter's backend, which loads no user."""
    client.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def jev(settings):
    """A Jev stand-in, which code in this process calls. Give `jev.env` to `start_site`."""
    with JevStandIn() as stand_in:
        stand_in.env = {
            "TYPESAFE_API_KEY": stand_in.key,
            "TYPESAFE_BASE_URL": stand_in.url,
            "JEV_REQUESTS_PER_MINUTE": 600_000,
        }
        for name, value in stand_in.env.items():
            setattr(settings, name, value)
        yield stand_in


@pytest.fixture
def short_lived_jev(jev):
    """For tests that need Jev's duels ended, however they went."""
    jev.loses_fast = True


@pytest.fixture
def discord(settings):
    """Like `jev`. Its usual channel is approved by the setting."""
    with DiscordStandIn() as stand_in:
        for name, value in stand_in.env.items():
            setattr(settings, name, value)
        settings.DISCORD_ALLOWED_CHANNELS = {(GUILD, CHANNEL)}
        stand_in.env["DISCORD_ALLOWED_CHANNELS"] = f"{GUILD}:{CHANNEL}"
        yield stand_in


@pytest.fixture
def community(db, discord, pass_days):
    return Community(discord, pass_days)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def new_page(browser):
    """Open a page with cookies of its own. A script error or a policy violation fails the test.
    A service worker would hide requests from Playwright's routes, so a test must ask for it."""
    contexts, problems = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**{"service_workers": "block"} | options))
        contexts[-1].on("weberror", lambda error: problems.append(error.error))
        contexts[-1].on("console", note_violation)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(new_page):
    return new_page()


AUDIT_AT_REST = """() => {
  for (const animation of document.getAnimations()) {
    if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
  }
  return axe.run();
}"""


def accessibility_problems(page):
    """Animations are finished first, since text that is fading in has too little contrast."""
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    violations = page.evaluate(AUDIT_AT_REST)["violations"]
    return [(found["id"], [node["html"] for node in found["nodes"]]) for found in violations]


@pytest.fixture
def pass_days(monkeypatch):
    return stop_clock(monkeypatch)
