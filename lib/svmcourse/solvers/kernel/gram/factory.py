"""Select the implementation, storage format and precision of a Gram matrix. X is never modified."""

import math
from functools import partial

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from ....kernels import RBF, Kernel, Polynomial
from ....numerics.centering import center_points, compute_center, subtract_center
from ....numerics.distances import compute_squared_norms
from ....validation import Array, Points
from ...compression import convert_to_csr
from ...worker_pool import WorkerPool
from .base import SPARSE_COST_RATIO, CallableGram, Gram, TiledGram
from .tiles import EXPONENTIAL, KernelForm, StoredPoints

MAX_SPARSE_FEATURES = 250_000
MIN_POINTS_TO_COMPRESS = 2000  # conversion to CSR pays only if each point is used many times
MIN_FEATURES_TO_COMPACT = 1000

# Limits on the RBF offsets, about γ‖x‖², whose digits are lost in ‖x‖² + ‖z‖² − 2xᵀz.
MAX_UNCENTERED_OFFSET = 1e2
MAX_FLOAT32_OFFSET = 1e3
MAX_FLOAT64_OFFSET = 1e6
MAX_FLOAT32_DECADES = 12  # |log10| of the largest value of a polynomial kernel
FLOAT32_ERROR = 1e-7

_NO_INDICES = np.empty(0, np.int64)


def create_gram(kernel: Kernel, X: Points, Z: Points, pool: WorkerPool) -> Gram:
    """Return the fastest implementation of ``kernel(X, Z)`` that is accurate on these points."""
    if type(kernel) not in (RBF, Polynomial):
        return CallableGram(kernel, X, Z, pool)
    assert isinstance(kernel, RBF | Polynomial)
    point_sets = _convert_to_cheapest_format([X] if Z is X else [X, Z])
    if sparse.issparse(point_sets[0]) and point_sets[0].shape[1] > MAX_SPARSE_FEATURES:
        return CallableGram(kernel, X, Z, pool)
    offsets = [_compute_offsets(kernel, points) for points in point_sets]
    if isinstance(kernel, RBF):
        if -offsets[0].min() > MAX_UNCENTERED_OFFSET:
            center = compute_center(point_sets[0])
            point_sets = [subtract_center(points, center) for points in point_sets]
            offsets = [_compute_offsets(kernel, points) for points in point_sets]
        # Z needs no limit: a point far outside X has kernel values of 0 despite cancellation.
        if not (-offsets[0].min() <= MAX_FLOAT64_OFFSET and offsets[-1].min() > -np.inf):
            return CallableGram(kernel, X, Z, pool)
    stored = [_store_points(*pair, np.float64) for pair in zip(point_sets, offsets, strict=True)]
    form = _get_kernel_form(kernel, point_sets[0])
    create_float32_gram = partial(_create_float32_gram, kernel, point_sets[0], pool)
    return TiledGram(stored[0], stored[-1], form, pool, create_float32_gram)


def _create_float32_gram(kernel: RBF | Polynomial, X: Points, pool: WorkerPool) -> Gram | None:
    """Return the Gram matrix of X in float32, or None if that is out of range or inaccurate."""
    X = center_points(X) if isinstance(kernel, RBF) else X
    form = _get_kernel_form(kernel, X)
    offsets = _compute_offsets(kernel, X)
    if isinstance(kernel, RBF):
        is_in_range = -offsets.min() < MAX_FLOAT32_OFFSET
        amplification = float(1 + offsets.std() - offsets.mean())
    else:
        max_base = form.scale * compute_squared_norms(X).max() + abs(kernel.coef0)
        is_in_range = abs(np.log10(max_base)) * form.degree < MAX_FLOAT32_DECADES
        amplification = form.degree
    if not is_in_range:
        return None
    stored = _store_points(X * math.sqrt(form.scale), offsets, np.float32)
    gram = TiledGram(stored, stored, form._replace(scale=np.float32(1)), pool)
    gram.relative_error = FLOAT32_ERROR * amplification
    return gram


def _get_kernel_form(kernel: RBF | Polynomial, X: Points) -> KernelForm:
    if isinstance(kernel, RBF):
        return KernelForm(X.shape[1], 2 * float(kernel.gamma) / math.log(2), EXPONENTIAL)
    return KernelForm(X.shape[1], float(kernel.gamma), int(kernel.degree))


def _compute_offsets(kernel: RBF | Polynomial, X: Points) -> Array:
    if isinstance(kernel, RBF):
        return -float(kernel.gamma) / math.log(2) * compute_squared_norms(X)
    return np.full(X.shape[0], float(kernel.coef0) / 2)


def _convert_to_cheapest_format(point_sets: list[Points]) -> list[Points]:
    """Make all the sets dense or all CSR, according to the density of the first."""
    X = point_sets[0]
    n, d = X.shape
    if sparse.issparse(X):
        use_sparse = SPARSE_COST_RATIO * X.nnz < n * d
    else:
        sample = X[:: 1 + n // 100]
        is_large = min(n, point_sets[-1].shape[0]) > MIN_POINTS_TO_COMPRESS
        use_sparse = is_large and 2 * SPARSE_COST_RATIO * np.count_nonzero(sample) < sample.size
    if not use_sparse:
        return [points.toarray() if sparse.issparse(points) else points for points in point_sets]
    point_sets = [
        sparse.csr_array(points) if sparse.issparse(points) else convert_to_csr(points)
        for points in point_sets
    ]
    if d <= MIN_FEATURES_TO_COMPACT:
        return point_sets
    used_features = np.unique(np.concatenate([[0], *(points.indices for points in point_sets)]))
    return [
        sparse.csr_array(
            (points.data, np.searchsorted(used_features, points.indices), points.indptr),
            shape=(points.shape[0], len(used_features)),
        )
        for points in point_sets
    ]


def _store_points(X: Points, offsets: Array, dtype: DTypeLike) -> StoredPoints:
    if sparse.issparse(X):
        values = np.ascontiguousarray(X.data, dtype).view()
        features, row_starts = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    else:
        values = X.ravel().astype(dtype, copy=False)
        features = row_starts = _NO_INDICES
    # Numba would otherwise compile once for writable arrays and again for read-only ones.
    values.flags.writeable = False
    return StoredPoints(values, features, row_starts, offsets.astype(dtype, copy=False))
