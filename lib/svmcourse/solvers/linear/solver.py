"""Select a method for a linear problem, and certify its result on the original data.

Coordinate descent has the cheapest iterations, and needs few if C is small or the data is wide.
Newton's method has costly iterations, but needs few for any C and any units. So coordinate descent
runs for about as long as Newton's method would take, and Newton's method finishes if necessary.
"""

from collections.abc import Iterator

import numpy as np

from ...certificate import compute_certificates
from ...solution import Solution, best_intercept
from ...validation import Array, Points, validate_squares
from ..problem import create_conditioning_error, get_largest_error
from ..progress import GapCallback, show_progress
from .coordinate_descent import run_coordinate_descent
from .problem import ROUNDOFF_GAP, Candidate, LinearProblem
from .screening import solve_from_candidate, solve_from_sample
from .storage import prepare_points

MAX_DESCENT_EPOCHS = 600
MAX_DESCENT_POINTS_PER_FEATURE = 1000  # above this, screening reads the data fewer times
MAX_WARM_START_GAP = 0.1


def solve_linear_problem(X: Points, y: Array, C: Array, tol: float) -> Solution:
    """Solve the linear SVM to a relative duality gap of ``tol``, or raise."""
    # A candidate that overflows has an infinite gap, and is discarded.
    with show_progress() as report_gap, np.errstate(all="ignore"):
        problem = LinearProblem(prepare_points(X), y, C)
        validate_squares(problem.squared_norms.sum())
        candidate = _find_optimum(problem, _choose_target_gap(problem, tol), report_gap)
        return _certify_candidate(X, problem, candidate, tol)


def _choose_target_gap(problem: LinearProblem, tol: float) -> float:
    """On a small problem, more digits than ``tol`` requires cost very little."""
    if problem.epoch_cost <= 6000:
        return min(0.9 * tol, ROUNDOFF_GAP)
    return 0.03 * tol if problem.epoch_cost <= 100_000 else 0.9 * tol


def _find_optimum(problem: LinearProblem, target_gap: float, report_gap: GapCallback) -> Candidate:
    if problem.n > MAX_DESCENT_POINTS_PER_FEATURE * problem.d:
        return solve_from_sample(problem, target_gap, report_gap)
    size = min(problem.n, problem.d)
    newton_cost = size**3 / 2 + 50 * size**2 + 2e5  # some dozens of Cholesky factorisations
    max_epochs = min(25 + newton_cost / problem.epoch_cost, MAX_DESCENT_EPOCHS)
    descent_result = run_coordinate_descent(problem, target_gap, max_epochs, report_gap)
    if descent_result.gap <= target_gap:
        return descent_result
    if descent_result.gap <= MAX_WARM_START_GAP:
        newton_result = solve_from_candidate(problem, descent_result, target_gap, report_gap)
    else:
        newton_result = solve_from_sample(problem, target_gap, report_gap)
    return newton_result if newton_result.gap <= descent_result.gap else descent_result


def _certify_candidate(
    X: Points, problem: LinearProblem, candidate: Candidate, tol: float
) -> Solution:
    y, C = problem.y, problem.C
    for alpha, w in _generate_roundings(problem, candidate, tol):
        scores = X.dot(w)
        b = best_intercept(scores, y, C)
        dual_w = problem.sum_rows(alpha * y)
        [certificate] = compute_certificates(y, alpha, scores, b, C, tol, w=w, dual_w=dual_w)
        if certificate.ok:
            return Solution.from_multipliers(X, y, alpha, b, certificate, C=C, w=w)
    reason = f"the gap or a KKT residual stayed at {get_largest_error(certificate):.1e}"
    raise create_conditioning_error(tol, reason)


def _generate_roundings(
    problem: LinearProblem, candidate: Candidate, tol: float
) -> Iterator[tuple[Array, Array]]:
    """Yield versions of (α, w) to certify, starting with the one that has round-off set to 0."""
    alpha, w = candidate.alpha, candidate.w
    # A w that changes no score is the round-off left when the terms of Σ αᵢ yᵢ xᵢ cancel.
    radius = problem.squared_norms.max() ** 0.5
    is_zero = w.dot(w) ** 0.5 < 1e-9 * min(alpha.sum() * radius, 1 / radius)
    thresholded = problem.restore_equality(alpha * (alpha > 1e-9 * alpha.max()))
    yield thresholded, np.zeros_like(w) if is_zero else w
    yield alpha, w
    # A feature offset rounds the scores, which a large C amplifies unless they clear the margin.
    yield alpha, w * (1 + tol / 4)
