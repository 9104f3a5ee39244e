"""The test for complete or quasi-complete separation (Albert and Anderson).

The likelihood has no maximum exactly when some direction θ increases the margin (θ_y - θ_k)ᵀz of
one point over another class k, and decreases no margin.
"""

import numpy as np
from scipy import linalg, optimize, sparse

from ...errors import NotCertifiedError
from ...numerics.distances import compute_squared_norms
from ...validation import Array
from .loss import Iterate, SoftmaxLoss, compute_log_loss_hessian, compute_weighted_gram
from .newton import search_line, solve_by_cholesky

MARGIN_TOLERANCE = 1e-9  # in whitened units; a smaller overlap counts as a tie
NULL_CURVATURE = 1e-8  # per point
REFINEMENT_ITERATIONS = 3
LP_TIMEOUT_SECONDS = 60


def is_separated(loss: SoftmaxLoss, iterate: Iterate) -> bool:
    """Decide from the last iterate of an unpenalized fit, trying sufficient conditions first."""
    if is_perfect_fit(loss, iterate):
        return True
    if has_overlap_certificate(loss, iterate):
        return False
    return has_separating_null_direction(loss, iterate) or solve_separation_lp(loss, iterate)


def is_perfect_fit(loss: SoftmaxLoss, iterate: Iterate) -> bool:
    """Return whether every label has a probability above 1/2, so that θ itself separates."""
    return bool(iterate.probabilities.take(loss.label_indices).min() > 0.501)


def has_overlap_certificate(loss: SoftmaxLoss, iterate: Iterate) -> bool:
    """Return whether the gradient g is too small, relative to the curvature, for separation.

    A separating unit vector v has margins t between 0 and √2 ‖z‖. With p the probability of the
    other class, ‖g‖ ≥ -gᵀv = Σ p t ≥ Σ p t² / (√2 ‖z‖) ≥ vᵀHv / √2, where H is the Hessian with
    each point's term divided by its ‖z‖. So no v exists if every eigenvalue of H exceeds √2 ‖g‖.
    Omitting terms only decreases H, so a sample of the rows, and only the pairs of classes that
    include the reference, are tried first.
    """
    n, p = loss.design.shape
    bound = 2 * (np.linalg.norm(iterate.gradient) + np.finfo(float).eps * n * p)
    for stride in sorted({max(1, n // (500 + 12 * p)), 1}, reverse=True):
        Z = loss.design.compute_rows(slice(None, None, stride))
        Z /= compute_squared_norms(Z)[:, None] ** 0.25
        probabilities = iterate.probabilities[:, ::stride]
        grams = (compute_weighted_gram(Z, row * probabilities[-1]) for row in probabilities[:-1])
        if all(has_eigenvalues_above(gram, bound) for gram in grams):
            return True
    return has_eigenvalues_above(compute_log_loss_hessian(Z, probabilities), bound)


def has_eigenvalues_above(matrix: Array, bound: float | np.floating) -> bool:
    """Return whether all eigenvalues exceed ``bound``. Overwrites the diagonal of ``matrix``."""
    np.fill_diagonal(matrix, matrix.diagonal() - bound)
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def has_separating_null_direction(loss: SoftmaxLoss, iterate: Iterate) -> bool:
    """Return whether the projection of θ on the numerical null space of the Hessian separates."""
    for _ in range(REFINEMENT_ITERATIONS):
        iterate, _ = search_line(loss, iterate, solve_by_cholesky(loss, iterate))
    null_range = -np.inf, NULL_CURVATURE * len(loss.labels)
    _, null_space = linalg.eigh(loss.compute_hessian(iterate), subset_by_value=null_range)
    direction = (null_space @ (null_space.T @ iterate.theta.ravel())).reshape(iterate.theta.shape)
    norm = np.abs(direction).max()
    return bool(norm and loss.compute_relative_scores(direction / norm).max() <= MARGIN_TOLERANCE)


def solve_separation_lp(loss: SoftmaxLoss, iterate: Iterate) -> bool:
    """Return whether a nonzero θ maximizes the sum of the margins, with each ≥ 0 and ‖θ‖∞ ≤ 1.

    This is Konis's linear program, solved by constraint generation. It starts from the margins
    whose other class is most probable under ``iterate``.
    """
    m, n = iterate.probabilities.shape
    identity = np.eye(m)
    one_hot = identity[:, loss.labels]
    objective = loss.design.sum_rows((1 - m * one_hot)[:-1]).ravel() / n
    batch_size = 3 * iterate.theta.size
    constraints = np.argsort(np.where(one_hot, 1, -iterate.probabilities), axis=None)[:batch_size]
    while True:
        classes, rows = np.unravel_index(constraints, (m, n))
        Z = sparse.csr_array(loss.design.array[rows])
        signs = identity[:-1, classes] - one_hot[:-1, rows]
        result = optimize.linprog(
            objective,
            A_ub=sparse.hstack([sparse.diags_array(class_signs) @ Z for class_signs in signs]),
            b_ub=np.zeros(len(rows)),
            bounds=(-1, 1),
            options={
                "primal_feasibility_tolerance": MARGIN_TOLERANCE / 10,
                "time_limit": LP_TIMEOUT_SECONDS,
            },
        )
        if not result.success:
            raise NotCertifiedError(
                "The classes are so nearly separated that the test for a maximum-likelihood "
                "estimate was inconclusive. Set a finite C."
            )
        # A separating direction would be scaled up until it reaches the bounds.
        if np.abs(result.x).max() < 0.5:
            return False
        violations = loss.compute_relative_scores(result.x.reshape(iterate.theta.shape)).ravel()
        violations[constraints] = 0
        violated = np.flatnonzero(violations > MARGIN_TOLERANCE)
        if len(violated) == 0:
            return True
        constraints = np.append(
            constraints, violated[np.argsort(-violations[violated])[:batch_size]]
        )
