"""The variables of the kernel dual.

With βᵢ = αᵢ yᵢ the constraints are lower ≤ β ≤ upper and Σ βᵢ = 0, and the gradient of the dual is
y − Kβ. Its entry i is the intercept that would put point i on its margin. So a variable that can
increase bounds the intercept from below, and one that can decrease bounds it from above.

The solvers require margins of 1 + ``margin_offset``, not 1. The remaining error in the gradient
then leaves no point inside the true margin, where it would add C times that error to the gap.
"""

from typing import NamedTuple

import numpy as np

from ...validation import Array, Indices, Mask
from ..simd.compiler import jit
from ..simd.target import WIDE_LANES, pad_length

EPSILON = np.finfo(np.float64).eps
MARGIN_OFFSET_RATIO = 0.25  # margin_offset / tol
TARGET_GAP_RATIO = 0.9  # the relative gap at which a solver stops, over tol


class DualState(NamedTuple):
    """One entry per point. Compiled functions require zero padding to a multiple of WIDE_LANES."""

    beta: Array
    gradient: Array
    lower: Array
    upper: Array
    diagonal: Array  # of the Gram matrix; filled in when a point is first optimised

    def take_padded(self, indices: Indices) -> DualState:
        """Return a padded copy of the entries at ``indices``."""
        copy = DualState(*np.zeros((len(self), pad_length(len(indices)))))
        for source, target in zip(self, copy, strict=True):
            target[: len(indices)] = source[indices]
        return copy

    def remove_padding(self, size: int) -> DualState:
        """Return a view of the first ``size`` entries."""
        return DualState(*(field[:size] for field in self))

    def get_free_mask(self) -> Mask:
        """Return which variables are strictly between their bounds."""
        return (self.lower < self.beta) & (self.beta < self.upper)


@jit(allocates=True, nogil=False)
def create_initial_state(y: Array, C: Array, margin_offset: float) -> DualState:
    """Return the padded state at β = 0."""
    size = -(-len(y) // WIDE_LANES) * WIDE_LANES
    gradient, lower, upper = np.zeros(size), np.zeros(size), np.zeros(size)
    for i in range(len(y)):
        gradient[i] = y[i] * (1 + margin_offset)
        (upper if y[i] > 0 else lower)[i] = y[i] * C[i]
    return DualState(np.zeros(size), gradient, lower, upper, np.zeros(size))


def estimate_roundoff(beta: Array, diagonal: Array) -> Array:
    """Estimate the float64 error of a score, which sums terms as large as βᵢ k(xᵢ, xᵢ)."""
    return EPSILON * np.square(beta * diagonal).sum(-1) ** 0.5
