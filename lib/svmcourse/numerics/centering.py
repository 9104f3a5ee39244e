"""Translation of points to the origin, which prevents cancellation in their inner products."""

import numpy as np
from scipy import sparse

from ..validation import Array, Points


def center_points(X: Points) -> Points:
    """Return X minus `compute_center` of X."""
    return subtract_center(X, compute_center(X))


def compute_center(X: Points) -> Array:
    """Return the column means in float64, but 0 for a CSR column that is at most half full.

    Subtracting the mean of such a column would make it dense, and its mean is small relative to
    its spread anyway.
    """
    n, d = X.shape
    if sparse.issparse(X):
        is_dense = 2 * np.bincount(X.indices, minlength=d) > n
        return np.bincount(X.indices, X.data, minlength=d) / n * is_dense
    # Averaging offsets from the first row makes the mean of a constant column exact.
    return X[0] + np.ones(n) @ np.subtract(X, X[0], dtype=np.float64) / n


def subtract_center(X: Points, center: Array) -> Points:
    """Return ``X - center``. A sparse X stays sparse in the columns where ``center`` is 0."""
    if not sparse.issparse(X):
        return X - center
    return X - sparse.csr_array(center[None])[np.zeros(X.shape[0], int)] if center.any() else X


def center_gram(K: Array) -> Array:
    """Return the Gram matrix of the same feature vectors, centered."""
    K = K - K.mean(axis=0)
    K -= K.mean(axis=1)[:, None]
    return (K + K.T) / 2
