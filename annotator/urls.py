"""Each package's addresses, gathered."""

from django.urls import include, path
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from annotator.accounts.access import public

_PACKAGES = (
    "accounts",
    "projects",
    "jobs",
    "tagsets",
    "rounds",
    "workflow",
    "grid",
    "concordance",
    "retagging",
    "quality",
    "comparison",
    "reports",
    "transfer",
    "backups",
    "api",
    "demo",
    "overview",
    "manual",
)
_catalog = cache_control(private=True, max_age=3600)(JavaScriptCatalog.as_view(packages=[]))

urlpatterns = [
    *(path("", include(f"annotator.{package}.urls")) for package in _PACKAGES),
    path("translations.js", public(_catalog), name="translations"),
]
