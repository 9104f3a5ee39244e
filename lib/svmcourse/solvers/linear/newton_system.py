"""The Newton direction of the augmented Lagrangian, from the smallest equivalent linear system.

With z = (x, 1) and the sum taken over the free points, the direction (dw, db) solves

    σ (Σ zzᵀ) (dw, db) + (dw, 0) = (−gradient, residual).

Only upper triangles are formed. All matrix products use SciPy's BLAS: NumPy bundles a second copy,
and the two thread pools contend for the cores when their calls alternate.
"""

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dsyrk
from scipy.sparse.linalg import LinearOperator, cg

from ...validation import Array, Indices, Mask
from ..cholesky import solve_with_ridge
from .problem import LinearProblem
from .rows import add_outer_products, add_rows, dot_rows, get_row_storage

MAX_MATRIX_SIZE = 3000
MIN_WOODBURY_FEATURES = 65  # with fewer, a factorisation costs less than Python overhead


class NewtonSystem:
    def __init__(self, problem: LinearProblem) -> None:
        self.problem = problem
        self.allows_woodbury = problem.d >= MIN_WOODBURY_FEATURES

    def compute_direction(
        self, is_free: Mask, sigma: float, gradient: Array, residual: float
    ) -> tuple[Array, float]:
        """Return (dw, db)."""
        rows = is_free.nonzero()[0]
        d = self.problem.d
        if len(rows) == 0:
            # The curvature along b is zero, so b moves alone until a multiplier becomes free.
            return (0 * gradient, residual / sigma) if residual else (-gradient, 0.0)
        if self.allows_woodbury and len(rows) <= min(0.8 * d, MAX_MATRIX_SIZE):
            return self._solve_by_woodbury(rows, sigma, gradient, residual)
        right_side = np.empty(d + 1)
        right_side[:-1] = gradient / -sigma
        right_side[-1] = residual / sigma
        if d <= MAX_MATRIX_SIZE:
            step, _ = solve_with_ridge(self._sum_outer_products(rows), 1 / sigma, d, right_side)
        else:
            step = self._solve_by_conjugate_gradients(rows, sigma, right_side)
        return step[:-1], step[-1]

    def _sum_outer_products(self, rows: Indices) -> Array:
        size = self.problem.d + 1
        if sparse.issparse(self.problem.X):
            moments = np.zeros((size, size))
            add_outer_products(*self.problem.rows, rows, moments)
            return moments
        Z = np.empty((len(rows), size))
        Z[:, :-1] = self.problem.take_rows(rows)
        Z[:, -1] = 1
        return dsyrk(1.0, Z.T, lower=True).T

    def _solve_by_woodbury(
        self, rows: Indices, sigma: float, gradient: Array, residual: float
    ) -> tuple[Array, float]:
        """Solve with the Gram matrix of the free points, by the Woodbury identity."""
        X = self.problem.take_rows(rows)
        storage = get_row_storage(X)
        K = (X @ X.T).toarray() if sparse.issparse(X) else dsyrk(1.0, X.T, trans=True, lower=True).T
        right_sides = np.ones((len(rows), 2))
        right_sides[:, 0] = dot_rows(*storage, gradient)
        solutions, pivots = solve_with_ridge(K, 1 / sigma, len(rows), right_sides)
        # Inner products lose small features beside large ones; Σ zzᵀ keeps them separate.
        has_lost_digits = np.min(pivots**2 / (K.diagonal() + 1 / sigma)) < 1e-6
        self.allows_woodbury = not has_lost_digits or self.problem.d > MAX_MATRIX_SIZE
        fixed_b_weights, weights_per_db = solutions.T
        db = (fixed_b_weights.sum() + residual) / weights_per_db.sum()
        dw = -gradient
        add_rows(*storage, fixed_b_weights - db * weights_per_db, dw)
        return dw, db

    def _solve_by_conjugate_gradients(
        self, rows: Indices, sigma: float, right_side: Array
    ) -> Array:
        """Solve approximately and matrix-free, with a Jacobi preconditioner."""
        X = self.problem.take_rows(rows)
        transposed = X.T

        def multiply_hessian(step: Array) -> Array:
            scores = X @ step[:-1] + step[-1]
            return np.append(transposed @ scores + step[:-1] / sigma, scores.sum())

        squares = X.power(2) if sparse.issparse(X) else X**2
        diagonal = np.append(np.ones(len(rows)) @ squares + 1 / sigma, len(rows))
        hessian = LinearOperator((len(diagonal),) * 2, multiply_hessian, dtype=float)
        preconditioner = sparse.diags_array(1 / diagonal)
        step, _ = cg(hessian, right_side, rtol=1e-3, maxiter=500, M=preconditioner)
        return step
