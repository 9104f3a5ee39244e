"""One problem under decomposition: its state, its progress, and the tests for divergence."""

import numpy as np

from ...errors import NotSeparableError
from ...validation import Array, Indices, validate_kernel_values
from ..problem import create_conditioning_error
from .batch import Batch
from .certification import DualResult, certify_scores
from .gram.base import Gram
from .state import EPSILON, MARGIN_OFFSET_RATIO, DualState, create_initial_state, estimate_roundoff

MAX_SCORE_ROUNDOFF = 1e-4
MAX_DUAL_VALUE = 1e290
MAX_STALLED_ROUNDS = 10
SMO_ITERATION_OVERHEAD = 64  # in points visited


class DualProblem:
    """The dual on the rows ``points`` of ``gram``.

    The gradient in ``state`` is current only after `resume_from` or `certify_state`.
    """

    def __init__(
        self, gram: Gram, points: Indices, y: Array, C: Array, tol: float, allows_float32: bool
    ) -> None:
        self.gram = gram
        self.points = points
        self.y = y
        self.C = C
        self.tol = tol
        self.allows_float32 = allows_float32
        self.margin_offset = MARGIN_OFFSET_RATIO * tol
        self.state = create_initial_state(y, C, self.margin_offset).remove_padding(len(y))
        self.value = 0.0
        self.min_gap = np.inf
        self.round_count = 0
        self.stalled_rounds = 0
        self.smo_iterations = 0
        self.smo_cost = 0.0  # in points visited
        self.newton_free_count = 0  # free variables after the last call of Newton's method

    def resume_from(self, batch: Batch, index: int) -> None:
        """Start from the uncertified result of problem ``index`` of ``batch``."""
        n = len(self.y)
        beta, scores = batch.beta[index, :n], batch.scores[index, :n]
        state = self.state._replace(beta=beta, diagonal=batch.diagonal[index, :n])
        self.state.gradient[:] -= scores
        self.record_smo(int(batch.iteration_counts[index]), int(np.count_nonzero(beta)))
        value = np.abs(beta).sum() * (1 + self.margin_offset) - beta @ scores / 2
        self.record_round(np.arange(n), state, value)
        validate_kernel_values(scores)

    def record_smo(self, iterations: int, size: int) -> None:
        self.smo_iterations += iterations
        self.smo_cost += iterations * (size + SMO_ITERATION_OVERHEAD)

    def record_round(self, indices: Indices, subproblem: DualState, gain: float) -> None:
        """Store the solution of a working set, or raise if the multipliers have diverged."""
        self.state.beta[indices] = subproblem.beta
        self.state.diagonal[indices] = subproblem.diagonal
        self.value += gain
        self.round_count += 1
        self.stalled_rounds = 0 if gain > EPSILON * self.value else self.stalled_rounds + 1
        roundoff = estimate_roundoff(subproblem.beta, subproblem.diagonal)
        if roundoff <= max(MAX_SCORE_ROUNDOFF, self.tol) and self.value < MAX_DUAL_VALUE:
            return
        validate_kernel_values(subproblem.diagonal)
        # Unbounded multipliers mean that the convex hulls of the two classes intersect.
        if np.isinf(self.C[indices[np.abs(subproblem.beta).argmax()]]):
            raise NotSeparableError
        raise self._create_roundoff_error(float(roundoff))

    def detect_stall(self, gap: float) -> bool:
        """Return whether the gains are below round-off and ``gap`` has stopped decreasing."""
        if gap < 0.99 * self.min_gap:
            self.min_gap = gap
            self.stalled_rounds = 0
        return self.stalled_rounds >= MAX_STALLED_ROUNDS

    def compute_scores(self, indices: Indices | slice) -> Array:
        """Return Kβ at ``indices``, in float64 and from the data alone."""
        support = self.state.beta.nonzero()[0]
        weights = self.state.beta[support]
        return self.gram.sum_rows(self.points[support], self.points[indices], weights)

    def certify_state(self) -> DualResult:
        """Certify β on recomputed scores, and prepare to continue from them in float64."""
        scores = self.compute_scores(slice(None))
        validate_kernel_values(scores)
        beta, diagonal = self.state.beta[None], self.state.diagonal[None]
        y, C = self.y[None], self.C[None]
        [result] = certify_scores(y, C, beta, scores[None], diagonal, self.tol)
        if result.roundoff > self.margin_offset:
            raise self._create_roundoff_error(result.roundoff)
        self.state.gradient[:] = self.y * (1 + self.margin_offset) - scores
        self.allows_float32 = False
        self.stalled_rounds = 0
        self.min_gap = np.inf
        return result

    def _create_roundoff_error(self, roundoff: float) -> ValueError:
        reason = f"round-off alone moves the scores by {roundoff:.0e}"
        return create_conditioning_error(self.tol, reason)
