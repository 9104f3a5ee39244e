"""Bar charts and heat maps."""

import numpy as np
import pytest

from support.figure_helpers import CAPTION_AND_ALT, get_fill_colors
from svmcourse.figures import plot_heat_map
from svmcourse.figures.marks import draw_bars, draw_heat_map
from svmcourse.figures.rendering.palette import NEGATIVE, POSITIVE


def test_bars_have_the_given_heights_and_class_colors(ax):
    draw_bars(ax, [2, -1, 3], y=[1, -1, 1])
    actual = [get_fill_colors(ax, point) for point in [(0, 1.9), (1, -0.9), (2, 2.9), (0, 2.1)]]
    assert actual == [{POSITIVE}, {NEGATIVE}, {POSITIVE}, set()]


def test_heat_map_annotates_each_finite_cell():
    values = [[1, 2, np.nan], [4, 5, 6]]
    (ax,) = plot_heat_map(
        values, [1e-4, 1, 1e5], "ab", xlabel="", ylabel="", fmt="g", **CAPTION_AND_ALT
    ).panels
    annotations = {text.get_position(): text.get_text() for text in ax.texts}
    assert annotations == {(0, 0): "1", (1, 0): "2", (0, 1): "4", (1, 1): "5", (2, 1): "6"}
    assert [label.get_text() for label in ax.get_xticklabels()] == ["10⁻⁴", "1", "10⁵"]


def test_heat_map_rejects_transposed_values(ax):
    with pytest.raises(ValueError, match=r"values\[row, column\]"):
        draw_heat_map(ax, np.ones((2, 3)), "ab", "abc", label="", fmt="g")
