"""Functions that build a complete figure in one call."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .marks import (
    add_scatter_panel,
    classifier,
    draw_curves,
    draw_heat_map,
    draw_lifted_points,
    draw_regions,
)
from .marks.scatter import AXIS_LABELS
from .rendering import Figure


def plot_data(
    X: ArrayLike,
    y: ArrayLike,
    *,
    caption: str,
    alt: str,
    names: Mapping | None = None,
    axes: Sequence[str] = AXIS_LABELS,
    equal: bool = True,
) -> Figure:
    """Plot the two-dimensional points `X`, with one color and marker per class of `y`."""
    figure = Figure(caption, alt)
    add_scatter_panel(figure, X, y, axes=axes, equal=equal, names=names)
    return figure


def plot_classifier(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    caption: str,
    alt: str,
    names: Mapping | None = None,
    axes: Sequence[str] = AXIS_LABELS,
    equal: bool = True,
    margins: bool | None = None,
) -> Figure:
    """Plot `model` over its training points. A mapping from titles to models gives a panel each."""
    figure = Figure(caption, alt)
    classes = np.unique(y)
    for title, panel_model in (model if isinstance(model, Mapping) else {"": model}).items():
        ax = add_scatter_panel(figure, X, y, title, axes=axes, equal=equal, names=names)
        if panel_model is None:
            continue
        if len(classes) > 2:
            draw_regions(ax, panel_model, classes=classes)
        else:
            classifier(ax, panel_model, margins=margins, X=X)
    return figure


def plot_curves(
    x: ArrayLike,
    named: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    caption: str,
    alt: str,
    log: str = "",
    markers: bool = False,
) -> Figure:
    """Plot each series in `named` against `x`. `log` is "x", "y" or "xy" for logarithmic axes."""
    figure = Figure(caption, alt)
    ax = figure.panel(xlabel=xlabel, ylabel=ylabel, shape=0.65)
    draw_curves(ax, x, named, log=log, markers=markers)
    return figure


def plot_heat_map(
    values: ArrayLike,
    columns: Sequence | np.ndarray,
    rows: Sequence | np.ndarray,
    *,
    xlabel: str,
    ylabel: str,
    caption: str,
    alt: str,
    label: str = "",
    fmt: str = ".2f",
) -> Figure:
    """Plot `values[row, column]` as a heat map, with the first row at the bottom."""
    figure = Figure(caption, alt)
    ax = figure.panel(xlabel=xlabel, ylabel=ylabel)
    draw_heat_map(ax, values, columns, rows, label=label, fmt=fmt)
    return figure


def plot_lift(
    X: ArrayLike,
    y: ArrayLike,
    height: ArrayLike,
    *,
    caption: str,
    alt: str,
    cut: tuple[ArrayLike, float] | None = None,
    zlabel: str = "",
) -> Figure:
    """Plot the points `X` with `height` as a third coordinate, and the plane `cut` = (w, b)."""
    figure = Figure(caption, alt)
    draw_lifted_points(figure.panel(shape=0.9), X, y, height, hyperplane=cut, zlabel=zlabel)
    return figure
