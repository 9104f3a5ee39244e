"""Logistic regression for any number of classes."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import Tags

from ...errors import SeparationError
from ...validation import Array, Indices, Points, validate_positive_number
from ..base import SoftmaxClassifier, compute_linear_scores, reset_fitted_state
from ..covariance import FLOAT_DTYPES
from ..inputs import validate_fit_input, validate_predict_input
from .design import build_design_matrix
from .loss import SoftmaxLoss
from .newton import MAX_HESSIAN_SIZE, minimize_loss
from .separation import is_perfect_fit, is_separated


class LogisticRegression(SoftmaxClassifier):
    """Multinomial logistic (softmax) regression, with an L2 penalty if C is finite.

    Parameters
    ----------
    C : float, default inf
        Minimise ``|coef_|^2 / 2 + C * (sum of the log losses)``, as scikit-learn does. The
        intercepts are not penalised. With ``C=inf`` the predictions depend neither on the units
        of the features nor on redundant columns; X must then be dense, and the model may have at
        most 8,000 parameters. A finite C takes any size, dense or sparse.

    Attributes
    ----------
    classes_ : ndarray of shape (m,)
        The sorted labels.
    coef_ : ndarray of shape (1, d) for two classes, otherwise (m, d)
        Weights of the log odds of ``classes_[1]``, or of each class's score. The m rows sum to
        zero; ``coef_ - coef_[-1]`` makes the last class the reference.
    intercept_ : ndarray of shape (1,) or (m,)
        The matching intercepts.

    Raises
    ------
    SeparationError
        From ``fit``, if ``C=inf`` and the classes are completely or quasi-completely separated.

    Examples
    --------
    One in four succeeds at x = 0 and three in four at x = 1, so the odds grow ninefold.

    >>> import numpy as np
    >>> from svmcourse import LogisticRegression
    >>> model = LogisticRegression().fit([[0]] * 4 + [[1]] * 4, [0, 0, 0, 1, 0, 1, 1, 1])
    >>> np.exp(model.coef_).round(6)
    array([[9.]])
    >>> model.predict_proba([[1]]).round(6)
    array([[0.25, 0.75]])
    """

    def __init__(self, C: float = np.inf) -> None:
        self.C = C

    @reset_fitted_state
    def fit(self, X: Points, y: ArrayLike) -> Self:
        """Maximise the likelihood by Newton's method."""
        validate_positive_number("C", self.C, allow_infinity=True)
        X, labels = validate_fit_input(self, X, y, dtype=FLOAT_DTYPES, accept_sparse="csr")
        W, b = fit_softmax(X, labels, self.C)
        if len(b) == 2:
            self.coef_ = np.diff(W, axis=0)
            self.intercept_ = np.diff(b)
        else:
            self.coef_ = W - W.mean(axis=0)
            self.intercept_ = b - b.mean()
        return self

    def decision_function(self, X: Points) -> np.ndarray:
        """Return the log odds of ``classes_[1]``, or one score per class for more than two."""
        X = validate_predict_input(self, X, accept_sparse="csr")
        return compute_linear_scores(X, self.coef_, self.intercept_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = np.inf != self.C
        return tags


def fit_softmax(X: Points, labels: Indices, C: float) -> tuple[Array, Array]:
    """Return the weights and intercept of every class; those of the last class are 0."""
    class_count = int(labels.max()) + 1
    # Two classes are penalized through ‖w₁ - w₀‖², which is twice the sum over centered weights.
    penalty = (2 if class_count == 2 else 1) / float(C)
    if not penalty:
        _validate_unpenalized_problem(X, class_count)
    loss = SoftmaxLoss(build_design_matrix(X, penalty), labels, penalty)
    if penalty:
        iterate = minimize_loss(loss)
    else:
        iterate = minimize_loss(loss, should_stop=partial(is_perfect_fit, loss))
        if is_separated(loss, iterate):
            raise SeparationError
    theta = np.vstack([iterate.theta, np.zeros(loss.design.shape[1])])
    return loss.design.compute_coefficients(theta)


def _validate_unpenalized_problem(X: Points, class_count: int) -> None:
    """Raise unless the separation test supports X: it needs a dense Hessian."""
    if sparse.issparse(X):
        raise ValueError(
            "A sparse X needs a finite C, such as LogisticRegression(C=1.0). "
            "For the unpenalised estimate, pass X.toarray()."
        )
    if (parameter_count := (class_count - 1) * (X.shape[1] + 1)) > MAX_HESSIAN_SIZE:
        raise ValueError(
            f"With C=inf the model may have at most {MAX_HESSIAN_SIZE:,} parameters, but "
            f"{X.shape[1]:,} features and {class_count:,} classes make {parameter_count:,}. "
            "Set a finite C."
        )
