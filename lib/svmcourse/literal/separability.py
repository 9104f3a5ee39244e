"""A linear program that decides whether the classes are separable."""

import numpy as np
from scipy import linalg, optimize, sparse

from ..errors import NotSeparableError
from ..numerics.centering import center_points
from ..validation import Array, Points


def validate_feasibility(
    X: Points, y: Array, budget: float = 0.0, *, is_gram: bool = False
) -> None:
    """Raise `NotSeparableError` if every hyperplane needs more total slack than the budget.

    X holds the points or, with ``is_gram``, their centered Gram matrix.
    """
    min_slack = _minimize_total_slack(_normalize_features(X, is_gram), y)
    # The minimum total slack is either 0 or at least 2, so comparing with 1 is safe from round-off.
    if min_slack > 1 and budget == 0:
        raise NotSeparableError
    if min_slack > max(1, budget):
        raise NotSeparableError(
            f"The budget {budget:g} is too small: the classes are not separable, and every "
            f"hyperplane needs a total slack of at least {min_slack:.6g}. Raise the budget."
        )


def _minimize_total_slack(X: Points, y: Array) -> float:
    """Return the minimum of Σ ξᵢ over all w and b, from the dual LP; NaN if the solver fails."""
    columns = sparse.hstack([sparse.csr_array(X), np.ones((len(y), 1))]).T @ sparse.diags_array(y)
    result = optimize.linprog(
        -np.ones(len(y)),
        A_eq=columns,
        b_eq=np.zeros(columns.shape[0]),
        bounds=(0, 1),
        options={"time_limit": 30},
    )
    return -result.fun if result.success else np.nan


def _normalize_features(X: Points, is_gram: bool) -> Points:
    """Return unit-free features with the same span, and so the same separating hyperplanes."""
    if is_gram:
        values, vectors = linalg.eigh(X)
        return vectors[:, values > 1e-14 * values.max()]
    if sparse.issparse(X):
        max_values = abs(X).max(axis=0).toarray().ravel()
        return X @ sparse.diags_array(1 / np.where(max_values > 0, max_values, 1))
    ranges = np.ptp(X, axis=0)
    is_varying = ranges > 0
    return linalg.orth(center_points(X[:, is_varying]) / ranges[is_varying], rcond=1e-12)
