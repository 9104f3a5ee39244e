"""The proximal point method with semismooth Newton steps, for working sets too hard for SMO.

This is the augmented Lagrangian method of `linear.newton`, written with inner products only. For a
penalty parameter σ, a change v in β and an intercept b define the projected change

    x = clip(σ (gradient − Kv − b), lower − β, upper − β).

When x = v and Σ vᵢ = 0, v maximises the dual minus ‖v‖² / 2σ. Newton's method solves those
equations, and only the unclipped variables enter its matrix. Then β moves, σ grows, and it repeats.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dsymv

from ...validation import Array
from ..cholesky import solve_with_ridge
from ..line_search import find_step_length
from .kkt import compute_intercept_bounds, estimate_intercept
from .state import EPSILON, DualState

SIGMA_GROWTH = 8.0
# Bounds on σ times the magnitude of the kernel values.
INITIAL_SIGMA_RANGE = (1e2, 1e8)
MAX_SIGMA = 1e14
MAX_NEWTON_STEPS = 100


def run_newton(
    K: Array, state: DualState, tolerance: float, report_progress: Callable[[], None]
) -> None:
    """Reduce the KKT violation to ``tolerance``, unless round-off prevents it.

    Updates ``state.beta`` and ``state.gradient``. Neither K nor the state is padded.
    """
    beta, gradient, lower, upper, diagonal = state
    scale = diagonal.max() or 1.0
    violation = np.subtract(*compute_intercept_bounds(state))
    # Near the optimum, σ starts so large that the remaining gradient can move β by its own size.
    sigma = np.clip(10 * np.abs(beta).mean() / violation, *np.divide(INITIAL_SIGMA_RANGE, scale))
    b = estimate_intercept(state)
    while sigma * scale <= MAX_SIGMA and violation > tolerance:
        min_change, max_change = lower - beta, upper - beta
        step = _solve_proximal_step(K, gradient, min_change, max_change, b, sigma, report_progress)
        if step is None:
            return
        change, b = step
        beta += change
        np.copyto(beta, lower, where=change <= min_change)
        np.copyto(beta, upper, where=change >= max_change)
        gradient -= dsymv(1.0, K.T, change)
        violation = np.subtract(*compute_intercept_bounds(state))
        sigma *= SIGMA_GROWTH
        # Only the variables that move limit σ; otherwise one outlier would keep it small.
        scale = np.linalg.norm(change * diagonal) / np.linalg.norm(change)
        scale = max(scale, EPSILON * diagonal.max()) or 1.0


def _solve_proximal_step(
    K: Array,
    gradient: Array,
    min_change: Array,
    max_change: Array,
    b: float,
    sigma: float,
    report_progress: Callable[[], None],
) -> tuple[Array, float] | None:
    """Return the change and intercept that solve the equations, or None without convergence."""
    v = np.zeros(len(gradient))
    trial = sigma * (gradient - b)
    for step in range(MAX_NEWTON_STEPS):
        report_progress()
        # The first step assumes that no variable reaches or leaves a bound: a warm start.
        is_warm_start = step == 0 and np.any((min_change < 0) & (max_change > 0))
        assumed = np.zeros(len(gradient)) if is_warm_start else trial
        at_lower, at_upper = assumed <= min_change, assumed >= max_change
        x = np.where(at_lower, min_change, np.where(at_upper, max_change, trial))
        free = np.flatnonzero(~(at_lower | at_upper))
        dv, db = _compute_direction(K, x, v, free, sigma)
        gradient_change = dsymv(1.0, K.T, dv)
        rates = gradient_change + db
        full_step = trial - sigma * rates
        keeps_bounds = np.array_equal(full_step <= min_change, at_lower)
        keeps_bounds &= np.array_equal(full_step >= max_change, at_upper)
        if keeps_bounds and (len(free) or not db):
            # v is more accurate than x, because σ amplifies the round-off in the trial values.
            x[free] = (v + dv)[free]
            return x, b + db
        length = 1.0
        if not is_warm_start:
            slope, curvature = v @ gradient_change, dv @ gradient_change
            length = find_step_length(trial, rates, sigma, min_change, max_change, slope, curvature)
        v += length * dv
        b += length * db
        trial -= length * sigma * rates
    return None


def _compute_direction(
    K: Array, x: Array, v: Array, free: np.ndarray, sigma: float
) -> tuple[Array, float]:
    """Return the Newton direction (dv, db)."""
    dv = x - v
    if len(free) == 0:
        if abs(x.sum()) > 1e-14 * np.abs(x).sum():
            # The curvature along b is zero, so b moves alone until a variable becomes free.
            return np.zeros_like(dv), x.sum() / sigma
        return dv, 0.0
    right_sides = np.ones((len(free), 2))
    residual = dv[free] / sigma
    dv[free] = 0
    right_sides[:, 0] = residual - dsymv(1.0, K.T, dv)[free]
    submatrix = K.take(free, axis=0).take(free, axis=1)
    solutions, _ = solve_with_ridge(submatrix, 1 / sigma, len(free), right_sides)
    fixed_b_step, step_per_db = solutions.T
    db = (fixed_b_step.sum() + dv.sum() + v.sum()) / step_per_db.sum()
    dv[free] = fixed_b_step - db * step_per_db
    return dv, db
