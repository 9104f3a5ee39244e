"""Select the origin and the storage format of a linear problem. X is never modified."""

import numpy as np
from scipy import sparse

from ...numerics.centering import compute_center, subtract_center
from ...validation import Array, Points
from ..compression import convert_to_csr

SAMPLE_ROW_COUNT = 32
MAX_OFFSET_RATIO = 100.0  # a feature's mean over its spread, above which digits are lost
MAX_CSR_DENSITY = 2 / 3  # above this, a dense array is smaller as well as faster
MIN_DENSE_DENSITY = 0.15  # below this, conversion to CSR pays
MIN_SIZE_TO_COMPRESS = 500_000


def prepare_points(X: Points) -> Points:
    """Return X with large feature offsets removed, dense in C order or as canonical CSR."""
    n, d = X.shape
    if sparse.issparse(X) and X.nnz >= MAX_CSR_DENSITY * n * d:
        X = X.toarray()
    sample = X[:: 1 + n // SAMPLE_ROW_COUNT]
    offsets = _find_large_offsets(sample)
    if offsets.any():
        X = subtract_center(X, offsets)
    if sparse.issparse(X):
        return X
    if X.size > MIN_SIZE_TO_COMPRESS and np.count_nonzero(sample) < MIN_DENSE_DENSITY * sample.size:
        return convert_to_csr(X)
    return np.ascontiguousarray(X)


def _find_large_offsets(sample: Points) -> Array:
    """Return the mean of each feature whose mean is large relative to its spread, otherwise 0."""
    center = compute_center(sample)
    features = center.nonzero()[0]
    values = sample[:, features].toarray() if sparse.issparse(sample) else sample[:, features]
    means = center[features]
    center[features] *= MAX_OFFSET_RATIO * np.abs(values - means).max(axis=0) < np.abs(means)
    return center
