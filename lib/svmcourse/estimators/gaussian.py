"""The estimates that LDA and QDA share: priors, and shrinkage of a covariance matrix."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.centering import center_points
from ..validation import Array, Indices
from .base import SoftmaxClassifier
from .covariance import (
    FLOAT_DTYPES,
    compute_inverse_root,
    compute_mean_and_scatter,
    estimate_roundoff,
)
from .inputs import validate_fit_input

MAX_FEATURES = 8_000


class GaussianClassifier(SoftmaxClassifier):
    """Bayes' rule for Gaussian classes, with covariances shrunk towards a diagonal target."""

    def __init__(self, unbiased: bool = False, shrinkage: float = 0.0) -> None:
        self.unbiased = unbiased
        self.shrinkage = shrinkage

    def _validate_parameters(self) -> None:
        if not (isinstance(self.shrinkage, Real) and 0 <= float(self.shrinkage) <= 1):
            raise ValueError(f"shrinkage must be a number from 0 to 1, but got {self.shrinkage!r}.")
        if not isinstance(self.unbiased, bool | np.bool_):
            raise ValueError(f"unbiased must be True or False, but got {self.unbiased!r}.")

    def _fit_priors(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, list[Indices]]:
        """Set ``classes_`` and ``priors_``. Return the validated X, and the rows of each class."""
        points, labels = validate_fit_input(self, X, y, dtype=FLOAT_DTYPES, order="C")
        if points.shape[1] > MAX_FEATURES:
            raise ValueError(
                f"A covariance matrix is limited to {MAX_FEATURES:,} features, but X has "
                f"{points.shape[1]:,}. Use SVM, or LogisticRegression with a finite C."
            )
        self.priors_: Array = np.bincount(labels) / len(labels)
        return points, [np.flatnonzero(labels == j) for j in range(len(self.classes_))]

    def _compute_shrinkage_target(self, X: Array, within_variances: Array) -> tuple[Array, Array]:
        """Return the variances to shrink towards, and the round-off in each column.

        A column with no within-class variance uses its between-class variance. One with neither is
        constant: its target is 0 and its round-off is infinite.
        """
        roundoff = estimate_roundoff(X, np.abs(self.means_).max(axis=0), within_variances)
        deviations = center_points(self.means_)
        between_variances = self.priors_ @ (deviations - self.priors_ @ deviations) ** 2
        target = np.where(within_variances > roundoff**2, within_variances, between_variances)
        is_varying = target > roundoff**2
        return np.where(is_varying, target, 0), np.where(is_varying, roundoff, np.inf)

    def _shrink_covariance(
        self, X: Array, class_rows: list[Indices], covariance: Array, target: Array, roundoff: Array
    ) -> tuple[Array, Array]:
        """Return the shrunk ``covariance`` of ``class_rows``, and W with inverse ``W @ W.T``."""
        weight = 1 - self.shrinkage
        ridge = self.shrinkage * target

        def project_covariance(axes: Array) -> Array:
            scatters = [compute_mean_and_scatter(X, rows, axes)[1] for rows in class_rows]
            return weight * np.sum(scatters, axis=0) / self._compute_divisor(class_rows)

        W = compute_inverse_root(weight * covariance, project_covariance, roundoff, ridge)
        return weight * covariance + np.diag(ridge), W

    def _compute_divisor(self, class_rows: list[Indices]) -> int:
        return sum(len(rows) - bool(self.unbiased) for rows in class_rows)

    def _format_shrinkage_hint(self) -> str:
        return f"Set shrinkage above {self.shrinkage:g}, say shrinkage=0.1, or use fewer columns."
