"""A linear SVM problem, and the evaluation of a candidate solution."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...certificate import compute_objectives, compute_relative_error
from ...validation import Array, Indices, Points
from ..simd.compiler import jit
from .rows import add_rows, dot_rows, get_row_storage, square_rows

ROUNDOFF_GAP = 1e-11  # a gap below this is only round-off
# Costs in dense multiplications.
SPARSE_VALUE_COST = 5
ROW_ACCESS_COST = 40


class Candidate(NamedTuple):
    alpha: Array
    w: Array
    b: float
    gap: float = np.inf
    sigma: float = 0.0  # the last penalty parameter of Newton's method, for a warm start


class LinearProblem:
    """Points, dense in C order or CSR, with one label and one penalty each."""

    def __init__(self, X: Points, y: Array, C: Array) -> None:
        self.X, self.y, self.C = X, y, C
        self.n, self.d = X.shape
        self.rows = get_row_storage(X)
        self.squared_norms = square_rows(self.rows.values, self.rows.starts)
        value_cost = SPARSE_VALUE_COST if sparse.issparse(X) else 1
        self.epoch_cost = value_cost * X.size + ROW_ACCESS_COST * self.n

    def take_rows(self, indices: Indices) -> Points:
        return self.X[indices] if sparse.issparse(self.X) else self.X.take(indices, axis=0)

    def sum_rows(self, weights: Array) -> Array:
        """Return Σ weightsᵢ xᵢ."""
        total = np.zeros(self.d)
        add_rows(*self.rows, weights, total)
        return total

    def compute_scores(self, w: Array) -> Array:
        return dot_rows(*self.rows, w)

    def compute_margins(self, w: Array, b: float) -> Array:
        """Return the functional margins yᵢ(wᵀxᵢ + b)."""
        margins = self.compute_scores(w)
        margins += b
        margins *= self.y
        return margins

    def restore_equality(self, alpha: Array) -> Array:
        """Distribute the residual of Σ αᵢ yᵢ = 0 over the free multipliers, if bounds allow it."""
        bound_distances = np.minimum(alpha, self.C - alpha)
        residual = (alpha * self.y).sum()
        total = bound_distances.sum()
        fraction = residual / total if abs(residual) < total else 0.0
        return alpha - self.y * bound_distances * fraction

    def evaluate_candidate(self, candidate: Candidate, margins: Array) -> Candidate:
        """Return the candidate with its gap, and with (w, b) rescaled if that lowers the primal.

        A margin of 1 − 1e-12 costs 1e-12 C, which dominates if C is huge or infinite. Scaling
        (w, b) until such margins reach 1 costs only 1e-12 of the objective. The gap also bounds
        the stationarity residual, without which the dual value is no lower bound.
        """
        alpha, w, b, _, sigma = candidate
        norm, dual_norm, w_error = _compare_weights(w, self.sum_rows(alpha * self.y))
        alpha_sum, residual, scale, slack_cost = _sum_terms(self.y, self.C, alpha, margins, norm)
        primal, dual = compute_objectives(scale * scale * norm, dual_norm, slack_cost, alpha_sum)
        equality_error = max(compute_relative_error(residual, alpha_sum) - 1e-13, 0.0)
        gap = max(
            compute_relative_error(primal - dual, primal) + 1e3 * equality_error,
            compute_relative_error(w_error, 2 * primal) ** 0.5 + scale - 1,
        )
        return Candidate(alpha, scale * w, scale * b, gap if gap < np.inf else np.inf, sigma)


@jit(reassociate=True)
def _compare_weights(w: Array, dual_w: Array) -> tuple[float, float, float]:
    """Return the squared norms of w, of ``dual_w`` and of their difference."""
    norm = dual_norm = error = 0.0
    for j in range(len(w)):
        norm += w[j] ** 2
        dual_norm += dual_w[j] ** 2
        error += (w[j] - dual_w[j]) ** 2
    return norm, dual_norm, error


@jit(reassociate=True)
def _sum_terms(
    y: Array, C: Array, alpha: Array, margins: Array, squared_norm: float
) -> tuple[float, float, float, float]:
    """Return Σ αᵢ, Σ αᵢ yᵢ, the better scale for (w, b), and Σ Cᵢ ξᵢ at that scale."""
    alpha_sum = residual = 0.0
    min_margin = 1.0  # of the points that should have no slack
    for i in range(len(y)):
        alpha_sum += alpha[i]
        residual += alpha[i] * y[i]
        margin = margins[i] if alpha[i] < C[i] else 1.0
        min_margin = margin if margin < min_margin else min_margin
    scale = (1 + 1e-14) / min_margin if 0.5 < min_margin < 1 else 1.0
    slack_cost = scaled_slack_cost = 0.0
    for i in range(len(y)):
        slack_cost += C[i] * (1 - margins[i]) if margins[i] < 1 else 0.0
        scaled_slack_cost += C[i] * (1 - scale * margins[i]) if scale * margins[i] < 1 else 0.0
    if scaled_slack_cost + (scale * scale - 1) * squared_norm / 2 < slack_cost:
        return alpha_sum, residual, scale, scaled_slack_cost
    return alpha_sum, residual, 1.0, slack_cost
