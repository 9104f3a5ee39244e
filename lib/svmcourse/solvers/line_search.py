"""The exact line search of both Newton methods."""

import numpy as np

from ..validation import Array
from .simd.compiler import jit

MAX_ITERATIONS = 100


@jit(reassociate=True)
def find_step_length(
    trial: Array,
    rates: Array,
    sigma: float,
    lower: Array,
    upper: Array,
    base_slope: float,
    base_curvature: float,
) -> float:
    """Minimise the augmented Lagrangian along a direction, by Newton's method with bisection.

    Its derivative at the step length t is piecewise linear and increasing:

        base_slope + t base_curvature − Σ ratesᵢ clip(trialᵢ − t σ ratesᵢ, lowerᵢ, upperᵢ).
    """
    min_length, max_length = 0.0, np.inf
    length = 1.0
    for _ in range(MAX_ITERATIONS):
        slope = magnitude = curvature = 0.0
        for i in range(len(trial)):
            unclipped = trial[i] - length * sigma * rates[i]
            term = min(max(unclipped, lower[i]), upper[i]) * rates[i]
            slope -= term
            magnitude += abs(term)
            curvature += rates[i] ** 2 if (unclipped > lower[i]) & (unclipped < upper[i]) else 0.0
        slope += base_slope + length * base_curvature
        curvature = sigma * curvature + base_curvature
        if abs(slope) <= 1e-6 * length * curvature + 1e-14 * magnitude:
            break
        if slope > 0:
            max_length = length
        else:
            min_length = length
        length -= slope / curvature
        if not min_length < length < max_length:
            length = 4 * min_length if max_length == np.inf else (min_length + max_length) / 2
    return length
