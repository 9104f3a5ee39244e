"""Quadratic discriminant analysis."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.centering import center_points
from ..numerics.distances import compute_squared_norms
from ..validation import Array, Indices
from .base import reset_fitted_state
from .covariance import compute_mean_and_scatter, compute_whitening, split_rows
from .gaussian import GaussianClassifier
from .inputs import format_label, validate_predict_input


class QDA(GaussianClassifier):
    """Quadratic discriminant analysis: Gaussian classes, each with its own covariance matrix.

    Predictions do not depend on the units or the origin of the features. Constant columns are
    ignored, and without shrinkage so is any column that is a linear function of the others. X must
    be dense, with at most 8,000 features.

    Parameters
    ----------
    unbiased : bool, default False
        Divide each class's scatter by its size less one, and not by its size.
    shrinkage : float from 0 to 1, default 0
        Move each covariance by this fraction towards the diagonal matrix of pooled variances, as
        :class:`LDA` does. Any positive value makes the covariances invertible.

    Attributes
    ----------
    classes_ : ndarray of shape (m,)
        The sorted labels.
    priors_ : ndarray of shape (m,)
        The proportion of each class.
    means_ : ndarray of shape (m, d)
        The mean of each class.
    covariances_ : ndarray of shape (m, d, d)
        The covariance of each class, after shrinkage.

    Examples
    --------
    A narrow class inside a wide one needs two boundary points.

    >>> from svmcourse import QDA
    >>> model = QDA().fit([[-1], [1], [-5], [5]], ["narrow", "narrow", "wide", "wide"])
    >>> model.covariances_.ravel()
    array([ 1., 25.])
    >>> model.predict([[-4], [0], [4]]).tolist()
    ['wide', 'narrow', 'wide']
    """

    @reset_fitted_state
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate the prior, the mean and the covariance of each class."""
        self._validate_parameters()
        X, class_rows = self._fit_priors(X, y)
        divisors = np.array([self._compute_divisor([rows]) for rows in class_rows])
        if divisors.min() == 0:
            raise ValueError(
                f"Class {format_label(self.classes_[divisors.argmin()])} has one point, but an "
                "unbiased covariance needs two. Use unbiased=False with shrinkage above 0."
            )
        moments = (compute_mean_and_scatter(X, rows) for rows in class_rows)
        self.means_, scatters = map(np.array, zip(*moments, strict=True))
        pooled_variances = np.einsum("jii->i", scatters) / divisors.sum()
        target, roundoff = self._compute_shrinkage_target(X, pooled_variances)
        self.covariances_ = scatters / divisors[:, None, None]
        inverse_roots = []
        for j, rows in enumerate(class_rows):
            covariance = self.covariances_[j]
            covariance[:], W = self._shrink_covariance(X, [rows], covariance, target, roundoff)
            inverse_roots.append(W)

        ranks = [W.shape[1] for W in inverse_roots]
        varying_count = int(np.count_nonzero(target))
        if min(ranks) == varying_count:
            factors = [W[target > 0] for W in inverse_roots]
        else:
            # The determinants are comparable only in a common basis of the span of the data.
            _, basis = compute_whitening(X)
            required_rank = varying_count if self.shrinkage else basis.shape[1]
            self._validate_ranks(class_rows, ranks, required_rank)
            factors = [
                np.linalg.inv(np.linalg.qr(center_points(X[rows]) @ basis, "r")) * np.sqrt(divisor)
                for rows, divisor in zip(class_rows, divisors, strict=True)
            ]
            inverse_roots = [basis @ factor for factor in factors]
        self._inverse_roots = inverse_roots
        self._score_offsets = np.log(self.priors_) + np.linalg.slogdet(factors)[1]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the log odds of ``classes_[1]``, or one score per class for more than two."""
        distances = self._compute_squared_mahalanobis(validate_predict_input(self, X, order="C"))
        scores = self._score_offsets[:, None] - distances / 2
        return scores[1] - scores[0] if len(scores) == 2 else scores.T

    def _compute_squared_mahalanobis(self, X: Array) -> Array:
        """Return the squared Mahalanobis distances from the class means, one row per class."""
        distances = np.empty((len(self.classes_), len(X)))
        for rows in split_rows(*X.shape):
            for j, W in enumerate(self._inverse_roots):
                # The column-major product makes the norms faster when there are few features.
                whitened = (W.T @ (X[rows] - self.means_[j]).T).T
                distances[j, rows] = compute_squared_norms(whitened)
        return distances

    def _validate_ranks(
        self, class_rows: list[Indices], ranks: list[int], required_rank: int
    ) -> None:
        for label, rows, rank in zip(self.classes_, class_rows, ranks, strict=True):
            if rank < required_rank:
                raise ValueError(
                    f"The covariance of class {format_label(label)} is singular: its {len(rows)} "
                    f"point(s) vary in only {rank} of the data's {required_rank} dimensions. "
                    f"{self._format_shrinkage_hint()}"
                )
