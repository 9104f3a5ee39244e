"""A row of matplotlib panels with a caption and alt text, displayed as HTML."""

import re
from html import escape
from importlib.resources import read_text
from typing import Self

import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from .formatting import format_log_ticks
from .frames import FrameCallback, Frames
from .legend import render_legend, render_legend_entries
from .palette import COLORS, MUTED
from .slider import Slider
from .svg import DPI, SVGRenderer, format_view_box

# With its labels a panel is about 400 units wide, so 14-unit text is still 11 px on a phone.
PANEL_WIDTH = 340


class Figure:
    """Panels that are laid out in a row on a wide page and stacked on a narrow one.

    Each panel is a matplotlib Axes in a separate matplotlib figure, so
    `figure.panels[0].figure.savefig("panel.pdf")` works. `caption` may contain `$...$` math.
    """

    def __init__(self, caption: str, alt: str) -> None:
        for name, text in {"caption": caption, "alt": alt}.items():
            if not text.strip():
                raise ValueError(
                    f"{name}={text!r} is blank. A figure needs a caption (what to notice) and "
                    "alt text (what it looks like)."
                )
        self.caption = caption
        self.alt = alt
        self.panels: list[Axes] = []
        self._frames: Frames | None = None

    def panel(
        self, title: str = "", *, xlabel: str = "", ylabel: str = "", shape: float = 0.75
    ) -> Axes:
        """Add and return a panel whose height is `shape` times its width."""
        figsize = (PANEL_WIDTH / DPI / 0.7, shape * PANEL_WIDTH / DPI / 0.7)
        canvas = matplotlib.figure.Figure(figsize=figsize, dpi=DPI)
        canvas.patch.set_visible(False)
        canvas.subplots_adjust(left=0.18, right=0.88, bottom=0.18, top=0.88)
        ax = canvas.add_subplot(xlabel=xlabel, ylabel=ylabel)
        ax.patch.set_visible(False)
        ax.set_title(title, fontsize=10.5, fontweight="bold", y=1)
        ax.set_prop_cycle(color=COLORS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(MUTED)
        ax.tick_params(which="both", color=MUTED, labelsize=9.5)
        ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
        self.panels.append(ax)
        return ax

    def interactive(self, draw: FrameCallback, *sliders: Slider) -> Self:
        """Record the frame `draw(*values)` for every combination of the values of `sliders`.

        Existing artists appear in every frame. `draw` adds the artists of one frame, and may
        return readouts as a mapping from names to text.
        """
        self._frames = Frames(self.panels, draw, sliders)
        return self

    def render_panels(self) -> tuple[list[str], Bbox]:
        """Return each panel's SVG elements, and the union of the panels' bounding boxes."""
        if not self.panels:
            raise ValueError("figure.panels is empty. Add a panel with figure.panel().")
        for ax in self.panels:
            format_log_ticks(ax)
        renderer = SVGRenderer()
        panel_svgs = [renderer.render_artists([ax.figure]) for ax in self.panels]
        axes_bboxes = [axes.bbox for ax in self.panels for axes in ax.figure.axes]
        return panel_svgs, Bbox.union(axes_bboxes + renderer.text_bboxes).padded(5)

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"

    def _repr_html_(self) -> str:
        panel_svgs, bbox = self.render_panels()
        legends = [render_legend_entries(ax) for ax in self.panels]
        longest_legend = max(legends, key=len)
        is_legend_shared = all(set(legend) <= set(longest_legend) for legend in legends)
        panels = "".join(
            f'<div class="svm-panel"><svg viewBox="{format_view_box(bbox)}">{svg}</svg>'
            f"{'' if is_legend_shared else render_legend(legend)}</div>"
            for svg, legend in zip(panel_svgs, legends, strict=True)
        )
        controls = self._frames.render_html() if self._frames else ""
        # Each figure inlines its stylesheet and script, because a notebook has no shared assets.
        script = f"<script>{read_text(__name__, 'frames.js')}</script>" if self._frames else ""
        return (
            f'<style>{read_text(__name__, "figure.css")}</style><figure class="svm-figure">'
            f'<div class="svm-panels" role="img" aria-label="{escape(self.alt)}" '
            f'style="--svm-width:{bbox.width:.0f}px">{panels}</div>'
            f"{render_legend(longest_legend) if is_legend_shared else ''}{controls}"
            f"<figcaption>{_render_caption(self.caption)}</figcaption></figure>{script}"
        )


def _render_caption(caption: str) -> str:
    """Escape `caption` and mark up its math. As in Markdown, `$` before a digit closes nothing."""
    return re.sub(r"\$([^$]+)\$(?!\d)", r'<span class="math">\\(\1\\)</span>', escape(caption))
