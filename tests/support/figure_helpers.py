"""Queries on the artists of a panel."""

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.path import Path

CAPTION_AND_ALT = {"caption": "A caption.", "alt": "Alt text."}


def get_vertices(ax, label):
    """Return the finite vertices of the lines in `ax` that have `label`."""
    lines = [line.get_xydata() for line in ax.lines if line.get_label() == label]
    vertices = np.vstack([np.empty((0, 2)), *lines])
    return vertices[np.isfinite(vertices).all(axis=1)]


def get_fill_colors(ax, point):
    """Return the colors of the patches in `ax` that contain `point`, by the even-odd rule."""
    return {
        to_hex(patch.get_facecolor())
        for patch in ax.patches
        if sum(Path(ring).contains_point(point) for ring in patch.get_path().to_polygons()) % 2
    }
