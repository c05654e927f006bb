"""Figures in tables. Django's own filters for numbers are too slow for a thousand cells."""

from django import template
from django.utils.safestring import SafeString

from annotator.rounds.figures import Share
from taggers.comparison.results import Estimate

register = template.Library()
_UNDEFINED = "—"


@register.filter
def number(value: float | None, places: int = 0) -> str:
    return _UNDEFINED if value is None else SafeString(f"{value:z,.{places}f}")


@register.filter
def percent(value: float | None, places: int = 1) -> str:
    return _UNDEFINED if value is None else SafeString(f"{value:.{places}f}%")


@register.filter
def share(value: Share | Estimate | None, places: int = 2) -> str:
    """A percentage, with its counts as a tooltip."""
    if not value or not value.words:
        return _UNDEFINED
    counts = f"{value.right:,} / {value.words:,}"
    return SafeString(f'<span title="{counts}">{percent(value.percent, places)}</span>')


@register.filter
def estimate(value: Estimate) -> str:
    """A percentage above its interval."""
    ends = f" <small>{value.low:.1f}\N{EN DASH}{value.high:.1f}</small>" if value.words else ""
    return SafeString(share(value, 1) + ends)
