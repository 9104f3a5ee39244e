"""Label encoding, and scikit-learn's protocol for the input of ``fit`` and ``predict``."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import column_or_1d, validate_data

from ..validation import Indices, Points, sum_duplicate_entries, validate_label_count

MISSING_LABELS_MESSAGE = (
    "y has missing labels (NaN, None or infinity), or mixes text with numbers. Drop the unlabelled "
    "rows and give every label the same type."
)


def encode_labels(y: ArrayLike) -> tuple[np.ndarray, Indices]:
    """Return the sorted classes, and the index of each label among them."""
    if y is None:
        raise ValueError("A classifier requires y to be passed, but the target y is None.")
    # Without dtype=object, NumPy converts a NaN in a list of strings to the class "nan".
    values = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if values.ndim != 1 or values.dtype.kind == "c":
        values = column_or_1d(values, warn=True)
    try:
        classes, labels = np.unique(values, return_inverse=True)
    except TypeError:
        raise ValueError(MISSING_LABELS_MESSAGE) from None
    if classes.dtype == object and not all(isinstance(label, str) for label in classes):
        classes = np.array(classes.tolist())
    _validate_classes(classes)
    return classes, labels


def _validate_classes(classes: np.ndarray) -> None:
    if classes.dtype.kind == "f" and not np.isfinite(classes).all():
        raise ValueError(MISSING_LABELS_MESSAGE)
    if classes.dtype.kind == "f" and np.any(classes != classes.round()):
        raise ValueError(
            "Unknown label type: y holds continuous values, but a classifier needs classes. "
            "If these are class names, convert them to strings or integers."
        )
    if len(classes) < 2:
        actual = f"one class, {format_label(classes[0])}" if len(classes) else "no labels"
        raise ValueError(f"y holds {actual}; a classifier needs examples of at least two classes.")


def format_label(label: Any) -> str:
    """Return the ``repr`` of a label as a Python scalar: ``1``, not ``np.int64(1)``."""
    return repr(np.asarray(label).item())


def validate_fit_input(
    estimator: BaseEstimator, X: Points, y: ArrayLike, dtype: Any = np.float64, **options: Any
) -> tuple[Points, Indices]:
    """Return X and the encoded labels, and set ``classes_`` and the feature attributes."""
    if _is_plain_matrix(X):
        estimator.n_features_in_ = X.shape[1]
    else:
        X = sum_duplicate_entries(validate_data(estimator, X, dtype=dtype, **options))
    estimator.classes_, labels = encode_labels(y)
    validate_label_count(X, labels)
    return X, labels


def validate_predict_input(estimator: BaseEstimator, X: Points, **options: Any) -> Points:
    """Return X in float64. It must have the features that ``fit`` recorded."""
    validate_fitted(estimator)
    has_feature_names = hasattr(estimator, "feature_names_in_")
    if _is_plain_matrix(X) and X.shape[1] == estimator.n_features_in_ and not has_feature_names:
        return X
    X = validate_data(estimator, X, reset=False, dtype=np.float64, **options)
    return sum_duplicate_entries(X)


def _is_plain_matrix(X: Points) -> bool:
    """Return whether ``validate_data``, whose overhead is large on small data, would return X."""
    return (
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size > 0
        and X.flags.c_contiguous
        and bool(np.isfinite(X).all())
    )


def validate_fitted(estimator: BaseEstimator) -> None:
    if not hasattr(estimator, "classes_"):
        raise NotFittedError(f"This {type(estimator).__name__} is not fitted yet: call fit first.")
