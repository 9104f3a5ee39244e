"""Axis limits, and the color and marker of each class."""

import numpy as np
import pytest

from svmcourse.figures import plane, points
from svmcourse.figures.rendering.palette import POSITIVE


@pytest.mark.parametrize("X", [[[2, 3]], [[0, 1], [5, 1]], [[0, 0], [1e-9, 1e3]]])
@pytest.mark.parametrize("equal", [True, False])
def test_axis_limits_enclose_every_point(ax, X, equal):
    plane(ax, X, equal=equal)
    assert ((ax.viewLim.min < X) & (ax.viewLim.max > X)).all()


@pytest.mark.parametrize("X, message", [(None, "both None"), ([[0, np.nan]], "NaN or infinity")])
def test_plane_rejects_invalid_points(ax, X, message):
    with pytest.raises(ValueError, match=message):
        plane(ax, X)


@pytest.mark.parametrize("y", [[1, 1], [-1, 1]])
def test_positive_class_style_is_independent_of_the_negative_class(ax, y):
    points(ax, [[0, 0], [1, 1]], y)
    assert ax.lines[-1].get_color() == POSITIVE
    assert ax.lines[-1].get_marker() == "^"


def test_each_class_has_a_distinct_marker(ax):
    points(ax, np.zeros((10, 2)), range(10))
    assert len({line.get_marker() for line in ax.lines}) == 10


@pytest.mark.parametrize(
    "X, y, classes, message",
    [
        (np.eye(3), [1, 2, 3], None, "needs two features"),
        (np.eye(2), [1], None, "2 points but y has 1 labels"),
        (np.ones((11, 2)), range(11), None, "at most 10 classes"),
        (np.eye(2), [1, 2], [0, 1], r"\[2\], which are not in classes=\[0, 1\]"),
    ],
)
def test_points_rejects_invalid_input(ax, X, y, classes, message):
    with pytest.raises(ValueError, match=message):
        points(ax, X, y, classes=classes)
