"""HTML legends below the panels, where they wrap on narrow screens and never cover the data."""

from html import escape

from matplotlib.axes import Axes
from matplotlib.legend import Legend

from .svg import SVGRenderer


def render_legend_entries(ax: Axes) -> list[str]:
    """Return one HTML entry per distinct label in `ax`, unless it has a matplotlib legend."""
    handles, labels = ax.get_legend_handles_labels()
    handles_by_label = dict(zip(labels, handles, strict=True))
    if not handles_by_label or ax.get_legend():
        return []
    legend = Legend(ax, list(handles_by_label.values()), list(handles_by_label))
    entries = []
    for swatch, label in zip(legend.legend_handles, handles_by_label, strict=True):
        assert swatch is not None
        # Before the legend's layout, each swatch is at the origin and measures 20 by 7 points.
        swatch.set_visible(True)
        elements = SVGRenderer().render_artists([swatch])
        icon = f'<svg viewBox="-2 -13 24 19" aria-hidden="true">{elements}</svg>'
        entries.append(f"<span>{icon}{escape(label)}</span>")
    return entries


def render_legend(entries: list[str]) -> str:
    return f'<div class="svm-legend">{"".join(entries)}</div>' if entries else ""
