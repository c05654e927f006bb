"""Headers that every page carries."""

import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# The nonce is for the one style element that carries a language's fonts.
_POLICY = (
    "default-src 'self'; style-src 'self' 'nonce-{nonce}';"
    " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def protect_pages(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        nonce = request.META["STYLE_NONCE"] = secrets.token_urlsafe(16)
        response = respond(request)
        response["Content-Security-Policy"] = _POLICY.format(nonce=nonce)
        # Back must not show tags that have changed since, or pages of someone who has signed out.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware
