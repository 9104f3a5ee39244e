"""Line charts, bar charts and heat maps."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ..rendering.formatting import format_compact_number
from ..rendering.palette import ACCENT, COLORS, GRID_STYLE, LINE_STYLES, MARKERS
from .scatter import get_class_order

# The width of a panel, in characters of a heat map's font.
PANEL_WIDTH_CHARS = 48
MAX_ANNOTATED_ROWS = 14
MAX_ROW_TICKS = 12


def draw_curves(
    ax: Axes, x: ArrayLike, series: Mapping[str, ArrayLike], *, log: str = "", markers: bool = False
) -> None:
    """Draw each entry of `series` in its own color and line style. `log` is "x", "y" or "xy"."""
    styles = zip(cycle(COLORS), cycle(LINE_STYLES), cycle(MARKERS if markers else [""]))
    for (name, values), (color, linestyle, marker) in zip(series.items(), styles, strict=False):
        ax.plot(x, values, color=color, ls=linestyle, marker=marker, ms=4, label=name)
    if "x" in log:
        ax.set_xscale("log")
    if "y" in log:
        ax.set_yscale("log")
    ax.grid(**GRID_STYLE)


def draw_bars(
    ax: Axes, heights: ArrayLike, *, y: ArrayLike | None = None, label: str | None = None
) -> None:
    """Draw bars of `heights` at x = 0, 1, ..., colored by class if the labels `y` are given."""
    heights = np.asarray(heights, dtype=float)
    corner_x = np.arange(len(heights))[:, None] + [-0.4, -0.4, 0.4, 0.4]
    corners = np.stack([corner_x, heights[:, None] * [0, 1, 1, 0]], axis=2)
    ax.update_datalim(corners.reshape(-1, 2))
    masks = [True] if y is None else [np.asarray(y) == value for value in get_class_order(y)]
    for mask, color in zip(masks, [ACCENT] if y is None else COLORS, strict=False):
        path = Path.make_compound_path_from_polys(corners[mask & (heights != 0)])
        patch = PathPatch(path, color=color, linewidth=0, label=label, zorder=1.8)
        patch.sticky_edges.y.append(0)
        ax.add_artist(patch)
    ax.autoscale(enable=None)  # type: ignore[arg-type]  # None keeps explicit limits


def draw_heat_map(
    ax: Axes,
    values: ArrayLike,
    columns: Sequence | np.ndarray,
    rows: Sequence | np.ndarray,
    *,
    label: str,
    fmt: str,
) -> None:
    """Color the cell at (x, y) = (j, i) by `values[i, j]`.

    The cells are annotated in the format `fmt` if the text fits. Otherwise a color bar is added.
    """
    values = np.asarray(values)
    if values.shape != (len(rows), len(columns)):
        raise ValueError(
            f"values has shape {values.shape}, but there are {len(rows)} rows and "
            f"{len(columns)} columns. Pass values[row, column]."
        )
    image = ax.imshow(values, "cividis", aspect="auto", interpolation="nearest", origin="lower")
    column_labels = _format_tick_labels(columns)
    tick_labels_width = _get_cell_width(column_labels) * len(columns)
    column_stride = math.ceil(tick_labels_width / (PANEL_WIDTH_CHARS - 6))
    ax.set_xticks(range(0, len(columns), column_stride), column_labels[::column_stride])
    row_stride = math.ceil(len(rows) / MAX_ROW_TICKS)
    ax.set_yticks(range(0, len(rows), row_stride), _format_tick_labels(rows)[::row_stride])
    ax.spines[:].set_visible(False)

    cell_labels = {cell: format(value, fmt) for cell, value in np.ndenumerate(values)}
    row_width = _get_cell_width(cell_labels.values()) * len(columns)
    if len(rows) > MAX_ANNOTATED_ROWS or row_width > PANEL_WIDTH_CHARS:
        ax.figure.colorbar(image, ax=ax, label=label, fraction=0.05).outline.set_visible(False)
        return
    if not ax.get_title():
        ax.title.set_text(label)
    normalized = np.asarray(image.norm(values))
    for (i, j), text in cell_labels.items():
        if np.isfinite(values[i, j]):
            # Pure black and white would follow the theme, while the cell colors do not.
            color = "#0a0a0a" if normalized[i, j] > 0.47 else "#fafafa"
            ax.text(j, i, text, ha="center", va="center", fontsize=9, color=color)


def _format_tick_labels(ticks: Iterable) -> list[str]:
    return [tick if isinstance(tick, str) else format_compact_number(tick) for tick in ticks]


def _get_cell_width(labels: Iterable[str]) -> int:
    """Return the characters needed by the longest of `labels` and one space."""
    return max(map(len, labels)) + 1
