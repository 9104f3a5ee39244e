"""Decision boundaries, margins and regions, as contours of a model's scores on a grid."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter

from ..rendering.palette import COLORS, DASHED, FOREGROUND, MUTED, NEGATIVE, POSITIVE, SOLID
from .annotations import draw_label, draw_rings
from .scatter import get_class_order, validate_points

# Scores interpolate well between grid points. Labels do not, so they need a finer grid.
SCORE_GRID_SIZE = 81
LABEL_GRID_SIZE = 201
FILL_OPACITY = 0.14
ROUNDOFF_TOLERANCE = 1e-7


class _Grid:
    """The values of `function` on a `size` by `size` grid that spans the limits of `ax`."""

    def __init__(self, ax: Axes, function: Callable, size: int = SCORE_GRID_SIZE) -> None:
        if ax.get_autoscalex_on() or ax.get_autoscaley_on():
            raise ValueError("ax has no fixed axis limits. Call plane(ax, X) first.")
        self.ax = ax
        self.x, self.y = np.meshgrid(
            np.linspace(*ax.get_xlim(), size), np.linspace(*ax.get_ylim(), size)
        )
        values = np.asarray(function(np.column_stack([self.x.ravel(), self.y.ravel()])))
        self.values = values.reshape(size, size, *values.shape[1:])

    def draw_contours(self, values: np.ndarray, levels: ArrayLike, **style: Any) -> None:
        """Draw the curves on which `values` equals one of `levels`."""
        if values.ndim != 2:
            raise ValueError(
                f"model returns scores of shape {values.shape[2:]} per point, but a boundary "
                "needs a scalar. For more than two classes use plot_classifier."
            )
        if _is_constant(values):
            return
        generator = contour_generator(self.x, self.y, values, line_type="ChunkCombinedNan")
        contours: list[Any] = [generator.lines(level)[0][0] for level in np.atleast_1d(levels)]
        polylines = [np.vstack([line, [np.nan, np.nan]]) for line in contours if line is not None]
        if polylines:
            self.ax.plot(*np.vstack(polylines).T, **style)

    def fill_region(self, values: np.ndarray, color: str, opacity: float, label: str = "") -> None:
        """Fill the region in which `values` is positive."""
        if not (values > 0).any():
            return
        generator = contour_generator(self.x, self.y, values, fill_type="ChunkCombinedCode")
        chunks: Any = generator.filled(0, np.inf)
        (vertices,), (codes,) = chunks
        patch = PathPatch(Path(vertices, codes), color=color, alpha=opacity, lw=0, label=label)
        self.ax.add_artist(patch)


def draw_boundary(
    ax: Axes,
    model: Any,
    *,
    level: ArrayLike = 0,
    color: str = FOREGROUND,
    linestyle: Any = SOLID,
    linewidth: float = 1.6,
    label: str | None = None,
) -> None:
    """Draw the contour on which the score of `model` equals `level`, a scalar or a sequence."""
    grid = _Grid(ax, _get_score_function(model))
    grid.draw_contours(grid.values, level, color=color, ls=linestyle, lw=linewidth, label=label)


def classifier(
    ax: Axes,
    model: Any,
    *,
    margins: bool | None = None,
    shade: bool = True,
    X: ArrayLike | None = None,
) -> None:
    """Draw a binary model's boundary and, for an SVM, its margins and support vectors.

    `model` is a Solution, a fitted estimator, a pair (w, b) or a function from points to scores.
    An estimator's support vectors are drawn only if its training points `X` are given. `margins`
    overrides whether the margins are drawn, and `shade` fills the two decision regions.
    """
    grid = _Grid(ax, _get_score_function(model))
    scores = grid.values
    support_vectors = _get_support_vectors(model, X)
    has_margins = support_vectors is not None if margins is None else margins
    # An SVM's scores are ±1 on its margins, so round-off is measured relative to at least 1.
    min_scale = 0 if support_vectors is None else 1
    if _is_constant(scores, min_scale):
        top_center = (sum(ax.get_xlim()) / 2, ax.get_ylim()[1])
        draw_label(ax, top_center, "no boundary", offset=(0, -5))
        scores = np.full_like(scores, -2 if scores.mean() < -ROUNDOFF_TOLERANCE * min_scale else 2)
    grid.draw_contours(scores, 0, color=FOREGROUND, lw=1.6, label="boundary")
    if has_margins:
        grid.draw_contours(scores, [-1, 1], color=FOREGROUND, lw=0.9, ls=DASHED, label="margin")
    if shade:
        # The fills overlap outside the margins, so the band between the margins is lighter.
        thresholds = (0, 1) if has_margins else (0,)
        for threshold in thresholds:
            grid.fill_region(-scores - threshold, NEGATIVE, FILL_OPACITY / len(thresholds))
            grid.fill_region(scores - threshold, POSITIVE, FILL_OPACITY / len(thresholds))
    if support_vectors is not None and margins is not False:
        draw_rings(ax, support_vectors)


def draw_regions(ax: Axes, model: Any, *, classes: Sequence | np.ndarray | None = None) -> None:
    """Fill and outline each class's decision region. Labels not in `classes` are drawn as ties.

    `model` is a fitted estimator, or a function from points to labels or to one score per class.
    """
    predict = _bind_feature_names(model, model.predict) if hasattr(model, "predict") else model
    grid = _Grid(ax, predict)
    if grid.values.ndim == 3:
        class_order = get_class_order(np.arange(grid.values.shape[2]))
        scores = np.moveaxis(grid.values, 2, 0)
    else:
        grid = _Grid(ax, predict, LABEL_GRID_SIZE)
        classes = getattr(model, "classes_", None) if classes is None else classes
        class_order = get_class_order(grid.values, classes)
        masks = [grid.values == label for label in class_order]
        masks.append(~np.isin(grid.values, class_order))
        # The blur anti-aliases the outlines.
        scores = gaussian_filter(np.array(masks, dtype=float), sigma=(0, 1.2, 1.2))
    for index, class_scores in enumerate(scores):
        score_margin = class_scores - np.delete(scores, index, axis=0).max(axis=0)
        if index < len(class_order):
            grid.fill_region(score_margin, COLORS[index], FILL_OPACITY)
        else:
            grid.fill_region(score_margin, MUTED, opacity=0.55, label="tie")
        grid.draw_contours(score_margin, 0, color=FOREGROUND, lw=0.9)


def _is_constant(values: np.ndarray, min_scale: float = 0) -> bool:
    """Return whether `values` differ only by round-off, as scores do when w = 0."""
    return bool(np.ptp(values) <= ROUNDOFF_TOLERANCE * max(np.abs(values).max(), min_scale))


def _bind_feature_names(model: Any, method: Callable) -> Callable:
    """Wrap `method` to receive the column names that `model` was fitted with, if it has any."""
    if not hasattr(model, "feature_names_in_"):
        return method
    import pandas as pd

    return lambda X: method(pd.DataFrame(X, columns=model.feature_names_in_))


def _get_score_function(model: Any) -> Callable:
    if isinstance(model, tuple):
        w, b = model
        return lambda X: X @ np.ravel(w) + b
    if hasattr(model, "scores"):
        return model.scores
    if hasattr(model, "decision_function"):
        return _bind_feature_names(model, model.decision_function)
    if hasattr(model, "predict_proba"):
        return _bind_feature_names(model, lambda X: model.predict_proba(X)[:, 1] - 0.5)
    if callable(model):
        return model
    raise ValueError(
        f"model has the unsupported type {type(model).__name__}. Pass a Solution, a fitted "
        "estimator, a pair (w, b), or a function from points to scores."
    )


def _get_support_vectors(model: Any, X: ArrayLike | None) -> np.ndarray | None:
    """Return None if `model` is not an SVM, and an empty array if it needs the missing `X`."""
    if hasattr(model, "support_vectors"):
        return model.support_vectors
    final_estimator = model[-1] if hasattr(model, "steps") else model
    if not hasattr(final_estimator, "support_"):
        return None
    return np.empty((0, 2)) if X is None else validate_points(X)[final_estimator.support_]
