"""Settings for an unchanged django-oscar shop, whose state is in the working directory."""

from pathlib import Path

from oscar import INSTALLED_APPS as OSCAR_APPS
from oscar.defaults import *

INSTALLED_APPS = [*OSCAR_APPS, "sorl.thumbnail"]
ROOT_URLCONF = "urls"
SECRET_KEY = "only for a benchmark on loopback"
ALLOWED_HOSTS = ["127.0.0.1"]
SITE_ID = 1
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
OSCAR_ALLOW_ANON_CHECKOUT = True

STATIC_URL, MEDIA_URL, MEDIA_ROOT = "/static/", "/media/", Path.cwd()
DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "oscar.db", "OPTIONS": {"init_command": "PRAGMA synchronous=0"}},
}
EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}}

MIDDLEWARE = [
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "oscar.apps.basket.middleware.BasketMiddleware",
]
PROCESSORS = [
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "django.template.context_processors.request",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.search.context_processors.search_form",
    "oscar.core.context_processors.metadata",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "DIRS": [Path(__file__).with_name("templates")],
        "OPTIONS": {"context_processors": PROCESSORS},
    },
]
