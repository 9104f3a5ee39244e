"""Means, covariances and whitening, independent of units, offsets and redundant columns."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from ..numerics.centering import compute_center
from ..numerics.distances import compute_squared_norms
from ..validation import Array, Indices, Points, validate_squares

FLOAT_DTYPES = [np.float64, np.float32]  # float32 is not converted: its epsilon determines the rank
CACHE_BLOCK_ENTRIES = 2**16
MIN_ACCURATE_EIGENVALUE = 1e-8  # of a correlation matrix; smaller ones are recomputed from the data
MIN_VARIANCE = 1e-20
MIN_SQUARABLE_MAGNITUDE = 1e-135


def split_rows(row_count: int, column_count: int) -> list[slice]:
    """Return blocks of rows that fit in the CPU cache, but are large enough for efficient BLAS."""
    block_size = min(8192, max(1024, CACHE_BLOCK_ENTRIES // max(column_count, 1)))
    return [slice(start, start + block_size) for start in range(0, row_count, block_size)]


def get_dense_rows(X: Points, rows: slice | Indices) -> Array:
    return X[rows].toarray() if sparse.issparse(X) else X[rows]


def compute_mean_and_variances(X: Points) -> tuple[Array, Array]:
    """Return the mean and the variance of each column of a dense or sparse X."""
    if sparse.issparse(X):
        mean, variances = mean_variance_axis(X, axis=0)
    else:
        mean = compute_center(X)
        variances = compute_squared_norms((X - mean).T) / len(X)
    validate_squares(variances)
    return mean, variances


def compute_mean_and_scatter(
    X: Points, rows: Indices, axes: Array | None = None
) -> tuple[Array, Array]:
    """Return the mean and the scatter matrix of ``X[rows]``, or of ``X[rows] @ axes``.

    This is the one-pass shifted-data algorithm, in blocks, so that X is not copied.
    """
    shift = compute_center(get_dense_rows(X, rows[:: 1 + len(rows) // 64]))
    column_count = X.shape[1] if axes is None else axes.shape[1]
    total = np.zeros(column_count)
    scatter = np.zeros((column_count, column_count))
    with np.errstate(over="ignore", invalid="ignore"):
        for block in split_rows(len(rows), X.shape[1]):
            points = get_dense_rows(X, rows[block]).astype(np.float64, copy=False)
            points -= shift
            points = points if axes is None else points @ axes
            total += np.ones(len(points)) @ points
            scatter += points.T @ points
        shifted_mean = total / len(rows)
        scatter -= np.outer(total, shifted_mean)
    validate_squares(scatter.diagonal())
    return shifted_mean + (shift if axes is None else shift @ axes), scatter


def estimate_roundoff(X: Points, mean: Array, variances: Array) -> Array:
    """Return the magnitude of the rounding error in each column of X."""
    magnitudes = np.abs(mean) + np.sqrt(variances)
    if np.any((magnitudes > 0) & (magnitudes < MIN_SQUARABLE_MAGNITUDE)):
        raise ValueError("A column of X is too small to square in float64. Scale the features.")
    return np.finfo(X.dtype).eps * magnitudes


def compute_inverse_root(
    covariance: Array, project_covariance: Callable[[Array], Array], roundoff: Array, ridge: Array
) -> Array:
    """Return the d-by-r matrix W for which ``W.T @ (covariance + diag(ridge)) @ W`` is I.

    ``project_covariance(axes)`` recomputes ``axes.T @ covariance @ axes`` from the data. Directions
    whose variation is within the columns' ``roundoff`` are dropped, so r is the numerical rank.
    """
    covariance = covariance + np.diag(ridge)
    deviations = np.sqrt(covariance.diagonal())
    roundoff = np.where(ridge > 0, 0, roundoff)
    is_varying = deviations > roundoff
    scales = 1 / deviations[is_varying]
    correlation = covariance[np.ix_(is_varying, is_varying)] * scales * scales[:, None]
    variances, eigenvectors = np.linalg.eigh(correlation)
    axes = np.zeros((len(deviations), len(scales)))
    axes[is_varying] = scales[:, None] * eigenvectors

    is_inaccurate = variances < MIN_ACCURATE_EIGENVALUE
    if is_inaccurate.any():
        subspace = axes[:, is_inaccurate]
        projection = project_covariance(subspace) + subspace.T * ridge @ subspace
        variances[is_inaccurate], eigenvectors = np.linalg.eigh(projection)
        axes[:, is_inaccurate] = subspace @ eigenvectors

    roundoff_variances = np.sum((roundoff[is_varying, None] * axes[is_varying]) ** 2, axis=0)
    is_significant = variances > MIN_VARIANCE + roundoff_variances
    return axes[:, is_significant] / np.sqrt(variances[is_significant])


def compute_whitening(X: Points, ridge: float = 0.0, stride: int = 1) -> tuple[Array, Array]:
    """Return the mean and the basis for which ``(X - mean) @ basis`` has identity covariance.

    This is PCA whitening, with ``ridge`` added to each variance. A ``stride`` above 1 estimates
    both from a sample of the rows, but the rank is always determined from all of them.
    """
    n, d = X.shape
    sample = np.arange(0, n, stride)
    mean, scatter = compute_mean_and_scatter(X, sample)
    covariance = scatter / len(sample)

    def project_covariance(axes: Array) -> Array:
        return compute_mean_and_scatter(X, np.arange(n), axes)[1] / n

    roundoff = estimate_roundoff(X, mean, covariance.diagonal() + ridge)
    is_constant = covariance.diagonal() + ridge <= roundoff**2
    if stride > 1 and is_constant.any():
        covariance[is_constant] = covariance[:, is_constant] = 0
        covariance[np.ix_(is_constant, is_constant)] = project_covariance(np.eye(d)[:, is_constant])
    return mean, compute_inverse_root(covariance, project_covariance, roundoff, np.full(d, ridge))
