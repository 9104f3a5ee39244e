"""Many small linear problems, solved by SMO with the linear kernel to amortise Python overhead."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..kernels import Polynomial
from ..numerics.centering import center_points
from ..solution import Solution
from ..validation import Array, Indices, Points
from .kernel.gram.factory import create_gram
from .kernel.solver import KernelSolver
from .linear.rows import add_row, dot_row
from .problem import BinaryProblem
from .progress import show_progress
from .simd.compiler import jit
from .worker_pool import WorkerPool

MAX_POINTS = 1000  # per problem
MAX_WIDE_POINTS = 320  # per problem, with more than WIDE_FEATURE_COUNT features
WIDE_FEATURE_COUNT = 300
MAX_SMO_ITERATIONS = 3000
TOLERANCE_RATIO = 1 / 30  # extra digits cost little at this size
MIN_SCORE = 1e-5  # smaller scores may be only the error in a w that should be exactly 0
MAX_SCORE_PER_TOL = 1e12  # larger scores, from a feature offset, lose too many digits


def solve_small_linear_problems(
    X: Points, problems: Sequence[BinaryProblem], C: Array, tol: float
) -> list[Solution | None]:
    """Return a certified solution per problem, or None where the linear solver has to run."""
    max_points = MAX_WIDE_POINTS if X.shape[1] > WIDE_FEATURE_COUNT else MAX_POINTS
    if len(problems) == 1 or sparse.issparse(X) or any(len(y) > max_points for _, y in problems):
        return [None] * len(problems)

    solutions: list[Solution | None] = []
    with WorkerPool() as pool, show_progress() as report_gap, np.errstate(all="ignore"):
        centered = center_points(X)
        gram = create_gram(Polynomial(degree=1, gamma=1, coef0=0), centered, centered, pool)
        solver = KernelSolver(gram, problems, C, tol * TOLERANCE_RATIO, report_gap)
        for batch in solver.solve_batches(MAX_SMO_ITERATIONS):
            is_accurate = np.abs(batch.scores).max(axis=1) >= MIN_SCORE
            weights = np.zeros((len(batch.problems), X.shape[1]))
            _compute_weights_and_scores(X, centered, batch.rows, batch.beta, weights, batch.scores)
            is_accurate &= np.abs(batch.scores).max(axis=1) <= MAX_SCORE_PER_TOL * tol
            for k, result in enumerate(batch.certify_results(tol, weights)):
                is_accepted = result.is_certified and is_accurate[k]
                solutions.append(
                    result.build_solution(X, batch.problems[k], C, w=weights[k])
                    if is_accepted
                    else None
                )
    return solutions


@jit(reassociate=True)
def _compute_weights_and_scores(
    X: Array, centered: Array, rows: Indices, beta: Array, weights: Array, scores: Array
) -> None:
    """Fill in each problem's ``weights``, and its ``scores`` on the uncentered points."""
    for k in range(len(rows)):
        for i, row in enumerate(rows[k]):
            if beta[k, i] != 0:
                add_row(centered[row], None, 0, X.shape[1], beta[k, i], weights[k])
        for i, row in enumerate(rows[k]):
            scores[k, i] = dot_row(X[row], None, 0, X.shape[1], weights[k])
