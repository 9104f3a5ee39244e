"""Linear discriminant analysis."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..validation import Array
from .base import compute_linear_scores, reset_fitted_state
from .covariance import compute_mean_and_scatter, compute_whitening
from .gaussian import GaussianClassifier
from .inputs import format_label, validate_predict_input


class LDA(GaussianClassifier):
    """Linear discriminant analysis: Gaussian classes that share one covariance matrix.

    Predictions do not depend on the units or the origin of the features. Constant columns are
    ignored, and without shrinkage so is any column that is a linear function of the others. X must
    be dense, with at most 8,000 features.

    Parameters
    ----------
    unbiased : bool, default False
        Divide the pooled scatter by n - m, for m classes, and not by the n of maximum likelihood.
    shrinkage : float from 0 to 1, default 0
        Use ``(1 - shrinkage) * covariance + shrinkage * diag(covariance)``. Any positive value
        makes the covariance invertible. In the second term, a column that is constant within
        every class takes its variance between the classes.

    Attributes
    ----------
    classes_ : ndarray of shape (m,)
        The sorted labels.
    priors_ : ndarray of shape (m,)
        The proportion of each class.
    means_ : ndarray of shape (m, d)
        The mean of each class.
    covariance_ : ndarray of shape (d, d)
        The pooled covariance, after shrinkage.
    coef_ : ndarray of shape (1, d) for two classes, otherwise (m, d)
        Weights of the log odds of ``classes_[1]``, or of each class's log discriminant less an
        affine term common to all classes.
    intercept_ : ndarray of shape (1,) or (m,)
        The matching intercepts.

    Examples
    --------
    >>> from svmcourse import LDA
    >>> model = LDA().fit([[0], [2], [4], [6]], ["low", "low", "top", "top"])
    >>> model.coef_, model.intercept_
    (array([[4.]]), array([-12.]))
    >>> model.predict([[2.9], [3.1]]).tolist()
    ['low', 'top']
    """

    @reset_fitted_state
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate the priors, the means and the pooled covariance."""
        self._validate_parameters()
        X, class_rows = self._fit_priors(X, y)
        divisor = self._compute_divisor(class_rows)
        if divisor == 0:
            raise ValueError("An unbiased covariance needs a class with more than one point.")
        d = X.shape[1]
        self.means_ = np.empty((len(class_rows), d))
        covariance = np.zeros((d, d))
        for j, rows in enumerate(class_rows):
            self.means_[j], scatter = compute_mean_and_scatter(X, rows)
            covariance += scatter / divisor
        target, roundoff = self._compute_shrinkage_target(X, covariance.diagonal())
        self.covariance_, W = self._shrink_covariance(X, class_rows, covariance, target, roundoff)
        if W.shape[1] < int(np.count_nonzero(target)):
            self._validate_rank(X, within_rank=W.shape[1])
        self.coef_, self.intercept_ = self._compute_coefficients(W)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the log odds of ``classes_[1]``, or one score per class for more than two."""
        return compute_linear_scores(validate_predict_input(self, X), self.coef_, self.intercept_)

    def _compute_coefficients(self, W: Array) -> tuple[Array, Array]:
        """Return the weights and intercepts, given the inverse covariance ``W @ W.T``."""
        # Centering the means prevents cancellation in the scores far from the origin.
        center = self.priors_ @ self.means_
        whitened_means = (self.means_ - center) @ W
        coef = whitened_means @ W.T
        intercept = np.log(self.priors_) - np.sum(whitened_means**2, axis=1) / 2 - coef @ center
        if len(self.classes_) == 2:
            return np.diff(coef, axis=0), np.diff(intercept)
        return coef, intercept

    def _validate_rank(self, X: Array, within_rank: int) -> None:
        """Raise if some direction varies between the classes but not within them."""
        total_rank = compute_whitening(X)[1].shape[1]
        if total_rank <= within_rank:
            return
        n, d = X.shape
        m = len(self.classes_)
        is_degenerate = (self.covariance_.diagonal() == 0) & (np.ptp(self.means_, axis=0) > 0)
        if n - m < total_rank:
            cause = f"{n} points in {m} classes can support {n - m} features, not {d}"
        elif is_degenerate.any():
            name = format_label(
                getattr(self, "feature_names_in_", range(d))[is_degenerate.argmax()]
            )
            cause = f"column {name} is constant within each class, so it leaks the label"
        else:
            cause = "a combination of columns is constant within each class but differs among them"
        raise ValueError(
            f"The pooled covariance is singular: {cause}. {self._format_shrinkage_hint()}"
        )
