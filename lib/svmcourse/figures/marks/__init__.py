"""Drawing primitives. Each adds artists to a panel, in the book's palette."""

from .annotations import draw_arrow, draw_handle, draw_label, draw_rings, draw_segments
from .boundaries import classifier, draw_boundary, draw_regions
from .charts import draw_bars, draw_curves, draw_heat_map
from .projection import draw_lifted_points
from .scatter import add_scatter_panel, plane, points

__all__ = [
    "add_scatter_panel",
    "classifier",
    "draw_arrow",
    "draw_bars",
    "draw_boundary",
    "draw_curves",
    "draw_handle",
    "draw_heat_map",
    "draw_label",
    "draw_lifted_points",
    "draw_regions",
    "draw_rings",
    "draw_segments",
    "plane",
    "points",
]
