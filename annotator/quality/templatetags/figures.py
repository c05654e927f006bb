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
def decimals(words: int) -> int:
    """The fewest with which a single error among so many words still shows, up to two."""
    return (words >= 200) + (words >= 2_000)


@register.filter
def share(value: Share | Estimate | None, most_places: int = 2) -> str:
    """A percentage, with its counts as a tooltip."""
    if not value or not value.words:
        return _UNDEFINED
    counts = f"{value.right:,} / {value.words:,}"
    places = min(most_places, decimals(value.words))
    return SafeString(f'<span title="{counts}">{percent(value.percent, places)}</span>')


@register.filter
def estimate(value: Estimate) -> str:
    """A percentage above its interval."""
    places = min(1, decimals(value.words))
    ends = f" <small>{value.low:.{places}f}\N{EN DASH}{value.high:.{places}f}</small>"
    return SafeString(share(value, places) + (ends if value.words else ""))
