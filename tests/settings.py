"""The site's own settings, cut off from the developer's `.env`, data folder and keys."""

import atexit
import contextlib
import gc
import os
import shutil
import tempfile
from urllib.parse import urlsplit

gc.set_threshold(10_000, 10, 50)  # As `tile-arcade` does.

DATA_DIR = tempfile.mkdtemp(prefix="arcade-tests-")
atexit.register(shutil.rmtree, DATA_DIR, ignore_errors=True)

for name in list(os.environ):
    if name.startswith(("ARCADE_", "TYPESAFE_", "JEV_", "DISCORD_", "BLOCKS_")):
        del os.environ[name]
os.environ["ARCADE_DATA_DIR"] = DATA_DIR
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps a loop running in this thread.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or its threads spin as each process imports NumPy.
# No test calls a real host, and reading every authority's certificate slows each new HTTP client.
os.environ.pop("SSL_CERT_FILE", None)
os.environ["SSL_CERT_DIR"] = DATA_DIR

# pytest-django gives each test process a database of its own. This does the same for Redis.
if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and os.environ.get("REDIS_URL"):
    own = urlsplit(os.environ["REDIS_URL"])._replace(path=worker.removeprefix("gw"))
    os.environ["REDIS_URL"] = own.geturl()

with contextlib.chdir(DATA_DIR):
    from arcade.settings import *  # noqa: F403
    from arcade.settings import DATABASES, MIDDLEWARE

if not os.environ.get("DATABASE_URL"):
    # A file, not memory, so that threads and a live site share it.
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

# It would list every file for each new test client, and start a loop for each request. Live sites
# have the real settings, and so serve the files.
MIDDLEWARE.remove("arcade.base.middleware.serve_static_files")

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
