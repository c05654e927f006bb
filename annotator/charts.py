"""Charts as SVG. Their labels stay text, so the browser shapes them in any script.

A plotting library takes longer to import than a whole page may take, and brings its own fonts.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, cycle, pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from django.utils.safestring import SafeString

_WIDTH, _HEIGHT = 750, 290
_LEFT, _RIGHT, _TOP, _BOTTOM = 78, 742, 36, 246
_LEGEND_WIDTH, _LEGEND_COLUMNS = 180, 4
_MOST_TICKS = 20
_CELL, _LETTER = 30, 8
_SHADES = ("#f4f4f4", "#feeddc", "#fdd5ad", "#fdb576", "#fd9243")


class _Look(NamedTuple):
    """Lines differ by more than colour."""

    # A token of site.css, which follows the theme, and the colour on paper.
    token: str
    colour: str
    dashes: str = "none"
    # A path round the point.
    marker: str = ""

    def paint(self, *, in_page: bool) -> str:
        return f"var(--{self.token})" if in_page else self.colour


_INK = _Look("ink", "#1c2129")
_LOOKS = (
    _Look("accent", "#0b6b63", "none", "m-3 0a3 3 0 0 0 6 0a3 3 0 0 0-6 0"),
    _Look("change", "#2b4bb0", "6 3", "m-3-3h6v6h-6z"),
    _Look("doubt", "#b45309", "2 3", "m0-4l4 7h-8z"),
    _Look("error", "#a4262c", "8 3 2 3", "m0-4l4 4l-4 4l-4-4z"),
    _Look("muted", "#5a6270", "none", "m0 4l4-7h-8z"),
)


class Series(NamedTuple):
    label: str
    # None leaves a gap.
    values: Sequence[float | None]
    # For each value, the low and high ends of its error bar, or None for no bar.
    intervals: Sequence[tuple[float, float] | None] = ()


class _Scale(NamedTuple):
    low: float
    high: float
    start: int
    end: int

    def at(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)


class LineChart(NamedTuple):
    x_label: str
    xs: Sequence[int]
    y_label: str
    series: Sequence[Series]
    percents: bool = True
    # A footnote's sign, above some of the xs.
    marks: Mapping[int, str] = {}

    def svg(self, *, in_page: bool = True) -> SafeString:
        ink = _INK.paint(in_page=in_page)
        svg = _canvas(_WIDTH, _HEIGHT, f"{self.y_label} / {self.x_label}", ink)
        step = (max(self.xs) - min(self.xs)) / max(1, len(self.xs) - 1) or 1
        x = _Scale(min(self.xs) - step / 2, max(self.xs) + step / 2, _LEFT, _RIGHT)
        ticks = self._y_ticks()
        y = _Scale(ticks[0], ticks[-1], _BOTTOM, _TOP)
        self._draw_axes(svg, x, y, ticks, ink)
        for number, (line, look) in enumerate(zip(self.series, cycle(_LOOKS))):
            group = _add(svg, "g", color=look.paint(in_page=in_page))
            from_middle = number - (len(self.series) - 1) / 2
            # Side by side, so that error bars do not hide each other.
            shift = from_middle * step * 0.05 * bool(line.intervals)
            _draw_series(group, [x.at(value + shift) for value in self.xs], y, line, look)
            left, top = self._legend_place(number)
            _draw_line(group, f"M{left} {top}h24", [f"{left + 12} {top}"], look)
            _add(svg, "text", line.label, x=left + 30, y=top + 4, text_anchor="start")
        return _markup(svg)

    def _legend_place(self, number: int) -> tuple[int, int]:
        """On one line, or on two where the names would run together."""
        lines = 1 if len(self.series) <= _LEGEND_COLUMNS else 2
        columns = math.ceil(len(self.series) / lines)
        line, column = divmod(number, columns)
        room = min(_LEGEND_WIDTH, (_RIGHT - _LEFT) / columns)
        left = (_LEFT + _RIGHT) / 2 + (column - (columns - 1) / 2 - 0.4) * room
        return round(left), 16 - 4 * lines + 16 * line

    def _y_ticks(self) -> range:
        values = [value for line in self.series for value in line.values if value is not None]
        values += [ends[0] for line in self.series for ends in line.intervals if ends]
        low, high = (min([95, *values]), 100) if self.percents else (0, max([1, *values]))
        step = _round_step((high - low) / 6)
        return range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step)

    def _draw_axes(self, svg: Element, x: _Scale, y: _Scale, ticks: range, ink: str) -> None:
        rules = "".join(f"M{_LEFT} {y.at(tick)}H{_RIGHT}" for tick in ticks)
        _add(svg, "path", d=rules, stroke=ink, opacity=0.15)
        for tick in ticks:
            label = f"{tick}%" if self.percents else f"{tick:,}"
            _add(svg, "text", label, x=_LEFT - 6, y=y.at(tick) + 4, text_anchor="end")
        every = _round_step(len(self.xs) / _MOST_TICKS)
        for value in self.xs[every - 1 :: every]:
            _add(svg, "text", f"{value:,}", x=x.at(value), y=_BOTTOM + 18)
        for value, sign in self.marks.items():
            _add(svg, "text", sign, x=x.at(value), y=_BOTTOM - 3, font_size=15)
        _add(svg, "text", self.x_label, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6)
        _add(svg, "text", self.y_label, transform=_upright(14, (_TOP + _BOTTOM) / 2))


def heat_map(
    x_label: str,
    y_label: str,
    names: Sequence[str],
    squares: Sequence[Sequence[tuple[int, int]]],
) -> SafeString:
    """A square table for print. Each square has a count, and a shade from 0 to 4."""
    margin, side = 32 + _LETTER * max(map(len, names)), _CELL * len(names)
    svg = _canvas(margin + side, margin + side, f"{y_label} / {x_label}", _INK.colour)
    for row, (name, cells) in enumerate(zip(names, squares, strict=True)):
        top = row * _CELL
        baseline = top + _CELL / 2 + 4
        _add(svg, "text", name, x=margin - 6, y=baseline, text_anchor="end")
        _add(svg, "text", name, transform=_upright(margin + baseline, side + 6), text_anchor="end")
        for left, (words, shade) in zip(count(margin, _CELL), cells):
            if words:
                _add(svg, "rect", x=left, y=top, width=_CELL, height=_CELL, fill=_SHADES[shade])
                _add(svg, "text", str(words), x=left + _CELL / 2, y=baseline, font_size=10)
    _add(svg, "text", x_label, x=margin + side / 2, y=margin + side - 6)
    _add(svg, "text", y_label, transform=_upright(14, side / 2))
    return _markup(svg)


def _draw_series(group: Element, xs: Sequence[float], y: _Scale, line: Series, look: _Look) -> None:
    bars = (
        f"M{x} {y.at(ends[0])}V{y.at(ends[1])}"
        for x, ends in zip(xs, line.intervals, strict=False)
        if ends
    )
    _add(group, "path", d="".join(bars), stroke="currentColor", opacity=0.6)
    points = [
        "" if value is None else f"{x} {y.at(value)}"
        for x, value in zip(xs, line.values, strict=True)
    ]
    moves = (("L" if last else "M") + point for last, point in pairwise(["", *points]) if point)
    _draw_line(group, "".join(moves), filter(None, points), look)


def _draw_line(group: Element, path: str, points: Iterable[str], look: _Look) -> None:
    stroke = {"stroke": "currentColor", "stroke_width": 1.5, "stroke_dasharray": look.dashes}
    _add(group, "path", d=path, fill="none", **stroke)
    _add(group, "path", d="".join(f"M{p}{look.marker}" for p in points), fill="currentColor")


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is large enough."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= least))


def _upright(x: float, y: float) -> str:
    return f"translate({x} {y}) rotate(-90)"


def _canvas(width: int, height: int, title: str, ink: str) -> Element:
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "chart",
        "role": "img",
        "aria-label": title,
        "viewBox": f"0 0 {width} {height}",
        "width": str(width),
        "height": str(height),
        "fill": ink,
        "font-family": "sans-serif",
        "font-size": "12",
        "text-anchor": "middle",
    }
    return Element("svg", attributes)


def _add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, named)
    element.text = text
    return element


def _markup(svg: Element) -> SafeString:
    return SafeString(tostring(svg, "unicode"))
