"""The book's colors, markers and line styles."""

from typing import Any

# The SVG renderer maps these two to the text and background colors of the page's theme.
FOREGROUND = "#000000"
BACKGROUND = "#ffffff"
MUTED = "#85898f"

# Okabe and Ito's colorblind-safe palette, adjusted for a 3:1 contrast in light and dark themes.
COLORS = (
    "#2a7fc9",
    "#dd7208",
    "#009e73",
    "#c55fa3",
    "#a88c00",
    "#8573e0",
    "#1b9fb8",
    "#e0484f",
    "#a5714f",
    "#748696",
)
NEGATIVE, POSITIVE, ACCENT, HIGHLIGHT = COLORS[:4]
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<", ">")

LINE_STYLES: tuple[Any, ...] = ("solid", (0, (4, 2)), (0, (1, 1.4)), (0, (5, 1.5, 1, 1.5)))
SOLID, DASHED, DOTTED, DASH_DOTTED = LINE_STYLES

GRID_STYLE: dict[str, Any] = {"color": MUTED, "alpha": 0.2, "linewidth": 0.6}
REFERENCE_LINE_STYLE: dict[str, Any] = {"color": MUTED, "linewidth": 0.8}
