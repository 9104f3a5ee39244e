"""The augmented Lagrangian method with semismooth Newton steps.

For multipliers α and a penalty parameter σ, each (w, b) defines new multipliers

    aᵢ = clip(αᵢ + σ (1 − yᵢ(wᵀxᵢ + b)), 0, Cᵢ).

The stationarity conditions, w = Σ aᵢ yᵢ xᵢ and Σ aᵢ yᵢ = 0, then say that (w, b) minimises the
augmented Lagrangian: the primal objective with a smoothed hinge, a convex piecewise quadratic.
Newton's method finds that minimum in a few steps, and only the free points (0 < aᵢ < Cᵢ) enter its
Hessian. Then α becomes a, σ grows, and it repeats. Clipping gives exact zeros, and a Newton step is
almost independent of the features' units.
"""

import numpy as np

from ...errors import NotSeparableError
from ...validation import Array, Indices, Mask
from ..line_search import find_step_length
from ..progress import GapCallback
from ..simd.compiler import jit
from .newton_system import NewtonSystem
from .problem import ROUNDOFF_GAP, Candidate, LinearProblem
from .rows import add_row

SIGMA_GROWTH = 5.0
STABLE_SIGMA_GROWTH = 50.0  # once no multiplier reaches or leaves a bound
MAX_ROUNDS = 60
MAX_NEWTON_STEPS = 300


def run_newton(
    problem: LinearProblem, start: Candidate, target_gap: float, report_gap: GapCallback
) -> Candidate:
    """Return the best candidate found. It is within ``target_gap`` unless round-off prevents it."""
    y, C = problem.y, problem.C
    alpha, w, b = start.alpha, start.w.copy(), start.b
    sigma = start.sigma or min(C.min(), estimate_sigma(problem) / 3)
    system = NewtonSystem(problem)
    margins = problem.compute_margins(w, b)
    best = start._replace(gap=np.inf)
    beta, zeros = np.zeros((2, problem.n))
    is_free = np.zeros(problem.n, bool)
    has_hard_margin = C.max() == np.inf
    for _ in range(MAX_ROUNDS):
        trial = alpha + sigma * (1 - margins)
        gradient = w.copy()
        beta.fill(0)
        projection = *problem.rows, y, C, trial, beta, is_free, gradient
        _, residual, _ = _project_multipliers(*projection)
        previous_error = np.inf
        is_stable = True
        for _ in range(MAX_NEWTON_STEPS):
            dw, db = system.compute_direction(is_free, sigma, gradient, residual)
            scores = problem.compute_scores(dw)
            b += db * _take_step(scores, dw, db, y, zeros, C, sigma, trial, w, gradient)
            switch_count, residual, error = _project_multipliers(*projection)
            report_gap(best.gap)
            # If no multiplier switched, the step was exact up to the linear system's error.
            if not switch_count and not 0.1 * target_gap < error < previous_error / 2:
                break
            previous_error = np.inf if switch_count else error
            is_stable = False
        previous_alpha, alpha = alpha, np.abs(beta)
        margins = problem.compute_margins(w, b)
        candidate = problem.evaluate_candidate(Candidate(alpha, w, b, sigma=sigma), margins)
        has_improved = candidate.gap <= best.gap
        best = candidate if has_improved else best
        # While the set of free multipliers is stable, each further digit costs one step.
        is_stable = is_stable and has_improved and best.gap < 0.1
        if best.gap <= (min(target_gap, ROUNDOFF_GAP) if is_stable else target_gap):
            break
        if has_hard_margin and best.gap > 0.5:
            _raise_if_hulls_intersect(problem, alpha - previous_alpha)
        sigma *= STABLE_SIGMA_GROWTH if is_stable else SIGMA_GROWTH
    return best


def estimate_sigma(problem: LinearProblem) -> float:
    """Return a σ at which one round makes good progress in few Newton steps."""
    return 300 / (problem.squared_norms.mean() or 1.0)


def _raise_if_hulls_intersect(problem: LinearProblem, increase: Array) -> None:
    """Test whether the increase in α gives the same convex combination of both classes."""
    rows = np.flatnonzero(np.isinf(problem.C) & (increase > 0))
    weights = (increase * problem.y)[rows]
    tolerance = 1e-11 * increase[rows].sum()
    if abs(weights.sum()) < tolerance:
        # The test is per feature, so that it does not depend on their units.
        X = problem.take_rows(rows)
        magnitudes = np.full(len(rows), 1 / len(rows)) @ abs(X)
        if np.all(np.abs(weights @ X) <= tolerance * magnitudes):
            raise NotSeparableError


@jit(reassociate=True)
def _project_multipliers(
    values: Array,
    columns: Indices | None,
    starts: Indices,
    y: Array,
    C: Array,
    trial: Array,
    beta: Array,
    is_free: Mask,
    gradient: Array,
) -> tuple[int, float, float]:
    """Clip ``trial`` into ``beta`` = αy, and update ``is_free`` and ``gradient`` = w − Σ βᵢ xᵢ.

    Returns the number of multipliers that switched bounds, Σ βᵢ, and the stationarity error.
    """
    switch_count = 0
    residual = alpha_sum = squared_gradient = 0.0
    any_free = False
    for i in range(len(y)):
        new_beta = y[i] * min(max(trial[i], 0.0), C[i])
        is_interior = (trial[i] > 0) & (trial[i] < C[i])
        switch_count += (is_interior != is_free[i]) | ((new_beta != beta[i]) & ~is_interior)
        if new_beta != beta[i]:
            add_row(values, columns, starts[i], starts[i + 1], beta[i] - new_beta, gradient)
        beta[i] = new_beta
        is_free[i] = is_interior
        residual += new_beta
        alpha_sum += abs(new_beta)
        any_free |= is_interior
    for j in range(len(gradient)):
        squared_gradient += gradient[j] ** 2
    # With no free multiplier, b would follow the round-off of this sum and w would never move.
    roundoff = 1e-14 if any_free else 2e-14 + 2e-16 * len(y)
    residual = residual if abs(residual) > roundoff * alpha_sum else 0.0
    error = np.sqrt(squared_gradient / alpha_sum) + 1e3 * abs(residual) / alpha_sum
    return switch_count, residual, error


@jit(reassociate=True)
def _take_step(
    rates: Array,
    dw: Array,
    db: float,
    y: Array,
    zeros: Array,
    C: Array,
    sigma: float,
    trial: Array,
    w: Array,
    gradient: Array,
) -> float:
    """Move ``trial``, w and ``gradient`` to the minimum along (dw, db); return the step length.

    ``rates`` holds X dw on entry, and is overwritten.
    """
    slope = curvature = 0.0
    for j in range(len(w)):
        slope += w[j] * dw[j]
        curvature += dw[j] ** 2
    for i in range(len(y)):
        rates[i] = y[i] * (rates[i] + db)
    length = find_step_length(trial, rates, sigma, zeros, C, slope, curvature)
    for i in range(len(y)):
        trial[i] -= length * sigma * rates[i]
    for j in range(len(w)):
        w[j] += length * dw[j]
        gradient[j] += length * dw[j]
    return length
