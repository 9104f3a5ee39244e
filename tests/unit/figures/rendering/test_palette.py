"""The palette meets the WCAG contrast ratio for graphics."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from svmcourse.figures.rendering.palette import COLORS, MUTED


def compute_relative_luminance(color):
    rgb = np.array(to_rgb(color))
    linear_rgb = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear_rgb @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("color", [*COLORS, MUTED])
@pytest.mark.parametrize("background", ["#ffffff", "#121212"])
def test_contrast_ratio_is_at_least_three_in_both_themes(color, background):
    darker, lighter = sorted(map(compute_relative_luminance, (color, background)))
    assert (lighter + 0.05) / (darker + 0.05) >= 3
