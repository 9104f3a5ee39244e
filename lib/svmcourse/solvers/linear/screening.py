"""Sample screening with aggregation: Newton's method on the few points near the margin.

Given an approximate boundary, points far outside the margin are dropped, and points far inside it
are merged into one heavily penalised point per class. The multipliers of that reduced problem are
feasible for the full one, so the full duality gap tests the screening. Points that were screened
wrongly join the next reduced problem.
"""

import numpy as np
from scipy import sparse

from ...validation import Array, Indices, Mask
from ..progress import GapCallback
from .newton import estimate_sigma, run_newton
from .problem import Candidate, LinearProblem

SAMPLE_STRIDE = 5
SAMPLE_GAP = 1e-2


def solve_from_sample(
    problem: LinearProblem, target_gap: float, report_gap: GapCallback
) -> Candidate:
    """Solve without a starting point, screening by a sample's solution if there are many points."""
    n, d = problem.n, problem.d
    if n <= max(3000, 12 * d):
        return run_newton(problem, Candidate(np.zeros(n), np.zeros(d), 0.0), target_gap, report_gap)
    sample_solution = solve_from_sample(_draw_sample(problem), SAMPLE_GAP, report_gap)
    start = Candidate(np.zeros(n), sample_solution.w, sample_solution.b)
    # A sample of m points screens a fraction of about √(d/m) of all the points wrongly.
    retained_count = int(3 * np.sqrt(SAMPLE_STRIDE * n * (d + 10)))
    return _solve_with_screening(problem, start, retained_count, target_gap, report_gap)


def solve_from_candidate(
    problem: LinearProblem, start: Candidate, target_gap: float, report_gap: GapCallback
) -> Candidate:
    """Finish from the nearly optimal result of another method."""
    free_count = int(np.count_nonzero((start.alpha > 0) & (start.alpha < problem.C)))
    retained_count = 4 * free_count + 500
    start = start._replace(sigma=estimate_sigma(problem))
    if 2 * retained_count > problem.n:
        return run_newton(problem, start, target_gap, report_gap)
    return _solve_with_screening(problem, start, retained_count, target_gap, report_gap)


def _solve_with_screening(
    problem: LinearProblem,
    start: Candidate,
    retained_count: int,
    target_gap: float,
    report_gap: GapCallback,
) -> Candidate:
    margins = problem.compute_margins(start.w, start.b)
    is_retained = _select_near_margin(margins, retained_count)
    # The intercept is bounded only if both classes are present.
    for label in (-1, 1):
        is_retained[np.argmin(np.where(problem.y == label, margins, np.inf))] = True
    while True:
        is_retained |= np.isinf(problem.C) & (margins < 1)
        is_merged = ~is_retained & (margins < 1)
        rows = np.flatnonzero(is_retained)
        candidate = _solve_reduced(problem, rows, is_merged, start, target_gap / 2, report_gap)
        new_margins = problem.compute_margins(candidate.w, candidate.b)
        candidate = problem.evaluate_candidate(candidate, new_margins)
        is_misscreened = ~is_retained & (is_merged != (new_margins < 1))
        if candidate.gap <= target_gap or not is_misscreened.any():
            return candidate
        if np.count_nonzero(is_misscreened) > retained_count / 4:
            # Too few points constrained the boundary, so the previous start is the better one.
            retained_count *= 2
            is_retained |= _select_near_margin(margins, retained_count)
        else:
            is_retained |= is_misscreened | _select_near_margin(new_margins, retained_count // 2)
            sigma = np.sqrt(candidate.sigma) * np.sqrt(estimate_sigma(problem))
            start = candidate._replace(sigma=sigma)
            margins = new_margins


def _solve_reduced(
    problem: LinearProblem,
    rows: Indices,
    is_merged: Mask,
    start: Candidate,
    target_gap: float,
    report_gap: GapCallback,
) -> Candidate:
    """Solve for ``rows`` and the merged points, and distribute the merged multipliers."""
    labels = [label for label in (-1.0, 1.0) if np.any(is_merged & (problem.y == label))]
    groups = [np.where(is_merged & (problem.y == label), problem.C, 0) for label in labels]
    totals = np.array([penalties.sum() for penalties in groups])
    sums = np.reshape([problem.sum_rows(penalties) for penalties in groups], (-1, problem.d))
    X, centroids = problem.take_rows(rows), sums / totals[:, None]
    if sparse.issparse(X):
        X = sparse.vstack([X, sparse.csr_array(centroids)], format="csr")
    else:
        X = np.vstack([X, centroids])
    y, C = np.append(problem.y[rows], labels), np.append(problem.C[rows], totals)
    start = start._replace(alpha=np.append(start.alpha[rows], totals))
    candidate = run_newton(LinearProblem(X, y, C), start, target_gap, report_gap)

    alpha = np.zeros(problem.n)
    alpha[rows] = candidate.alpha[: len(rows)]
    for penalties, fraction in zip(groups, candidate.alpha[len(rows) :] / totals, strict=True):
        alpha += fraction * penalties
    return candidate._replace(alpha=alpha)


def _draw_sample(problem: LinearProblem) -> LinearProblem:
    """Return a seeded stratified sample, with penalties scaled up by the sampling ratio."""
    rng = np.random.default_rng(0)
    rows, penalties = [], []
    for label in (-1, 1):
        class_rows = np.flatnonzero(problem.y == label)
        # A rare class gets a smaller stride.
        stride = min(SAMPLE_STRIDE, 1 + 4 * SAMPLE_STRIDE * len(class_rows) // problem.n)
        starts = np.arange(len(class_rows) // stride) * stride
        rows.append(class_rows[starts + rng.integers(stride, size=len(starts))])
        penalties.append(problem.C[rows[-1]] * (len(class_rows) / len(starts)))
    sample = np.concatenate(rows)
    return LinearProblem(problem.take_rows(sample), problem.y[sample], np.concatenate(penalties))


def _select_near_margin(margins: Array, count: int) -> Mask:
    """Return a mask of about ``count`` points whose functional margins are nearest to 1."""
    distances = np.abs(margins - 1)
    rank = min(count, len(margins) - 1)
    return distances <= np.partition(distances, rank)[rank]
