"""The regularised Cholesky solve of both Newton methods."""

import numpy as np
from scipy.linalg.lapack import dposv

from ..validation import Array

# Relative additions to the diagonal, tried in order when round-off has absorbed the ridge.
JITTERS = (0, 1e-14, 1e-12, 1e-9, 1e-3)


def solve_with_ridge(
    matrix: Array, ridge: float, ridge_count: int, right_side: Array
) -> tuple[Array, Array]:
    """Solve after adding ``ridge`` to the first ``ridge_count`` diagonal entries of ``matrix``.

    Reads only the upper triangle. Returns the solution and the diagonal of the Cholesky factor.
    """
    for jitter in JITTERS:
        regularized = matrix.copy()
        diagonal = regularized.ravel()[:: len(matrix) + 1]
        diagonal[:ridge_count] += ridge
        if jitter:
            diagonal += jitter * np.abs(diagonal)
        factor, solution, status = dposv(regularized.T, right_side, lower=True, overwrite_a=True)
        if status == 0:
            break
    return solution, factor.diagonal()
