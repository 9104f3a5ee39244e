"""Rings, segments, arrows, text labels and drag handles, in data coordinates."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from ..rendering.frames import DragHandle
from ..rendering.palette import FOREGROUND, HIGHLIGHT, MUTED, SOLID
from .scatter import validate_points


def draw_rings(
    ax: Axes, X: ArrayLike, *, label: str = "support vector", color: str = FOREGROUND
) -> None:
    """Draw a ring around each point of `X`."""
    X = validate_points(X)
    if len(X):
        ax.plot(*X.T, "o", color=color, ms=10.5, mew=0.9, fillstyle="none", zorder=4, label=label)


def draw_segments(
    ax: Axes,
    starts: ArrayLike,
    ends: ArrayLike,
    *,
    color: str = MUTED,
    linestyle: Any = SOLID,
    linewidth: float = 1.1,
    label: str | None = None,
) -> None:
    """Draw a line segment from each point of `starts` to the matching point of `ends`."""
    starts, ends = np.broadcast_arrays(validate_points(starts), validate_points(ends))
    # NaN separators let one artist hold all the segments.
    vertices = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
    ax.plot(*vertices.T, color=color, linestyle=linestyle, linewidth=linewidth, label=label)


def draw_arrow(
    ax: Axes, start: ArrayLike, end: ArrayLike, text: str = "", *, color: str = FOREGROUND
) -> None:
    """Draw an arrow from `start` to `end`, with `text` beyond its head."""
    tail = validate_points(start)[0]
    head = validate_points(end)[0]
    length = np.linalg.norm(head - tail)
    if length > 0:
        arrow = FancyArrowPatch(tuple(tail), tuple(head), shrinkA=0, shrinkB=0, arrowstyle="-|>")
        arrow.set(color=color, linewidth=1.5, mutation_scale=13, zorder=4)
        ax.add_artist(arrow)
    if text:
        offset = 7 * (head - tail) / length if length > 0 else (6, 6)
        draw_label(ax, head, text, offset=offset, color=color)


def draw_label(
    ax: Axes, position: ArrayLike, text: str, *, offset: ArrayLike = (6, 6), color: str = FOREGROUND
) -> None:
    """Draw `text` at `offset` points from `position`, aligned to extend away from `position`."""
    dx, dy = np.asarray(offset, dtype=float)
    x, y = validate_points(position)[0]
    ax.text(
        x,
        y,
        text,
        color=color,
        transform=offset_copy(ax.transData, ax.get_figure(root=True), dx, dy, units="points"),
        horizontalalignment="left" if dx > 2 else "right" if dx < -2 else "center",
        verticalalignment="bottom" if dy > 2 else "top" if dy < -2 else "center",
        zorder=6,
        gid="halo",
    )


def draw_handle(ax: Axes, position: ArrayLike) -> None:
    """Draw a frame's drag handle at `position`. Dragging selects the frame with the nearest one."""
    x, y = np.asarray(position, dtype=float)
    style: dict[str, Any] = {"ms": 19, "mew": 1.6, "mec": HIGHLIGHT, "mfc": (HIGHLIGHT, 0.18)}
    ax.add_line(DragHandle([x], [y], marker="o", zorder=5, clip_on=False, **style))
