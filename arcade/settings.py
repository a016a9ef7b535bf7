"""Django's settings. `.env.example` explains the ones that a host may change."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from arcade.base import environment as env
from arcade.base.static import keep_built_files

django_stubs_ext.monkeypatch()  # Lets annotations such as `ModelAdmin[Duel]` run.
env.load_env_file()

PACKAGE_DIR = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them at its root.
ASSETS_DIR = PACKAGE_DIR / "bundled" if (PACKAGE_DIR / "bundled").exists() else PACKAGE_DIR.parent

# The site

DEBUG = env.switch("ARCADE_DEBUG", False)
ARCADE_DATA_DIR = env.data_folder()
ARCADE_SET_UP = env.switch("ARCADE_SET_UP", False)
SECRET_KEY = env.key("secret.key")
ARCADE_SEED_KEY = env.key("seed.key")
_served_at = env.text("ARCADE_SERVED_AT", "127.0.0.1:8787")  # `serve` sets this.
_default_origin = "http://" + re.sub(r"^(0\.0\.0\.0|\[::\]):", "127.0.0.1:", _served_at)
ARCADE_ORIGIN = env.origin("ARCADE_ORIGIN", _default_origin)
ARCADE_AGENT_CHECK = env.switch("ARCADE_AGENT_CHECK", True)
ARCADE_RATE_LIMITS = env.switch("ARCADE_RATE_LIMITS", True)
ARCADE_CONTACT = env.text("ARCADE_CONTACT")
ARCADE_BACKUPS = env.whole_number("ARCADE_BACKUPS", 7, minimum=0)
ARCADE_METRICS_TOKEN = env.text("ARCADE_METRICS_TOKEN")
ARCADE_ENGINE_THREADS = env.whole_number("ARCADE_ENGINE_THREADS", 2)
BLOCKS_SEED = env.text("BLOCKS_SEED")

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
_origin = urlsplit(ARCADE_ORIGIN)
_port = f":{_origin.port}" if _origin.port else ""
_host = _origin.netloc.removesuffix(_port)
_is_https = _origin.scheme == "https"

ALLOWED_HOSTS = [_host, *LOOPBACK_HOSTS]
CSRF_TRUSTED_ORIGINS = [ARCADE_ORIGIN]
if _host in LOOPBACK_HOSTS:
    CSRF_TRUSTED_ORIGINS += [f"{_origin.scheme}://{host}{_port}" for host in LOOPBACK_HOSTS]
# `serve` speaks plain HTTP, so an https origin means that a proxy stands in front.
ARCADE_PROXIES = env.whole_number("ARCADE_PROXIES", 1 if _is_https else 0, minimum=0)

# Jev

TYPESAFE_API_KEY = env.token("TYPESAFE_API_KEY")
TYPESAFE_BASE_URL = env.typesafe_url()
JEV_MODEL = env.pinned_model("JEV_MODEL", "jev-1.13.0")
JEV_TIMEOUT_MS = env.whole_number("JEV_TIMEOUT_MS", 10_000)
JEV_REQUESTS_PER_MINUTE = env.whole_number("JEV_REQUESTS_PER_MINUTE", 1000)
JEV_DAILY_REQUESTS = env.whole_number("JEV_DAILY_REQUESTS", 50_000)
# Whoever reaches the port can claim to ask for 127.0.0.1, so the origin alone proves nothing.
_reached_at = env.text("ARCADE_PUBLISHED_AT", _served_at).rpartition(":")[0]  # Compose sets this.
JEV_FOR_GUESTS = env.switch("JEV_FOR_GUESTS", {_host, _reached_at} <= {*LOOPBACK_HOSTS})
JEV_PRICE_PER_MILLION_TOKENS = env.price("JEV_PRICE_PER_MILLION_TOKENS", "0.042")

# Discord

DISCORD_CLIENT_ID = env.discord_id("DISCORD_CLIENT_ID")
DISCORD_CLIENT_SECRET = env.token("DISCORD_CLIENT_SECRET")
DISCORD_PUBLIC_KEY = env.public_key("DISCORD_PUBLIC_KEY")
DISCORD_BOT_TOKEN = env.token("DISCORD_BOT_TOKEN")
DISCORD_OWNER_ID = env.text("DISCORD_OWNER_ID")
DISCORD_BASE_URL = env.discord_url()
DISCORD_ALLOWED_CHANNELS = env.channel_pairs("DISCORD_ALLOWED_CHANNELS")
DISCORD_ACTIVITY = env.switch("DISCORD_ACTIVITY", False)
DISCORD_ACTIVITY_ORIGIN = f"https://{DISCORD_CLIENT_ID}.discordsays.com"  # Discord's proxy.
if DISCORD_ACTIVITY and not (DISCORD_CLIENT_ID and DISCORD_CLIENT_SECRET and DISCORD_BOT_TOKEN):
    raise ImproperlyConfigured(
        "DISCORD_ACTIVITY needs DISCORD_CLIENT_ID, DISCORD_CLIENT_SECRET and DISCORD_BOT_TOKEN."
    )

# Storage and messaging: embedded, unless PostgreSQL and Redis are named

DATABASES: dict[str, dict[str, Any]]
if env.text("DATABASE_URL"):
    DATABASES = {"default": env.database("DATABASE_URL") | {"CONN_HEALTH_CHECKS": True}}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": 16,
        "timeout": 5,  # As long as a request waits for its turn.
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "arcade.base.sqlite",
            "NAME": ARCADE_DATA_DIR / "arcade.sqlite3",
            "OPTIONS": {
                # SQLite has no row locks: taking the write lock at BEGIN stands in for them.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }

REDIS_URL = env.service_url("REDIS_URL", "redis", "rediss", "unix")
CACHES: dict[str, dict[str, Any]]
if REDIS_URL:
    CACHES = {"default": {"BACKEND": "arcade.base.cache.SharedRedisCache"}}
    CELERY_BROKER_URL = env.broker_url(REDIS_URL)
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 5.0,
        "socket_connect_timeout": 5.0,
        "polling_interval": 4,  # Seconds that a worker blocks on Redis. A task wakes it at once.
    }
    # Not "default", which every consumer would join: see `arcade.base.sockets.topics`.
    _relay = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5, "health_check_interval": 10}
    CHANNEL_LAYERS = {
        "relay": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [{"address": REDIS_URL, **_relay}]},
        }
    }
else:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 50_000},
        }
    }
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT = "arcade.base.broker:Transport"

CELERY_TASK_DEFAULT_QUEUE = "chores"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # A sweep requeues what is lost.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # With a limit, the thread pool idles until its next poll.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

# Django

INSTALLED_APPS = [
    "duels",
    "duels.heats",
    "leaderboards",
    "leaderboards.ratings.pairing",
    "leaderboards.seasons",
    "duels.learn",
    "duels.review",
    "duels.solo",
    "blocks",
    "arcade.site",
    "arcade.discord",
    "arcade.accounts",
    "arcade.accounts.agents",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "axes",
    "servestatic",
    "solo",
    "arcade.operations",  # Last, so that it can unregister other apps' admin pages.
]

MIDDLEWARE = [
    "arcade.base.middleware.ExplainUnknownHost",
    "arcade.base.middleware.ExplainRedirectLoop",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "arcade.base.middleware.serve_static_files",
    "arcade.base.middleware.StoreNothing",
    "arcade.base.middleware.loosen_policy_for_admin",
    "arcade.base.middleware.KeepNewerSession",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "arcade.base.languages.ChooseLanguage",
    "arcade.base.waiting.take_turns",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "axes.middleware.AxesMiddleware",
    "arcade.site.activity.for_discords_frame",
    "arcade.base.middleware.ForgiveTypedAddresses",
    "arcade.base.middleware.RefusalPages",
]

ROOT_URLCONF = "arcade.urls"
ASGI_APPLICATION = "arcade.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

LANGUAGE_CODE = "en"
LANGUAGES = [  # Each by its own name. See docs/translating.md.
    ("en", "English"),
    ("es", "Español"),
    ("es-mx", "Español (México)"),  # The same words, with a decimal point.
    ("fr", "Français"),
    ("pt-br", "Português (Brasil)"),
    ("zh-hans", "简体中文"),
]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "arcade.site.context.for_every_page",
            ]
        },
    }
]

STATIC_URL = "/static/"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "arcade.base.static.Storage"},
}
STATICFILES_DIRS = [ASSETS_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ADD_HEADERS_FUNCTION = keep_built_files
SERVESTATIC_MAX_AGE = 0  # For any other, whose name says nothing of its version.

AUTH_USER_MODEL = "accounts.Player"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_COOKIE_AGE = 90 * 24 * 3600  # A guest's cookie is their only key to their duels.

ACCOUNT_USER_MODEL_EMAIL_FIELD = None
ACCOUNT_SIGNUP_FIELDS = ["username*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
SOCIALACCOUNT_ADAPTER = "arcade.flows.signing_in.SignIn"
SOCIALACCOUNT_PROVIDERS = {"discord": {"provider_class": "arcade.discord.sign_in.Provider"}}
SOCIALACCOUNT_LOGIN_ON_GET = True  # A launch link leads straight to Discord's consent page.
LOGOUT_REDIRECT_URL = "/"

AXES_ENABLED = ARCADE_RATE_LIMITS
AXES_ONLY_ADMIN_SITE = True
AXES_ENABLE_ADMIN = False  # Its pages would show what was typed into a failed login.
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # Hours.
AXES_CLIENT_IP_CALLABLE = "arcade.base.limits.client_address"
AXES_DISABLE_ACCESS_LOG = True

# Security

MAX_REQUEST_BYTES = 8 * 1024 * 1024  # The longest game's bundle, gzipped, has under 7 MB.
MAX_HEADER_BYTES = 32 * 1024
MAX_SOCKET_MESSAGE_BYTES = 4096
MAX_SOCKET_MESSAGES_A_SECOND = 1000
MAX_SOCKET_UNREAD_BYTES = 1024 * 1024
MAX_SOCKETS_AN_ADDRESS = 300  # In each web process. Room for a classroom with several tabs each.
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024  # A body, less its files.
CSRF_FAILURE_VIEW = "arcade.base.pages.csrf_failure"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _is_https
if _is_https:
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _origin.netloc
    # HSTS for subdomains and for preload lists is the domain owner's to promise, not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "form-action": [SELF, DISCORD_BASE_URL],
    }
}

# There is no access log: addresses can hold launch and invitation tokens.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "channels_redis": {"level": "CRITICAL"},  # It would log each second of Redis's absence.
    },
}

UNFOLD = {
    "SITE_TITLE": "Tile Arcade",
    "SITE_HEADER": "Tile Arcade",
    "SITE_ICON": f"{STATIC_URL}arcade/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}arcade/icon.svg"}],
    "STYLES": [f"{STATIC_URL}operations/admin.css"],
    "COLORS": {"primary": {"400": "#f386a1", "500": "#e551ba", "600": "#ad1a82", "700": "#8c1569"}},
    "DASHBOARD_CALLBACK": "arcade.operations.dashboard.add_figures",
}
