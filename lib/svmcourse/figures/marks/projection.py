"""Three-dimensional points, drawn in orthographic projection on a two-dimensional panel."""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from ..rendering.palette import ACCENT
from .annotations import draw_label, draw_segments
from .scatter import AXIS_LABELS, get_class_order, points, validate_points

# The data is normalized to the bounding box [-1, 1] × [-1, 1] × [0, BOX_HEIGHT].
BOX_HEIGHT = 1.7
_BOX_CORNERS = np.array(list(product((-1, 1), (-1, 1), (0, BOX_HEIGHT))))
_BOX_EDGES = [(a, b) for a, b in combinations(_BOX_CORNERS, 2) if np.count_nonzero(a - b) == 1]


def draw_lifted_points(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    *,
    hyperplane: tuple[ArrayLike, float] | None = None,
    z_max: float | None = None,
    azimuth: float = -60,
    elevation: float = 18,
    zlabel: str = "",
) -> Callable[[ArrayLike], np.ndarray]:
    """Draw the points `X` at the heights `z`, and the three-dimensional `hyperplane` = (w, b).

    `z_max` is the upper limit of the z-axis. `azimuth` and `elevation` are the view angles, in
    degrees. Returns the projection from three-dimensional points to panel coordinates.
    """
    X = validate_points(X)
    y = np.asarray(y)
    z = np.asarray(z, dtype=float)
    z_min = min(z.min(), 0)
    z_span = (z.max() if z_max is None else z_max) - z_min or 1
    half_width = 0.55 * np.ptp(X, axis=0).max() or 1
    origin = np.append((X.min(axis=0) + X.max(axis=0)) / 2, z_min)
    scale = np.array([half_width, half_width, z_span / BOX_HEIGHT])
    phi, theta = np.radians([azimuth, elevation])
    right = np.array([-np.sin(phi), np.cos(phi), 0])
    up = np.array([-np.cos(phi) * np.sin(theta), -np.sin(phi) * np.sin(theta), np.cos(theta)])
    projection = np.column_stack([right, up])
    camera_direction = np.cross(right, up)

    def project_points(points_3d: ArrayLike) -> np.ndarray:
        return (np.asarray(points_3d) - origin) / scale @ projection

    _draw_axes(ax, projection, camera_direction, zlabel)
    X_lifted = np.column_stack([X, z])
    is_behind = np.zeros(len(X), dtype=bool)
    if hyperplane is not None:
        w, b = hyperplane
        w = np.asarray(w, dtype=float)
        _draw_hyperplane(ax, projection, w * scale, w @ origin + b)
        is_behind = (X_lifted @ w + b) * ((w * scale) @ camera_direction) < 0
    classes = get_class_order(y)
    for mask, zorder in ((is_behind, 2.2), (~is_behind, 3)):
        points(
            ax, project_points(X_lifted[mask]), y[mask], classes=classes, size=0.9, zorder=zorder
        )
    return project_points


def _draw_axes(ax: Axes, projection: np.ndarray, camera_direction: np.ndarray, zlabel: str) -> None:
    """Draw the base grid and the z-axis, within limits that are independent of the azimuth."""
    base_extent = np.sqrt(2) * abs(camera_direction[2])
    ylim = (-base_extent - 0.2, base_extent + BOX_HEIGHT * projection[2, 1] + 0.15)
    ax.set(xlim=(-1.6, 1.6), ylim=ylim, aspect="equal")
    ax.set_axis_off()
    starts = np.array([(x, -1, 0) for x in np.linspace(-1, 1, 5)])
    ends = starts * (1, -1, 1)
    for order in ([0, 1, 2], [1, 0, 2]):
        draw_segments(ax, starts[:, order] @ projection, ends[:, order] @ projection, linewidth=0.5)
    base_corners = _BOX_CORNERS[_BOX_CORNERS[:, 2] == 0]
    leftmost_corner = base_corners[np.argmin(base_corners @ projection[:, 0])]
    z_axis_end = (leftmost_corner + (0, 0, BOX_HEIGHT)) @ projection
    draw_segments(ax, leftmost_corner @ projection, z_axis_end)
    draw_label(ax, z_axis_end, zlabel, offset=(3, 4))
    for label, other_axis in zip(AXIS_LABELS, (1, 0), strict=True):
        front_edge = np.eye(3)[other_axis] * np.copysign(1.25, camera_direction[other_axis])
        draw_label(ax, front_edge @ projection, label, offset=(0, -3))


def _draw_hyperplane(ax: Axes, projection: np.ndarray, w: np.ndarray, b: float) -> None:
    """Draw the polygon in which the hyperplane (w, b) intersects the bounding box."""
    vertices = []
    for start, end in _BOX_EDGES:
        start_score = w @ start + b
        end_score = w @ end + b
        if (start_score < 0) != (end_score < 0):
            intersection = start + (end - start) * start_score / (start_score - end_score)
            vertices.append(intersection @ projection)
    if vertices:
        dx, dy = (vertices - np.mean(vertices, axis=0)).T
        outline = np.array(vertices)[np.argsort(np.arctan2(dy, dx))]
        ax.add_artist(
            Polygon(outline, fc=(ACCENT, 0.22), ec=ACCENT, zorder=2.5, label="separating plane")
        )
