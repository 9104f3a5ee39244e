"""A figure's validation, caption and legends."""

import re

import pytest

from svmcourse import datasets
from svmcourse.figures import Figure, plot_data
from svmcourse.figures.marks import draw_curves


def get_legend_labels(figure):
    legends = re.findall(r'<div class="svm-legend">(.*?)</div>', figure._repr_html_())
    return [re.findall(r"</svg>(.*?)</span>", legend) for legend in legends]


@pytest.mark.parametrize(
    "caption, alt, message", [("", "alt", "caption='' is blank"), ("caption", " ", "alt=' '")]
)
def test_figure_rejects_blank_caption_or_alt(caption, alt, message):
    with pytest.raises(ValueError, match=message):
        Figure(caption, alt)


def test_rendering_requires_a_panel(figure):
    with pytest.raises(ValueError, match="Add a panel"):
        figure._repr_html_()


@pytest.mark.parametrize(
    "caption, expected",
    [
        ("If $a < b$.", r'If <span class="math">\(a &lt; b\)</span>.'),
        ("From $5 to $10.", "From $5 to $10."),
    ],
)
def test_dollar_signs_in_a_caption_delimit_math_except_in_prices(caption, expected):
    figure = plot_data(*datasets.xor(), caption=caption, alt="alt")
    assert f"<figcaption>{expected}</figcaption>" in figure._repr_html_()


def test_legend_is_shared_only_if_it_contains_every_panels_entries(figure):
    draw_curves(figure.panel(), [0, 1], {"a": [0, 1], "b": [1, 0]})
    draw_curves(figure.panel(), [0, 1], {"a": [0, 2]})
    assert get_legend_labels(figure) == [["a", "b"]]
    draw_curves(figure.panel(), [0, 1], {"b": [0, 2]})
    assert get_legend_labels(figure) == [["a", "b"], ["a"], ["b"]]
