"""Conversion of matplotlib panels to HTML: inline SVG, legends, sliders and frames."""

from .figure import Figure
from .slider import Slider

__all__ = ["Figure", "Slider"]
