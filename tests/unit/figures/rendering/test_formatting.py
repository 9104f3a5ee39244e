"""Numbers and tick labels as plain text."""

import math
import re

import pytest

from support.figure_helpers import CAPTION_AND_ALT
from svmcourse.figures import plot_curves
from svmcourse.figures.rendering.formatting import format_compact_number


@pytest.mark.parametrize(
    "value, expected",
    [(0, "0"), (-0.25, "−0.25"), (10_000, "10000"), (2.5e-7, "2.5×10⁻⁷"), (math.inf, "∞")],
)
def test_format_compact_number(value, expected):
    assert format_compact_number(value) == expected


def test_log_axes_have_plain_text_tick_labels():
    figure = plot_curves(
        [1e-4, 1], {"a": [1, 30]}, xlabel="", ylabel="", log="xy", **CAPTION_AND_ALT
    )
    labels = set(re.findall(r">([^<]+)</text>", figure._repr_html_()))
    assert {"10⁻⁴", "0.01", "2", "20"} <= labels
