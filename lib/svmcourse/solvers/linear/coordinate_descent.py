"""Dual coordinate descent with shrinking, as in LIBLINEAR, but with an unpenalised intercept.

Each update changes one multiplier and w = Σ αᵢ yᵢ xᵢ, and reads only the point's non-zero features.
One multiplier cannot change alone under Σ αᵢ yᵢ = 0, so an augmented Lagrangian enforces that
equality: its residual is penalised by ρ/2 times its square, and after each epoch its multiplier,
the intercept, moves by ρ times the residual. Centering is implicit, so sparse rows stay sparse.
"""

from typing import NamedTuple

import numpy as np

from ...validation import Array, Indices
from ..progress import GapCallback
from ..simd.compiler import jit
from .problem import Candidate, LinearProblem
from .rows import add_row, dot_row, prefetch_row

MAX_CALL_COST = 3e8  # operations per compiled call; bounds KeyboardInterrupt latency


class _Constants(NamedTuple):
    """The terms that centering on the mean μ and the penalty ρ add to an update."""

    mean_products: Array  # xᵢᵀμ
    curvatures: Array  # ‖xᵢ − μ‖² + ρ
    offset_rate: float  # ‖μ‖² + ρ
    rho: float


class _Iterate(NamedTuple):
    """The score of point i is ``xᵢᵀ uncentered_w − residual * mean_products[i] + offset``."""

    alpha: Array
    uncentered_w: Array
    offset: float
    residual: float  # Σ αᵢ yᵢ
    visit_count: int


def run_coordinate_descent(
    problem: LinearProblem, target_gap: float, max_epochs: float, report_gap: GapCallback
) -> Candidate:
    """Return the first candidate within ``target_gap``, or the one after ``max_epochs``."""
    n, d = problem.n, problem.d
    mean = problem.sum_rows(np.full(n, 1 / n))
    mean_products = problem.compute_scores(mean)
    mean_norm = mean.dot(mean)
    centered_norms = np.maximum(problem.squared_norms - 2 * mean_products + mean_norm, 0)
    rho = 1.5 * (centered_norms.sum() / n or 1.0) / min(n, d) ** 0.5
    constants = _Constants(mean_products, centered_norms + rho, mean_norm + rho, rho)

    alpha, uncentered_w = np.zeros(n), np.zeros(d)
    iterate = _Iterate(alpha, uncentered_w, offset=0.0, residual=0.0, visit_count=0)
    visits_per_call = n * max(20, MAX_CALL_COST / problem.epoch_cost)
    target_estimate = target_gap
    while True:
        max_visits = int(min(n * max_epochs, iterate.visit_count + visits_per_call))
        estimate, *scalars = _run_epochs(
            *problem.rows, problem.y, problem.C, constants, iterate, target_estimate, max_visits
        )
        iterate = _Iterate(alpha, uncentered_w, *scalars)
        report_gap(estimate)
        is_exhausted = iterate.visit_count >= n * max_epochs
        if estimate <= target_estimate or is_exhausted:
            w = uncentered_w - iterate.residual * mean
            b = iterate.offset - iterate.residual * rho
            candidate = Candidate(problem.restore_equality(alpha), w, b)
            candidate = problem.evaluate_candidate(candidate, problem.compute_margins(w, b))
            if candidate.gap <= target_gap or is_exhausted:
                return candidate
            target_estimate = estimate * max(0.1, 0.7 * target_gap / candidate.gap)


@jit(allocates=True, reassociate=True)
def _run_epochs(
    values: Array,
    columns: Indices | None,
    starts: Indices,
    y: Array,
    C: Array,
    constants: _Constants,
    iterate: _Iterate,
    target_estimate: float,
    max_visits: int,
) -> tuple[float, float, float, int]:
    """Run until a full epoch's error estimate is at most the target, or ``max_visits`` is reached.

    Updates the arrays of ``iterate``. Returns the estimate, then the iterate's three scalars.
    """
    mean_products, curvatures, offset_rate, rho = constants
    alpha, uncentered_w, offset, residual, visit_count = iterate
    n = active_count = len(y)
    order = np.arange(n)
    shrink_threshold = np.inf
    visits_at_full_epoch = visit_count
    active_target = 0.0
    objective = 1.0
    while True:
        _shuffle_prefix(order, active_count, visit_count)
        relaxation = 1 + 0.8 * visit_count / (visit_count + 25 * n)  # successive over-relaxation
        max_violation = gain_bound = active_objective = 0.0
        retained_count = 0
        # The distances that b must move, up and down, before some multiplier responds.
        distance_up = distance_down = np.inf
        for k in range(active_count):
            i = order[k]
            upcoming = order[min(k + 3, active_count - 1)]
            prefetch_row(values, columns, starts[upcoming], starts[upcoming + 1])
            score = dot_row(values, columns, starts[i], starts[i + 1], uncentered_w)
            gradient = 1 - y[i] * (score - residual * mean_products[i] + offset)
            active_objective += alpha[i] * (1 + gradient) / 2
            below_upper, above_lower = alpha[i] < C[i], alpha[i] > 0
            can_increase = below_upper if y[i] > 0 else above_lower  # refers to αᵢ yᵢ
            can_decrease = above_lower if y[i] > 0 else below_upper
            distance_up = min(distance_up, y[i] * gradient if can_decrease else np.inf)
            distance_down = min(distance_down, -y[i] * gradient if can_increase else np.inf)
            if not above_lower and gradient < -shrink_threshold:
                continue
            if not below_upper and gradient > shrink_threshold:
                continue
            order[k], order[retained_count] = order[retained_count], i
            retained_count += 1
            new_alpha = min(max(alpha[i] + relaxation * gradient / curvatures[i], 0.0), C[i])
            if new_alpha != alpha[i]:
                max_violation = max(max_violation, abs(gradient))
                gain_bound += (C[i] - alpha[i] if gradient > 0 else -alpha[i]) * gradient
                step = y[i] * (new_alpha - alpha[i])
                alpha[i] = new_alpha
                add_row(values, columns, starts[i], starts[i + 1], step, uncentered_w)
                residual += step
                offset += step * (offset_rate - mean_products[i])
        visit_count += active_count + 1
        is_full_epoch = active_count == n
        active_count = retained_count
        objective = abs(active_objective) if is_full_epoch else objective

        intercept_step = rho * abs(residual)
        estimate = min(gain_bound / objective, 4 * max(max_violation, intercept_step))
        estimate += intercept_step
        # With every multiplier at a bound, b would take many epochs to reach the next breakpoint.
        distance = distance_up if residual > 0 else distance_down
        has_residual = abs(residual) > 1e-12 * objective
        needs_shrunk_points = has_residual and distance > shrink_threshold
        if has_residual and (is_full_epoch or not needs_shrunk_points):
            intercept_step = max(intercept_step, distance)
        offset += intercept_step if residual > 0 else -intercept_step
        shrink_threshold = max(max_violation, intercept_step)

        if is_full_epoch:
            if estimate <= target_estimate or visit_count > max_visits:
                return estimate, offset, residual, visit_count
            visits_at_full_epoch = visit_count
            active_target = max(estimate / 30, target_estimate / 2)
        is_overdue = visit_count > min(visits_at_full_epoch + 10 * n, max_visits)
        if needs_shrunk_points or estimate <= active_target or is_overdue:
            active_count = n


@jit
def _shuffle_prefix(order: Indices, count: int, seed: int) -> None:
    """Fisher-Yates shuffle of ``order[:count]``, with a private linear congruential generator."""
    state = np.uint64(seed)
    shift = np.uint64(32)
    for k in range(count - 1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = k + np.int64(((state >> shift) * np.uint64(count - k)) >> shift)
        order[k], order[other] = order[other], order[k]
