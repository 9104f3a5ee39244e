"""One vectorised pass over a state that measures its distance from the KKT conditions."""

from typing import NamedTuple

import numpy as np

from ...certificate import compute_objectives, compute_relative_error
from ...validation import Array
from ..simd.compiler import jit
from ..simd.memory import load_vector, store_vector
from ..simd.operations import broadcast_scalar, reduce_max, reduce_sum, select_lanes
from ..simd.target import LANES
from .state import DualState


class KktSummary(NamedTuple):
    """The bounds on the intercept, and the terms of the two objectives."""

    min_intercept: float
    max_intercept: float
    free_count: int
    slack_cost: float
    alpha_sum: float
    squared_norm: float

    @property
    def violation(self) -> float:
        """The gradient difference of the maximal violating pair; at most 0 at the optimum."""
        return self.min_intercept - self.max_intercept

    def estimate_gap(self, total_dual_value: float | None = None) -> float:
        """Return the relative duality gap.

        If the state is a subset of the points, pass the dual value of all of them. Each omitted
        point that satisfies the KKT conditions adds the same amount to both objectives.
        """
        primal_value, dual_value = compute_objectives(
            self.squared_norm, self.squared_norm, self.slack_cost, self.alpha_sum
        )
        return compute_relative_error(primal_value - dual_value, total_dual_value or dual_value)


@jit(nogil=False)
def summarize_kkt(
    state: DualState, b: float, margin_offset: float, ascent_rates: Array
) -> KktSummary:
    """Summarise a padded state for the intercept b, and fill in the two rows of ``ascent_rates``.

    They are the derivatives of the dual as each variable increases, and as it decreases, with −∞
    where a bound forbids that direction.
    """
    size = len(state.beta)
    max_increase = max_decrease = broadcast_scalar(-np.inf)
    free_count = slack_cost = alpha_sum = squared_norm = broadcast_scalar(0.0)
    for k in range(0, size, LANES):
        beta, gradient = load_vector(state.beta, k), load_vector(state.gradient, k)
        lower, upper = load_vector(state.lower, k), load_vector(state.upper, k)
        increase = select_lanes(beta < upper, gradient, -np.inf)
        decrease = select_lanes(beta > lower, 0.0 - gradient, -np.inf)
        store_vector(ascent_rates, k, increase)
        store_vector(ascent_rates, size + k, decrease)
        max_increase = select_lanes(increase > max_increase, increase, max_increase)
        max_decrease = select_lanes(decrease > max_decrease, decrease, max_decrease)
        is_free = select_lanes(beta < upper, select_lanes(beta > lower, 1.0, 0.0), 0.0)
        free_count = free_count + is_free

        y = select_lanes(upper > 0.0, 1.0, -1.0)
        shortfall = y * (gradient - b) - margin_offset
        slack_cost = slack_cost + select_lanes(shortfall > 0.0, (upper - lower) * shortfall, 0.0)
        alpha_sum = alpha_sum + y * beta
        squared_norm = squared_norm + y * beta * (1.0 - shortfall)
    return KktSummary(
        reduce_max(max_increase),
        -reduce_max(max_decrease),
        int(reduce_sum(free_count)),
        reduce_sum(slack_cost),
        reduce_sum(alpha_sum),
        reduce_sum(squared_norm),
    )


def compute_intercept_bounds(state: DualState) -> tuple[float, float]:
    """Return ``min_intercept`` and ``max_intercept`` for a state that need not be padded."""
    return (
        np.where(state.beta < state.upper, state.gradient, -np.inf).max(),
        np.where(state.beta > state.lower, state.gradient, np.inf).min(),
    )


def estimate_intercept(state: DualState) -> float:
    """Return the mean gradient of the free variables; at the optimum each of them equals b."""
    gradients = state.gradient[state.get_free_mask()]
    return gradients.mean() if len(gradients) else sum(compute_intercept_bounds(state)) / 2
