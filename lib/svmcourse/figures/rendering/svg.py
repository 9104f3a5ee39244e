"""A matplotlib renderer that writes compact inline SVG.

Matplotlib's SVG backend writes fixed colors and document-wide ids, and only whole figures. This
renderer follows the page's theme and can render individual artists, which keeps frames small.
"""

import base64
import io
from collections.abc import Iterable
from html import escape
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from .palette import BACKGROUND, FOREGROUND

# At this resolution matplotlib's default 10-point text is 14 SVG units high.
DPI = 100

_FLIP_Y = Affine2D().scale(1, -1)
_THEME_COLORS = {FOREGROUND: "currentColor", BACKGROUND: "var(--svm-paper)"}
# Path code: (SVG command, vertex count).
_PATH_COMMANDS: dict[Any, tuple[str, int]] = {
    Path.MOVETO: ("m", 1),
    Path.LINETO: ("l", 1),
    Path.CURVE3: ("q", 2),
    Path.CURVE4: ("c", 3),
}
# Horizontal alignment: (fraction of the text width, SVG text-anchor).
_TEXT_ANCHORS = {"left": (0.0, "start"), "center": (0.5, "middle"), "right": (1.0, "end")}


class SVGRenderer(RendererBase):
    """Collects SVG elements. The display coordinates (x, y) map to (x, -y)."""

    def __init__(self) -> None:
        super().__init__()
        self.text_bboxes: list[Bbox] = []
        self._elements: list[tuple[tuple | None, str]] = []

    def render_artists(self, artists: Iterable[Artist]) -> str:
        """Return the SVG elements of `artists`, in order."""
        self._elements = []
        for artist in artists:
            artist.draw(self)
        return "".join(
            _clip_elements("".join(svg for _, svg in group), clip_extents)
            for clip_extents, group in groupby(self._elements, key=itemgetter(0))
        )

    def add_element(self, svg: str, gc: Any = None) -> None:
        """Append the element `svg`, clipped to the rectangle of the graphics context `gc`."""
        clip_bbox = gc and gc.get_clip_rectangle()
        self._elements.append((None if clip_bbox is None else tuple(clip_bbox.extents), svg))

    def flipy(self) -> bool:
        return False

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        if path_data := _format_path_data(path, transform):
            style = self._format_style(gc, rgbFace)
            self.add_element(f'<path d="{path_data}" style="{style}"/>', gc)

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Any,
        path: Path,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        centers = (trans + _FLIP_Y).transform(path.vertices)
        centers = centers[np.isfinite(centers).all(axis=1)].round(1).tolist()
        if marker_path is Path.unit_circle():
            radius = f"{marker_trans.get_matrix()[0, 0]:.2g}"
            markers = (f'<circle cx="{x:g}" cy="{y:g}" r="{radius}"/>' for x, y in centers)
        else:
            # The commands are relative, so the same path data serves every center.
            path_data = _format_path_data(marker_path, marker_trans)
            markers = (f'<path d="M{x:g} {y:g}{path_data}"/>' for x, y in centers)
        self.add_element(f'<g style="{self._format_style(gc, rgbFace)}">{"".join(markers)}</g>', gc)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
        transform = Affine2D().rotate_deg(angle).translate(x, y)
        corners = transform.transform([(0, -descent), (width, height - descent)])
        self.text_bboxes.append(Bbox([corners.min(axis=0), corners.max(axis=0)]))
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        # The browser's font has other metrics, so anchor the text at its alignment point.
        fraction, anchor = _TEXT_ANCHORS[mtext.get_horizontalalignment() if mtext else "center"]
        x, y = (transform + _FLIP_Y).transform((fraction * width, 0))
        rotation = f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"' if angle else ""
        css_class = ' class="svm-halo"' if mtext and mtext.get_gid() == "halo" else ""
        weight = ' font-weight="600"' if prop.get_weight() in ("bold", 700) else ""
        self.add_element(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{rotation}{css_class}{weight} '
            f'font-size="{self.points_to_pixels(prop.get_size_in_points()):.1f}" '
            f'style="fill:{_format_text_color(gc.get_rgb())}">{escape(s)}</text>',
            gc,
        )

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        png = io.BytesIO()
        Image.fromarray(im[::-1]).save(png, format="png")
        height, width = im.shape[:2]
        self.add_element(
            f'<image x="{x:.1f}" y="{-y - height:.1f}" width="{width}" height="{height}" '
            f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>',
            gc,
        )

    def _format_style(self, gc: Any, face_color: Any) -> str:
        declarations = [
            "fill:none" if face_color is None else _format_paint("fill", face_color, gc)
        ]
        if gc.get_linewidth() > 0 and gc.get_rgb()[3] > 0:
            declarations.append(_format_paint("stroke", gc.get_rgb(), gc))
            declarations.append(f"stroke-width:{self.points_to_pixels(gc.get_linewidth()):.2g}")
            if (dashes := gc.get_dashes()[1]) is not None:
                lengths = " ".join(f"{self.points_to_pixels(dash):.1f}" for dash in dashes)
                declarations.append(f"stroke-dasharray:{lengths}")
        if not gc.get_antialiased():
            declarations.append("shape-rendering:crispEdges")
        return ";".join(declarations)


def format_view_box(bbox: Bbox) -> str:
    """Return the SVG viewBox of `bbox`, which is in display coordinates."""
    return f"{bbox.x0:.1f} {-bbox.y1:.1f} {bbox.width:.1f} {bbox.height:.1f}"


def _clip_elements(svg: str, extents: tuple | None) -> str:
    """Clip `svg` to `extents` with a nested <svg>, which unlike <clipPath> needs no id."""
    if extents is None:
        return svg
    view_box = format_view_box(Bbox.from_extents(*extents))
    x, y, width, height = view_box.split()
    return (
        f'<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{view_box}">{svg}</svg>'
    )


def _format_path_data(path: Path, transform: Any) -> str:
    """Return SVG path data in relative commands, rounded to 0.1 units."""
    has_curves = path.codes is not None and np.isin(path.codes, (Path.CURVE3, Path.CURVE4)).any()
    simplify = not has_curves and len(path) > 32
    path = path.cleaned(transform + _FLIP_Y, remove_nans=True, simplify=simplify, curves=True)
    # Rounding absolute coordinates first keeps the error from accumulating along the path.
    vertices = np.rint(10 * np.asarray(path.vertices)).tolist()
    remaining = zip(np.asarray(path.codes).tolist(), vertices, strict=True)
    commands = []
    current = subpath_start = [0, 0]
    for code, vertex in remaining:
        if code == Path.CLOSEPOLY:
            commands.append("z")
            current = subpath_start
        elif code != Path.STOP:
            command, vertex_count = _PATH_COMMANDS[code]
            segment = [vertex, *(point for _, point in islice(remaining, vertex_count - 1))]
            offsets = (f"{(x - current[0]) / 10:g} {(y - current[1]) / 10:g}" for x, y in segment)
            commands.append(command + " ".join(offsets))
            current = segment[-1]
            if code == Path.MOVETO:
                subpath_start = current
    return "".join(commands)


def _format_paint(css_property: str, rgba: Any, gc: Any) -> str:
    """Return the color and opacity declarations of `css_property`, "fill" or "stroke"."""
    color = to_hex(rgba)
    opacity = gc.get_alpha() if gc.get_forced_alpha() or len(rgba) == 3 else rgba[3]
    paint = f"{css_property}:{_THEME_COLORS.get(color, color)}"
    return paint if opacity == 1 else f"{paint};{css_property}-opacity:{opacity:.2g}"


def _format_text_color(rgba: Any) -> str:
    """Mix a text color with the theme's foreground, since text needs more contrast than lines."""
    color = to_hex(rgba)
    if color in _THEME_COLORS or max(rgba[:3]) < 0.1 or min(rgba[:3]) > 0.9:
        return _THEME_COLORS.get(color, color)
    return f"color-mix(in srgb,{color} 72%,currentColor)"
