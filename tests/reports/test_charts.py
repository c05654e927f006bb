import re
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from annotator.charts import LineChart, Series


def drawing(values, **options):
    """The height of each label, and the commands of the line."""
    chart = LineChart("x", range(1, len(values) + 1), "y", [Series("s", values)], **options)
    svg = ElementTree.fromstring(chart.svg())
    heights = {text.text: float(text.get("y", 0)) - 4 for text in svg.iterfind("{*}text")}
    line = svg.find("{*}g/{*}path[@stroke-dasharray]").get("d")
    return heights, [(verb, float(y)) for verb, y in re.findall(r"([ML])\S+ ([\d.-]+)", line)]


def test_a_point_is_level_with_its_label_and_a_missing_one_leaves_a_gap():
    heights, line = drawing([80, 90, None, 100])
    assert line == [("M", heights["80%"]), ("L", heights["90%"]), ("M", heights["100%"])]


@given(st.lists(st.floats(0, 100), min_size=1, max_size=120), st.sampled_from([0, 1, 25_000]))
def test_every_point_lies_between_the_lowest_and_highest_labels(values, factor):
    scaled = [value * (factor or 1) for value in values]
    _, line = drawing(scaled, percents=not factor)
    heights, _ = drawing([0], percents=True)
    assert len(line) == len(values)
    assert all(heights["100%"] <= y <= heights["0%"] for _, y in line)
