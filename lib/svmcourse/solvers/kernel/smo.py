"""Sequential minimal optimisation (SMO) with second-order working-set selection.

Each iteration increases one variable and decreases another by the same amount. The first has the
largest gradient, and the second maximises the gain of an unclipped step, as in LIBSVM.
"""

import numpy as np

from ...validation import Array
from ..simd.compiler import jit
from ..simd.memory import load_as_float64, load_scalar, load_vector, store_vector
from ..simd.operations import broadcast_scalar, get_lane_indices, reduce_max, select_lanes
from ..simd.target import LANES
from .state import DualState


@jit
def run_smo(
    K: Array, state: DualState, size: int, tolerance: float, max_iterations: int
) -> tuple[int, float]:
    """Optimise the first ``size`` variables until their KKT violation is at most ``tolerance``.

    ``size`` is a multiple of LANES, and the rows of K are padded with zeros. Updates ``state.beta``
    and ``state.gradient``. Returns the iteration count and the midpoint of the intercept's bounds.
    """
    beta, gradient, lower, upper, diagonal = state
    stride = K.shape[1]
    i = j = 0
    step = 0.0
    for iteration in range(max_iterations + 1):
        # Apply the previous step to the gradient, and select i.
        best, indices = broadcast_scalar(-np.inf), broadcast_scalar(0.0)
        k = 0
        while k < size:
            change = load_as_float64(K, i * stride + k) - load_as_float64(K, j * stride + k)
            rates = load_vector(gradient, k) - step * change
            store_vector(gradient, k, rates)
            rates = select_lanes(load_vector(beta, k) < load_vector(upper, k), rates, -np.inf)
            indices = select_lanes(rates > best, get_lane_indices() + k, indices)
            best = select_lanes(rates > best, rates, best)
            k += LANES
        max_gradient = reduce_max(best)
        i = int(reduce_max(select_lanes(best < max_gradient, 0.0, indices)))

        # Select j.
        diagonal_i = load_scalar(diagonal, i)
        min_curvature = 1e-15 * diagonal_i + 1e-300  # duplicate points have zero curvature
        best = indices = broadcast_scalar(0.0)
        violations = broadcast_scalar(-np.inf)
        k = 0
        while k < size:
            can_decrease = load_vector(beta, k) > load_vector(lower, k)
            slopes = select_lanes(can_decrease, max_gradient - load_vector(gradient, k), -np.inf)
            violations = select_lanes(slopes > violations, slopes, violations)
            slopes = select_lanes(slopes > 0.0, slopes, 0.0)
            kernel_values = load_as_float64(K, i * stride + k)
            curvatures = diagonal_i + load_vector(diagonal, k) - 2.0 * kernel_values
            curvatures = select_lanes(curvatures > min_curvature, curvatures, min_curvature)
            gains = slopes * slopes / curvatures
            indices = select_lanes(gains > best, get_lane_indices() + k, indices)
            best = select_lanes(gains > best, gains, best)
            k += LANES
        violation = reduce_max(violations)
        if not violation > tolerance or iteration == max_iterations:
            break
        j = int(reduce_max(select_lanes(best < reduce_max(best), 0.0, indices)))

        curvature = diagonal_i + diagonal[j] - 2 * load_scalar(K, i * stride + j)
        curvature = curvature if curvature > min_curvature else min_curvature
        max_increase, max_decrease = upper[i] - beta[i], beta[j] - lower[j]
        step = (max_gradient - gradient[j]) / curvature
        step = step if step < max_increase else max_increase
        step = step if step < max_decrease else max_decrease
        beta[i] = upper[i] if step == max_increase else beta[i] + step
        beta[j] = lower[j] if step == max_decrease else beta[j] - step
    return iteration, max_gradient - violation / 2
