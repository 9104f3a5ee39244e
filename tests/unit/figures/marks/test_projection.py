"""The orthographic projection of lifted points."""

import numpy as np
import pytest

from support.figure_helpers import get_vertices
from svmcourse import datasets
from svmcourse.figures.marks import draw_lifted_points


@pytest.mark.parametrize("azimuth", [-60, 30, 170])
def test_horizontal_plane_separates_the_lifted_classes_at_zero_elevation(ax, azimuth):
    X, y = datasets.rings()
    z = (X**2).sum(axis=1)
    draw_lifted_points(ax, X, y, z, hyperplane=([0, 0, 1], -2), azimuth=azimuth, elevation=0)
    plane_heights = ax.patches[0].get_xy()[:, 1]
    assert np.ptp(plane_heights) < 1e-12
    assert get_vertices(ax, "y = −1")[:, 1].max() < plane_heights[0]
    assert get_vertices(ax, "y = +1")[:, 1].min() > plane_heights[0]
