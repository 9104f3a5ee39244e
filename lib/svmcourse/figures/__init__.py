"""The book's figures.

Each chapter has a module of drawing functions. They draw with `marks` on the panels of a `Figure`,
which `rendering` converts to HTML.
"""

from .marks import classifier, plane, points
from .plots import plot_classifier, plot_curves, plot_data, plot_heat_map, plot_lift
from .rendering import Figure, Slider

__all__ = [
    "Figure",
    "Slider",
    "classifier",
    "plane",
    "plot_classifier",
    "plot_curves",
    "plot_data",
    "plot_heat_map",
    "plot_lift",
    "points",
]
