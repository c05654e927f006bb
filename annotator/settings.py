"""The one settings file. docs/settings.md lists the environment variables that it reads."""

import secrets

import dj_database_url
from filelock import FileLock

from annotator import environment, paths

HOME = paths.home()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


def _stored_secret_key() -> str:
    file = HOME / "secret-key"
    with FileLock(HOME / "secret-key.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()


SECRET_KEY = environment.secret_key() or _stored_secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# Where other people reach the site, for links that are passed on. Empty: as the request came.
_address = environment.site_address()
SITE_ADDRESS = _address.geturl()
if _address.hostname:
    ALLOWED_HOSTS.append(
        f"[{_address.hostname}]" if ":" in _address.hostname else _address.hostname
    )
    CSRF_TRUSTED_ORIGINS = [SITE_ADDRESS]

# Tagloop itself speaks plain HTTP, so an HTTPS address means that a proxy stands before it.
BEHIND_PROXY = _address.scheme == "https"
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _address.netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 60 * 60 * 24 * 180
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "template_partials",
    "annotator.accounts",
    "annotator.projects",
    "annotator.jobs",
    "annotator.tagsets",
    "annotator.corpus",
    "annotator.rounds",
    "annotator.retagging",
    "annotator.quality",
    "annotator.comparison",
    "annotator.transfer",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "annotator.compression.Compression",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.request_log.log_slow_requests",
    "annotator.headers.protect_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotator.projects.access.membership",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
        },
    }
]

if _database := environment.database_address():
    DATABASES = {
        "default": dj_database_url.parse(_database, conn_max_age=600, conn_health_checks=True)
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(HOME / "tagloop.sqlite3"),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A transaction that read first could not wait for the write lock, only fail.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # FULL makes a commit survive a power cut; macOS needs fullfsync for the same.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
                " PRAGMA fullfsync=ON; PRAGMA cache_size=-20000;"
                # Otherwise the log keeps, for good, the size that a long backup let it reach.
                " PRAGMA journal_size_limit=64000000",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = environment.address("CELERY_BROKER_URL", ("redis", "rediss"), "redis://host/0")
# One `tagloop serve` has the data to itself, with one worker for each lane.
SOLE_SERVER = not _database and not CELERY_BROKER_URL
WORKER_TIMEOUT = environment.seconds("TAGLOOP_WORKER_TIMEOUT", 60)

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# Browsers share cookies between the ports of one host, so the usual names would meet other sites'.
SESSION_COOKIE_NAME = "tagloop_session"
CSRF_COOKIE_NAME = "tagloop_csrf"
SESSION_COOKIE_AGE = 60 * 60 * 24 * 60
# Browsers ignore this header over plain HTTP, and complain of it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_PROXY else None

# A whole classroom may share one address, so one person's mistakes must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "annotator.accounts.forms.attempted_name"
AXES_CLIENT_IP_CALLABLE = "annotator.accounts.clients.client_address"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.STATIC]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "files"
STORAGES = {
    "default": environment.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "annotator": {"level": environment.log_level("WARNING" if SOLE_SERVER else "INFO")},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
