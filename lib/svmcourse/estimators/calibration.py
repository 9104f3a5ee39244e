"""Platt scaling: probabilities from a classifier's scores."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable

from ..validation import Array, Indices, validate_vector
from .base import reset_fitted_state
from .inputs import encode_labels, format_label, validate_fitted
from .logistic.design import build_design_matrix
from .logistic.loss import SoftmaxLoss
from .logistic.newton import minimize_loss
from .multiclass import one_vs_rest


def platt_targets(y: ArrayLike) -> np.ndarray:
    """Return Platt's smoothed targets: (n₊ + 1)/(n₊ + 2) where y is +1, otherwise 1/(n₋ + 2).

    Examples
    --------
    >>> from svmcourse.estimators import platt_targets
    >>> platt_targets([-1, -1, 1, 1, 1])
    array([0.25, 0.25, 0.8 , 0.8 , 0.8 ])
    """
    classes, is_positive = encode_labels(y)
    if len(classes) != 2:
        raise ValueError(f"A sigmoid needs two classes, not {len(classes)}; use PlattScaling.")
    n_negative, n_positive = np.bincount(is_positive)
    return np.where(is_positive, (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2))


def fit_sigmoid(scores: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Fit ``P(y = +1) = 1 / (1 + exp(-(slope * score + offset)))`` to Platt's smoothed targets.

    The smoothing keeps the slope finite even when the scores separate the classes.

    Parameters
    ----------
    scores : array of shape (n,)
        One score per point, ideally from a model that was not trained on that point.
    y : array of shape (n,)
        Labels of two classes. The larger label is the positive one.

    Returns
    -------
    slope, offset : float
        The minimisers of the cross-entropy. Constant scores give a slope of 0.

    Examples
    --------
    The targets are 1/3 and 2/3, so the slope is log 2.

    >>> from svmcourse.estimators import fit_sigmoid
    >>> slope, offset = fit_sigmoid([-1.0, 1.0], [-1, 1])
    >>> round(slope, 4), abs(round(offset, 4))
    (0.6931, 0.0)
    """
    targets = platt_targets(y)
    if np.shape(scores) != targets.shape:
        raise ValueError(
            f"scores must hold one number for each of the {len(targets)} labels, "
            f"but has shape {np.shape(scores)}."
        )
    design = build_design_matrix(validate_vector("scores", scores, len(targets))[:, None])
    labels = (targets < 0.5).astype(np.intp)  # the negative class is last, as the reference
    loss = SoftmaxLoss(design, labels, targets=np.array([targets, 1 - targets]))
    slope, offset = design.compute_coefficients(minimize_loss(loss).theta)
    return slope.item(), offset.item()


class PlattScaling(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Platt scaling: probabilities from a sigmoid fitted to a classifier's out-of-fold scores.

    Each training point is scored by a clone of the estimator fitted on the other folds, a sigmoid
    is fitted to those scores, and the estimator is refitted on all the data. With more than two
    classes each class has a one-vs-rest sigmoid, and the results are normalised to sum to 1.

    Parameters
    ----------
    estimator : classifier
        Anything with a ``decision_function``, such as :class:`SVM` or a ``Pipeline`` ending in
        one. X is passed on unchanged, so it may be a DataFrame, a sparse matrix or a list of texts.
    cv : int, splitter or iterable of splits, default 5
        An integer is the number of stratified folds, without shuffling.

    Attributes
    ----------
    classes_ : ndarray of shape (m,)
        The sorted labels.
    estimator_ : classifier
        The estimator fitted on all the data.
    slope_ : ndarray of shape (1,) for two classes, otherwise (m,)
        The slope of each sigmoid.
    offset_ : ndarray of the same shape
        The offset of each sigmoid.

    Examples
    --------
    >>> from svmcourse import SVM, PlattScaling
    >>> X, y = [[x] for x in range(10)], [0, 0, 0, 1, 0, 1, 0, 1, 1, 1]
    >>> model = PlattScaling(SVM()).fit(X, y)
    >>> model.predict_proba([[0], [9]]).argmax(axis=1)
    array([0, 1])
    """

    def __init__(self, estimator: BaseEstimator, cv: Any = 5) -> None:
        self.estimator = estimator
        self.cv = cv

    @reset_fitted_state
    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit the sigmoids on out-of-fold scores, and the estimator on all the data."""
        if not hasattr(self.estimator, "decision_function"):
            raise ValueError(
                f"PlattScaling needs an estimator with a decision_function; got {self.estimator!r}."
            )
        classes, labels = encode_labels(y)
        X, y = indexable(X, classes[labels])
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.classes_ = classes
        scores, rows = self._compute_out_of_fold_scores(X, y, labels)
        self._validate_class_coverage(labels[rows], "The held-out data")
        problems = one_vs_rest(labels[rows], len(classes))
        sigmoids = [
            fit_sigmoid(column, signs)
            for column, (_, signs) in zip(scores.T, problems, strict=True)
        ]
        self.slope_, self.offset_ = np.transpose(sigmoids)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probability of each class, one column for each entry of ``classes_``."""
        validate_fitted(self)
        log_odds = self._compute_scores(self.estimator_, X) * self.slope_ + self.offset_
        if len(self.classes_) == 2:
            return expit(np.hstack([-log_odds, log_odds]))
        # Normalizing in log space prevents 0 / 0 where every sigmoid underflows.
        return softmax(log_expit(log_odds), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class, which need not be the estimator's own prediction."""
        class_indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[class_indices]

    def _compute_out_of_fold_scores(
        self, X: Any, y: ArrayLike, labels: Indices
    ) -> tuple[Array, Indices]:
        # cross_val_predict would renumber the labels, which breaks a class_weight dictionary.
        scores = []
        rows = []
        for train, test in check_cv(self.cv, labels, classifier=True).split(X, labels):
            self._validate_class_coverage(labels[train], "A training fold")
            model = clone(self.estimator).fit(_safe_indexing(X, train), _safe_indexing(y, train))
            scores.append(self._compute_scores(model, _safe_indexing(X, test)))
            rows.append(np.arange(len(labels))[test])
        return np.concatenate(scores), np.concatenate(rows)

    def _validate_class_coverage(self, labels: Indices, subset_name: str) -> None:
        class_sizes = np.bincount(labels, minlength=len(self.classes_))
        if not class_sizes.all():
            missing_class = format_label(self.classes_[class_sizes.argmin()])
            raise ValueError(
                f"{subset_name} has no point of class {missing_class}. "
                "Calibration needs stratified folds and at least two points of each class."
            )

    def _compute_scores(self, model: BaseEstimator, X: Any) -> Array:
        scores = model.decision_function(X)
        scores = np.reshape(scores, (len(scores), -1))
        class_count = len(self.classes_)
        if scores.shape[1] != (1 if class_count == 2 else class_count):
            raise ValueError(
                f"decision_function gave {scores.shape[1]} scores per point for {class_count} "
                "classes. PlattScaling needs one per class, or a single one for two classes."
            )
        return scores

    @property
    def n_features_in_(self) -> int:
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self.estimator_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = get_tags(self.estimator).input_tags.sparse
        return tags
