"""The decomposition method: optimise a working set of a few hundred points per round.

SMO solves each working set. Its iterations are cheap, but an ill-conditioned problem needs
millions. Then the working set grows to include every free variable, and once SMO has cost as much
as Newton's method would, Newton's method takes over.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..problem import create_conditioning_error, get_largest_error
from ..progress import GapCallback
from .active_set import ActiveSet
from .certification import DualResult
from .dual import DualProblem
from .kkt import estimate_intercept
from .newton import run_newton
from .smo import run_smo
from .state import TARGET_GAP_RATIO, DualState

WORKING_SET_SIZE = 512
MAX_WORKING_SET_SIZE = 3000
ROUND_ITERATIONS_PER_POINT = 20
MAX_RESTARTS = 8  # that fail to halve the error

# SMO iterations per free variable, after which ...
GROW_WORKING_SET_AFTER = 30
FINISH_WITH_NEWTON_AFTER = 50  # ... if the KKT violation is below FINAL_PHASE_VIOLATION
SWITCH_TO_NEWTON_AFTER = 100
FINAL_PHASE_VIOLATION = 0.2  # few variables reach or leave a bound below this
MIN_COST_BEFORE_NEWTON = 1e7  # in points visited by SMO


def solve_by_decomposition(dual: DualProblem, capacity: int, report_gap: GapCallback) -> DualResult:
    """Return a certified result, or raise."""
    min_error = np.inf
    restart_count = 0
    while restart_count < MAX_RESTARTS:
        # Shrinking can remove the same points wrongly every time, so a restart disables it.
        _optimize_active_set(ActiveSet(dual, capacity), report_gap, shrinking=restart_count == 0)
        result = dual.certify_state()
        if result.is_certified:
            return result
        error = get_largest_error(result.certificate)
        restart_count += not error < min_error / 2
        min_error = min(min_error, error)
    reason = f"the gap or a KKT residual stayed at {min_error:.1e}"
    raise create_conditioning_error(dual.tol, reason)


def _optimize_active_set(active: ActiveSet, report_gap: GapCallback, shrinking: bool) -> None:
    dual = active.dual
    while active.kkt.violation > dual.margin_offset:
        if active.gap <= TARGET_GAP_RATIO * dual.tol or dual.detect_stall(active.gap):
            break
        if shrinking and len(active) > WORKING_SET_SIZE:
            active.shrink_points()
        if free_count := _choose_newton_size(active):
            report_progress = partial(report_gap, active.gap)
            active.apply_solution(*_run_newton_round(active, free_count, report_progress))
        else:
            active.apply_solution(*_run_smo_round(active))
        report_gap(active.gap)


def _choose_newton_size(active: ActiveSet) -> int:
    """Return the number of free variables for Newton's method, or 0 to continue with SMO.

    One Cholesky factorisation costs about as much as 0.006 size³ points visited by SMO.
    """
    dual = active.dual
    free_count = active.kkt.free_count
    smo_cost = dual.smo_cost - MIN_COST_BEFORE_NEWTON
    max_free_count = MAX_WORKING_SET_SIZE - WORKING_SET_SIZE
    if (
        active.kkt.violation < FINAL_PHASE_VIOLATION
        and 0 < free_count <= max_free_count
        and dual.smo_iterations > FINISH_WITH_NEWTON_AFTER * free_count
        and smo_cost > 0.05 * free_count**3
    ):
        return free_count
    # Many of SMO's free variables are still moving towards a bound, so a sample is tried first.
    sample_size = min(2 * dual.newton_free_count + WORKING_SET_SIZE // 2, max_free_count)
    size = min(min(free_count, sample_size) + WORKING_SET_SIZE // 2, len(active))
    is_slow = dual.smo_iterations > SWITCH_TO_NEWTON_AFTER * free_count
    return sample_size if is_slow and smo_cost > 0.2 * size**3 else 0


def _run_smo_round(active: ActiveSet) -> tuple[DualState, float]:
    """Free variables stay in the working set, which prevents zigzagging between two sets."""
    half_size = WORKING_SET_SIZE // 2
    free_count = active.kkt.free_count
    is_slow = active.dual.smo_iterations > GROW_WORKING_SET_AFTER * free_count
    if is_slow and half_size < free_count < MAX_WORKING_SET_SIZE - half_size:
        size, required = free_count + half_size, np.flatnonzero(active.state.get_free_mask())
    else:
        size, required = WORKING_SET_SIZE, active.free_working_set[:half_size]
    K, subproblem = active.select_subproblem(size, required)
    max_iterations = ROUND_ITERATIONS_PER_POINT * max(len(K), WORKING_SET_SIZE)
    tolerance = active.subproblem_tolerance
    iterations, b = run_smo(K, subproblem, len(subproblem.beta), tolerance, max_iterations)
    active.dual.record_smo(iterations, len(K))
    return subproblem.remove_padding(len(K)), b


def _run_newton_round(
    active: ActiveSet, free_count: int, report_progress: Callable[[], None]
) -> tuple[DualState, float]:
    dual = active.dual
    active.switch_to_float64()
    free_indices = np.flatnonzero(active.state.get_free_mask())
    required = np.random.default_rng(dual.round_count).permutation(free_indices)[:free_count]
    K, subproblem = active.select_subproblem(len(required) + WORKING_SET_SIZE, required)
    K = np.ascontiguousarray(K[:, : len(K)])
    subproblem = subproblem.remove_padding(len(K))
    run_newton(K, subproblem, active.subproblem_tolerance, report_progress)
    dual.stalled_rounds += 3  # a Newton round without gain counts as several; any gain resets it
    dual.newton_free_count = int(subproblem.get_free_mask().sum())
    return subproblem, estimate_intercept(subproblem)
