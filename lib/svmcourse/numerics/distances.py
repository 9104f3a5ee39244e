"""Norms, inner products and Euclidean distances of the rows of dense or sparse matrices."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.utils.extmath import safe_sparse_dot

from ..validation import Array, Mask, Points
from .centering import center_points

MAX_BLOCK_ENTRIES = 2**21  # bounds the size of temporary matrices
CANCELLATION_RATIO = 1e-3  # a difference below this fraction of its terms is recomputed


def compute_squared_norms(X: Points) -> Array:
    """Return ‖x‖² for each row x of X. Overflow gives infinity, without a warning."""
    if sparse.issparse(X):
        return X.multiply(X) @ np.ones(X.shape[1])
    return np.einsum("ij,ij->i", X, X)


def compute_inner_products(X: Points, Z: Points) -> Array:
    """Return the dense matrix of xᵀz."""
    return safe_sparse_dot(X, Z.T, dense_output=True)


def compute_squared_distances(X: Points, Z: Points) -> Array:
    """Return the dense matrix of ‖x − z‖², accurate at any distance from the origin."""
    if not (sparse.issparse(X) or sparse.issparse(Z)):
        return cdist(X, Z, "sqeuclidean")
    distances, is_inaccurate = _expand_squared_distances(X, Z)
    if not is_inaccurate.any():
        return distances
    X, Z = sparse.csr_array(X), sparse.csr_array(Z)
    if np.count_nonzero(is_inaccurate) > sum(distances.shape):
        # The usual cause is a dense column with a large offset, such as a timestamp.
        stacked, n = center_points(sparse.vstack([X, Z], format="csr")), X.shape[0]
        distances, is_inaccurate = _expand_squared_distances(stacked[:n], stacked[n:])
    rows, columns = is_inaccurate.nonzero()
    block_size = 1 + MAX_BLOCK_ENTRIES // (1 + np.diff(X.indptr).max() + np.diff(Z.indptr).max())
    for start in range(0, len(rows), block_size):
        i, j = rows[start : start + block_size], columns[start : start + block_size]
        distances[i, j] = compute_squared_norms(X[i] - Z[j])
    return distances


def _expand_squared_distances(X: Points, Z: Points) -> tuple[Array, Mask]:
    """Return ‖x‖² + ‖z‖² − 2xᵀz, and a mask of the entries that suffer from cancellation."""
    norm_sums = compute_squared_norms(X)[:, None] + compute_squared_norms(Z)
    distances = norm_sums - 2 * compute_inner_products(X, Z)
    return distances, distances < CANCELLATION_RATIO * norm_sums
