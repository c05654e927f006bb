"""Compressing responses, for poor connections."""

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

_PACKED = (".zip", ".xlsx", ".docx", ".model")


class Compression(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        """A packed file would hardly shrink, and the browser could not show how much is left."""
        if isinstance(response, FileResponse) and response.filename.endswith(_PACKED):
            return response
        return super().process_response(request, response)
