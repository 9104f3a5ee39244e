"""Scatter plots of labeled two-dimensional points."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..rendering import Figure
from ..rendering.palette import BACKGROUND, COLORS, MARKERS

AXIS_LABELS = ("x₁", "x₂")

# Sizes in points that give the marker shapes a similar visual weight. Other shapes use 6.6.
_MARKER_SIZES = {"o": 5.8, "s": 5.2, "D": 4.8, "*": 9}


def validate_points(X: ArrayLike) -> np.ndarray:
    """Return `X` as a float array of shape (n, 2)."""
    array = np.atleast_2d(np.asarray(X, dtype=float))
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(
            f"X has shape {array.shape}, but a plot needs two features. "
            "Select two columns, or project the data first."
        )
    return array.reshape(-1, 2)


def get_class_order(y: ArrayLike, classes: Sequence | np.ndarray | None = None) -> list:
    """Return the classes in the order of COLORS. A sole class of ±1 keeps its binary color."""
    class_order = np.asarray(np.unique(y) if classes is None else classes).tolist()
    if classes is None and class_order in ([-1], [1]):
        return [-1, 1]
    if len(class_order) > len(COLORS):
        raise ValueError(
            f"y has {len(class_order)} classes, but a figure supports at most {len(COLORS)} "
            "classes. Plot a subset of them."
        )
    return class_order


def plane(
    ax: Axes,
    X: ArrayLike | None = None,
    *,
    limits: Sequence[float] | None = None,
    axes: Sequence[str] = AXIS_LABELS,
    equal: bool = True,
) -> None:
    """Set the axis limits to enclose the points `X`, or to `limits` = (left, right, bottom, top).

    `axes` holds the two axis labels. `equal` gives both axes the same scale.
    """
    if limits is None:
        if X is None:
            raise ValueError("X and limits are both None. Pass one of them.")
        X = validate_points(X)
        if not np.isfinite(X).all():
            raise ValueError("X contains NaN or infinity. Drop or impute those values first.")
        spans = np.ptp(X, axis=0)
        center = (X.min(axis=0) + X.max(axis=0)) / 2
        half_spans = 0.6 * np.where(spans > 0, spans, spans.max() or 2)
        if equal:
            half_spans = np.array(ax.bbox.size) * (half_spans / ax.bbox.size).max()
        limits = np.column_stack([center - half_spans, center + half_spans]).ravel().tolist()
    ax.set(xlim=limits[:2], ylim=limits[2:], xlabel=axes[0], ylabel=axes[1])
    ax.spines[:].set_visible(True)
    if equal:
        ax.set_aspect("equal")


def points(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Mapping | None = None,
    classes: Sequence | np.ndarray | None = None,
    size: float = 1,
    faint: bool = False,
    zorder: float = 3,
) -> None:
    """Draw the points `X` with one color and marker per class of `y`.

    `names` maps class labels to legend entries, and `classes` fixes the order of the colors.
    `size` scales the markers, and `faint` makes them translucent.
    """
    X = validate_points(X)
    y = np.atleast_1d(y)
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} points but y has {len(y)} labels. Pass one per point.")
    class_order = get_class_order(y, classes)
    if unknown_labels := set(y.tolist()) - set(class_order):
        raise ValueError(
            f"y has the labels {sorted(unknown_labels)}, which are not in classes={class_order}. "
            "Add them to classes."
        )
    density_scale = np.clip((150 / max(len(X), 1)) ** 0.25, 0.6, 1)
    for label, color, marker in zip(class_order, COLORS, MARKERS, strict=False):
        if not (y == label).any():
            continue
        ax.plot(
            *X[y == label].T,
            linestyle="none",
            marker=marker,
            markersize=size * density_scale * _MARKER_SIZES.get(marker, 6.6),
            color=color,
            markeredgecolor=BACKGROUND,
            markeredgewidth=0.4,
            alpha=0.35 if faint else None,
            zorder=zorder,
            label=names[label] if names else _format_class_label(label, class_order),
        )


def add_scatter_panel(
    figure: Figure,
    X: ArrayLike,
    y: ArrayLike,
    title: str = "",
    *,
    shape: float = 0.75,
    axes: Sequence[str] = AXIS_LABELS,
    equal: bool = True,
    **point_options: Any,
) -> Axes:
    """Add a panel that encloses `X` to `figure`, and call `points` on it with `point_options`."""
    ax = figure.panel(title, shape=shape)
    plane(ax, X, axes=axes, equal=equal)
    points(ax, X, y, **point_options)
    return ax


def _format_class_label(label: Any, class_order: list) -> str:
    if class_order == [-1, 1]:
        return "y = +1" if label == 1 else "y = −1"
    return label if isinstance(label, str) else f"class {label}"
