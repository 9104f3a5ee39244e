"""Numbers as Unicode text, which is smaller and faster to render than mathtext."""

import math

from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatterSciNotation, LogLocator, NullLocator

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: float, format_spec: str = "") -> str:
    """Return `format(value, format_spec)` with U+2212 as the minus sign."""
    return format(value, format_spec).replace("-", "−")


def format_compact_number(value: float) -> str:
    """Format `value` to three significant digits, in scientific notation outside [1e-3, 1e5)."""
    if value == 0 or not math.isfinite(value) or 1e-3 <= abs(value) < 1e5:
        return format_number(float(f"{value:.3g}"), "zg").replace("inf", "∞")
    mantissa, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{format_compact_number(float(mantissa))}×{power}"


def format_log_ticks(ax: Axes) -> None:
    """Replace the default mathtext tick labels on the logarithmic axes of `ax` with plain text."""
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() != "log":
            continue
        axis.set_minor_locator(NullLocator())
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
            axis.set_major_formatter(lambda value, _: format_compact_number(value))
            lower, upper = sorted(axis.get_view_interval())
            if isinstance(axis.get_major_locator(), LogLocator):
                multiples = (1, 2, 5) if upper < 200 * lower else (1,)
                axis.set_major_locator(LogLocator(subs=multiples, numticks=8))
