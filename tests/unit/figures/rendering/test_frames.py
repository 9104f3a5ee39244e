"""The frames of an interactive figure."""

import io

import numpy as np
import pytest
from matplotlib.colors import to_rgba_array

from support.figure_helpers import CAPTION_AND_ALT
from svmcourse.figures import Figure, Slider
from svmcourse.figures.marks import draw_bars
from svmcourse.figures.rendering.palette import ACCENT


def build_bar_figure(start):
    """Return a figure with one bar, whose height is 1, 5 or 9."""
    figure = Figure(**CAPTION_AND_ALT)
    ax = figure.panel()
    slider = Slider("height", [1, 5, 9], start=start)
    return figure.interactive(lambda height: draw_bars(ax, [height]), slider)


def count_bar_pixels(figure):
    buffer = io.BytesIO()
    figure.panels[0].figure.savefig(buffer, format="rgba")
    pixels = np.frombuffer(buffer.getvalue(), np.uint8).reshape(-1, 4) / 255
    return np.isclose(pixels, to_rgba_array(ACCENT)).all(axis=1).sum()


def test_rendering_is_idempotent_and_deterministic():
    figure = build_bar_figure(start=1)
    first_html = figure._repr_html_()
    assert figure._repr_html_() == first_html
    assert build_bar_figure(start=1)._repr_html_() == first_html


def test_autoscaling_covers_every_frame():
    assert build_bar_figure(start=0).panels[0].get_ylim()[1] >= 9


def test_savefig_draws_the_initial_frame():
    ratio = count_bar_pixels(build_bar_figure(start=1)) / count_bar_pixels(
        build_bar_figure(start=0)
    )
    assert ratio == pytest.approx(5, rel=0.1)


def test_frame_limit_is_checked_before_drawing(figure):
    with pytest.raises(ValueError, match="at most 600 frames"):
        figure.interactive(pytest.fail, Slider("a", range(25)), Slider("b", range(25)))
