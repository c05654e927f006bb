"""Charts and tables as files."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from annotator.formats.sheets import guard

Cell = str | float | None


def download(
    name: str,
    format: str,
    rows: Callable[[], Iterable[Sequence[Cell]]],
    svg: Callable[[], str] | None = None,
) -> HttpResponse:
    if format == "csv":
        response = HttpResponse(_csv(rows()), content_type="text/csv; charset=utf-8")
    elif format == "svg" and svg:
        response = HttpResponse(svg(), content_type="image/svg+xml")
    else:
        raise Http404
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{format}") or ""
    return response


def _csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Text stays text in a spreadsheet, and figures stay numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_written, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _written(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return guard(cell)
    return cell and round(cell, 3)
