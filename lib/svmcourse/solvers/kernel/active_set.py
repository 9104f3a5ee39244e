"""Shrinking, and mixed-precision gradient updates with iterative refinement.

Most rounds only determine which variables end at a bound, and float32 does that twice as fast. The
error that it leaves in the gradient is estimated, and the gradient is recomputed in float64 before
that error matters. The remaining changes are small, and so is their error.
"""

import numpy as np

from ...validation import Array, Indices
from ..simd.target import LANES
from .dual import DualProblem
from .gram.row_cache import RowCache
from .kkt import estimate_intercept, summarize_kkt
from .selection import select_violators
from .state import DualState

MAX_RETAINED_FRACTION = 0.75  # shrinking that removes fewer points is not worth its cost
MAX_ERROR_RATIO = 0.2  # float32 error in the gradient, over the KKT violation
MAX_REFINEMENTS = 2  # then float32 is abandoned


class ActiveSet:
    """The points that shrinking has not removed, with a padded copy of their state."""

    def __init__(self, dual: DualProblem, capacity: int) -> None:
        self.dual = dual
        self.capacity = capacity
        self.indices = np.arange(len(dual.y))  # into the problem
        self.working_set = self.indices[:0]  # into the active set
        self.free_working_set = self.indices[:0]
        self.cache = self._create_cache()
        self.squared_error = 0.0
        self.refinement_count = 0
        self.gap = np.inf
        self._load_state(dual.state, self.indices)

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def subproblem_tolerance(self) -> float:
        """The KKT violation to reach on the working set. Accuracy is wasted while others move."""
        if len(self.working_set) < len(self):
            ratio = 0.1
        else:
            ratio = 0.01 if len(self) < len(self.dual.y) else 0
        return max(self.dual.margin_offset / 2, ratio * self.kkt.violation)

    def shrink_points(self) -> None:
        """Remove each point that is at a bound and belongs to no violating pair."""
        increase_rates, decrease_rates = self.ascent_rates
        is_retained = increase_rates >= self.kkt.max_intercept
        is_retained |= decrease_rates >= -self.kkt.min_intercept
        if np.count_nonzero(is_retained) < MAX_RETAINED_FRACTION * len(self):
            retained = is_retained.nonzero()[0]
            self.indices = self.indices[retained]
            self.free_working_set = np.searchsorted(retained, self.free_working_set)
            self.cache.retain_points(retained)
            self._load_state(self.state, retained)

    def select_subproblem(self, size: int, required: Indices) -> tuple[Array, DualState]:
        """Return the padded Gram matrix and state of the worst violators and ``required``."""
        if len(self) <= size:
            self.working_set = np.arange(len(self))
        else:
            bucket_count = max((size - len(required)) // (2 * LANES), 1) * LANES
            self.ascent_rates[:, required] = -np.inf
            violators = select_violators(self.ascent_rates, bucket_count, self.dual.round_count)
            self.working_set = np.concatenate([violators, required])
        K = self.cache.gram.compute_submatrix(self.cache.points[self.working_set])
        subproblem = self.state.take_padded(self.working_set)
        subproblem.diagonal[: len(K)] = K.diagonal()
        return K, subproblem

    def apply_solution(self, subproblem: DualState, b: float) -> None:
        """Store the unpadded solution of the working set, and update every active gradient."""
        working_set = self.working_set
        gradient = self.state.gradient[: len(self)]
        change = subproblem.beta - self.state.beta[working_set]
        if self.cache.gram.relative_error:
            error = self.cache.gram.relative_error * np.linalg.norm(change * subproblem.diagonal)
            if not error < MAX_ERROR_RATIO * self.kkt.violation:
                self.switch_to_float64()  # and discard a solution that may be only round-off
                return
            self.squared_error += error**2
        gain = float(change @ (gradient[working_set] + subproblem.gradient)) / 2
        self.dual.record_round(self.indices[working_set], subproblem, gain)
        is_free = subproblem.get_free_mask()
        self.state.beta[working_set] = subproblem.beta
        self.free_working_set = working_set[is_free]
        if len(working_set) == len(self):
            gradient[working_set] = subproblem.gradient
        else:
            changed = change.nonzero()[0]
            gradient -= self.cache.sum_rows(working_set[changed], change[changed], is_free[changed])
        self._update_gap(b)
        max_error = MAX_ERROR_RATIO * self.kkt.violation
        if self.squared_error and not self.squared_error**0.5 < max_error:
            if self.refinement_count < MAX_REFINEMENTS:
                self._recompute_gradient()
            else:
                self.switch_to_float64()

    def switch_to_float64(self) -> None:
        self.dual.allows_float32 = False
        if self.cache.gram is not self.dual.gram:
            del self.cache  # so that two caches never coexist
            self.cache = self._create_cache()
            self._recompute_gradient()

    def _create_cache(self) -> RowCache:
        points = self.dual.points[self.indices]
        if self.dual.allows_float32:
            return RowCache(self.dual.gram.float32_gram, points, self.capacity)
        # The other half of the capacity is for the matrices of Newton's method.
        return RowCache(self.dual.gram, points, self.capacity // 2)

    def _recompute_gradient(self) -> None:
        targets = self.dual.y[self.indices] * (1 + self.dual.margin_offset)
        self.state.gradient[: len(self)] = targets - self.dual.compute_scores(self.indices)
        self.squared_error = 0.0
        self.refinement_count += 1
        self._update_gap(estimate_intercept(self.state))

    def _load_state(self, state: DualState, indices: Indices) -> None:
        self.state = state.take_padded(indices)
        self.ascent_rates = np.empty((2, len(self.state.beta)))
        self.kkt = summarize_kkt(self.state, 0.0, self.dual.margin_offset, self.ascent_rates)

    def _update_gap(self, b: float) -> None:
        self.kkt = summarize_kkt(self.state, b, self.dual.margin_offset, self.ascent_rates)
        self.gap = self.kkt.estimate_gap(self.dual.value) if self.dual.value > 0 else np.inf
