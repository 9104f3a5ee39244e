"""Base classes that turn scores into predictions and probabilities."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from ..validation import Array, Points


def reset_fitted_state[Fit: Callable[..., Any]](fit: Fit) -> Fit:
    """Decorate ``fit`` to delete the fitted attributes before it runs, and again if it raises."""

    @wraps(fit)
    def reset_and_fit(self: BaseEstimator, X: Any, y: Any) -> BaseEstimator:
        _delete_fitted_attributes(self)
        try:
            return fit(self, X, y)
        except BaseException:
            _delete_fitted_attributes(self)
            raise

    return cast(Fit, reset_and_fit)


def _delete_fitted_attributes(estimator: BaseEstimator) -> None:
    for name in [name for name in vars(estimator) if name.endswith("_")]:
        delattr(estimator, name)


class ScoreClassifier(ClassifierMixin, BaseEstimator):
    """A classifier defined by its ``decision_function``."""

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class with the largest score.

        Two classes share one score, and a score of exactly 0 predicts ``classes_[1]``.
        """
        scores = self.decision_function(X)
        class_indices = (scores >= 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[class_indices]


class SoftmaxClassifier(ScoreClassifier):
    """A classifier whose scores are log probabilities, up to a term common to all classes."""

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the probability of each class, one column for each entry of ``classes_``."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return expit(np.column_stack([-scores, scores]))
        return softmax(scores, axis=1)


def compute_linear_scores(X: Points, coef: Array, intercept: Array) -> Array:
    """Return one column of scores for each row of ``coef``; a single column becomes a vector."""
    # The column-major result makes the softmax over the classes faster.
    scores = coef @ X.T + intercept[:, None]
    return scores[0] if len(scores) == 1 else scores.T
