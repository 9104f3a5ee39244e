"""The design matrix Z of a logistic model: whitened features and a column of ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...validation import Array, Indices, Points
from ..covariance import compute_mean_and_variances, compute_whitening, get_dense_rows

# With a penalty, wider or sparser data is only standardized.
MAX_WHITENED_FEATURES = 500
MIN_WHITENED_DENSITY = 0.05

MAX_CANCELLATION = 1e4
MAX_SMALL_MATRIX_ENTRIES = 2**16
TYPICAL_CURVATURE = 0.1  # of the log loss of one point


@dataclass
class DesignMatrix:
    """The matrix whose rows are ``z = ((x - mean) @ basis, 1)``.

    A vector as ``basis`` represents a diagonal matrix. Unless ``is_explicit``, products with Z are
    computed from X, which saves a copy and preserves sparsity.
    """

    X: Points
    mean: Array
    basis: Array
    is_explicit: bool

    @property
    def shape(self) -> tuple[int, int]:
        return self.X.shape[0], self.basis.shape[-1] + 1

    @cached_property
    def array(self) -> Array:
        return self.compute_rows(slice(None))

    def compute_rows(self, rows: slice | Indices) -> Array:
        """Return ``Z[rows]``, dense and column-major."""
        points = get_dense_rows(self.X, rows)
        Z = np.ones((len(points), self.shape[1]), order="F")
        Z[:, :-1] = multiply_matrices(points - self.mean, self.basis)
        return Z

    def compute_coefficients(self, theta: Array) -> tuple[Array, Array]:
        """Return the W and b for which ``W @ x + b`` equals ``theta @ z``."""
        W = multiply_matrices(theta[:, :-1], self.basis.T)
        return W, theta[:, -1] - W @ self.mean

    def compute_scores(self, theta: Array) -> Array:
        """Return ``theta @ Z.T``."""
        if self.is_explicit:
            return theta @ self.array.T
        W, b = self.compute_coefficients(theta)
        return W @ self.X.T + b[:, None]

    def sum_rows(self, weights: Array) -> Array:
        """Return ``weights @ Z``."""
        if self.is_explicit:
            return weights @ self.array
        totals = weights.sum(axis=1, keepdims=True)
        centered_sums = weights @ self.X - totals * self.mean
        return np.hstack([multiply_matrices(centered_sums, self.basis), totals])


def build_design_matrix(X: Points, penalty: float = 0.0) -> DesignMatrix:
    """Return a well-conditioned design matrix for the log loss plus ``penalty * ‖w‖² / 2``."""
    n, d = X.shape
    ridge = penalty / (n * TYPICAL_CURVATURE)
    is_sparse = X.size < MIN_WHITENED_DENSITY * n * d
    if penalty and (is_sparse or d > min(n, MAX_WHITENED_FEATURES)):
        mean, variances = compute_mean_and_variances(X.astype(np.float64, copy=False))
        basis = (variances + ridge) ** -0.5
        magnitudes = np.abs(mean) + np.sqrt(variances)
    else:
        mean, basis = compute_whitening(X, ridge, stride=max(1, n // (1000 + 50 * d)))
        magnitudes = np.abs(get_dense_rows(X, slice(None, None, 1 + n // 64))).mean(axis=0)
    cancellation = float(multiply_matrices(magnitudes, np.abs(basis)).max(initial=0))
    is_explicit = n * d <= MAX_SMALL_MATRIX_ENTRIES or (
        cancellation > MAX_CANCELLATION and not is_sparse
    )
    return DesignMatrix(X.astype(np.float64, copy=False), mean, basis, is_explicit)


def multiply_matrices(left: Array, right: Array) -> Array:
    """Return ``left @ right``, where a vector as ``right`` represents a diagonal matrix."""
    return left * right if right.ndim == 1 else left @ right
