"""The frames of an interactive figure. All are rendered here; `frames.js` only swaps them."""

import base64
import json
import math
import zlib
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from itertools import product
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .slider import Slider
from .svg import SVGRenderer

MAX_FRAMES = 600

# A frame's artists are interleaved with the static ones: above fills, above lines, and on top.
LAYER_ZORDERS = (1.4, 2.9, math.inf)

FrameCallback = Callable[..., Mapping[str, str] | None]


class DragHandle(Line2D):
    """A marker that can be dragged to select the frame whose handle is nearest."""


class _Layer(Artist):
    """A placeholder in a panel's z-order, which draws the initial frame's artists at that depth."""

    def __init__(self, zorder: float, initial_artists: list[Artist]) -> None:
        super().__init__()
        self.set_zorder(zorder)
        self.initial_artists = initial_artists

    def draw(self, renderer: Any) -> None:
        with _show_artists(self.initial_artists):
            if isinstance(renderer, SVGRenderer):
                elements = SVGRenderer().render_artists(self.initial_artists)
                renderer.add_element(f'<g class="svm-layer">{elements}</g>')
                return
            for artist in self.initial_artists:
                artist.draw(renderer)


class Frames:
    """The artists and readouts of every combination of the sliders' values, in row-major order."""

    def __init__(self, panels: list[Axes], draw: FrameCallback, sliders: Sequence[Slider]) -> None:
        shape = [len(slider.values) for slider in sliders]
        if not sliders or math.prod(shape) > MAX_FRAMES:
            raise ValueError(
                f"sliders have {shape} values. Pass at least one slider, and few enough values "
                f"for at most {MAX_FRAMES} frames."
            )
        self.panels = panels
        self.sliders = sliders
        self.start_index = np.ravel_multi_index([slider.start_index for slider in sliders], shape)
        self.frame_artists: list[list[Artist]] = []
        self.readouts: list[str] = []
        # Every frame's artists stay in the panels, hidden, so that autoscaling covers all frames.
        seen = {artist for ax in panels for artist in ax.get_children()}
        for values in product(*(slider.values for slider in sliders)):
            self.readouts.append(_render_readouts(draw(*values) or {}))
            added = [artist for ax in panels for artist in ax.get_children() if artist not in seen]
            seen.update(added)
            self.frame_artists.append(sorted(added, key=Artist.get_zorder))
        for artists in self.frame_artists:
            _set_visibility(artists, False)
        initial_layers = self._group_layers(self.frame_artists[self.start_index])
        for (ax, zorder), artists in initial_layers.items():
            ax.add_artist(_Layer(zorder, artists))

    def render_html(self) -> str:
        """Return the sliders, the readouts, and an <svm-frames> element with the frame data.

        Call this after rendering the panels, which finalizes their axis limits.
        """
        frames = [
            {
                "layers": self._render_layers(artists),
                "readout": readout,
                "handle": self._locate_handle(artists),
            }
            for readout, artists in zip(self.readouts, self.frame_artists, strict=True)
        ]
        data = {"valueLabels": [slider.value_labels for slider in self.sliders], "frames": frames}
        payload = base64.b64encode(zlib.compress(json.dumps(data).encode())).decode()
        return (
            f'<div class="svm-controls">{"".join(slider.render_html() for slider in self.sliders)}'
            f'<div class="svm-readout" role="status">{self.readouts[self.start_index]}</div></div>'
            f'<svm-frames data-frames="{payload}"></svm-frames>'
        )

    def _group_layers(self, artists: list[Artist]) -> dict[Any, list[Artist]]:
        """Group `artists` by (panel, layer z-order), including the empty layers."""
        layers: dict[Any, list[Artist]] = {key: [] for key in product(self.panels, LAYER_ZORDERS)}
        for artist in artists:
            zorder = LAYER_ZORDERS[bisect(LAYER_ZORDERS, artist.get_zorder())]
            layers[artist.axes, zorder].append(artist)
        return layers

    def _render_layers(self, artists: list[Artist]) -> list[str]:
        """Return one SVG string per layer of each panel."""
        layers = self._group_layers(artists).values()
        with _show_artists(artists):
            return [SVGRenderer().render_artists(layer) for layer in layers]

    def _locate_handle(self, artists: list[Artist]) -> list[float] | None:
        """Return [panel index, SVG x, SVG y] of the drag handle among `artists`, if any."""
        for artist in artists:
            if isinstance(artist, DragHandle):
                x, y = artist.get_transform().transform(artist.get_xydata())[0]
                return [self.panels.index(cast(Axes, artist.axes)), round(x, 1), round(-y, 1)]
        return None


@contextmanager
def _show_artists(artists: list[Artist]) -> Iterator[None]:
    _set_visibility(artists, True)
    yield
    _set_visibility(artists, False)


def _set_visibility(artists: list[Artist], visible: bool) -> None:
    for artist in artists:
        artist.set_visible(visible)


def _render_readouts(readouts: Mapping[str, str]) -> str:
    return "".join(
        f"<span>{escape(name)} <b>{escape(str(value))}</b></span>"
        for name, value in readouts.items()
    )
