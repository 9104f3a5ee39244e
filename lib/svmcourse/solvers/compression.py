"""Conversion of a dense matrix to CSR."""

import numpy as np
from scipy import sparse

from ..validation import Array, Indices
from .simd.compiler import jit


def convert_to_csr(X: Array) -> sparse.csr_array:
    """Return ``sparse.csr_array(X)``, without its slow intermediate coordinate format."""
    count = np.count_nonzero(X != 0)
    index_dtype = sparse.get_index_dtype(maxval=max(count, *X.shape))
    values = np.empty(count + 1)
    columns = np.empty(count + 1, index_dtype)
    row_starts = np.zeros(len(X) + 1, index_dtype)
    _copy_nonzeros(X, values, columns, row_starts)
    return sparse.csr_array((values[:count], columns[:count], row_starts), shape=X.shape)


@jit
def _copy_nonzeros(X: Array, values: Array, columns: Indices, row_starts: Indices) -> None:
    count = 0
    for i in range(X.shape[0]):
        for j in range(X.shape[1]):
            # Zeros are written too, and then overwritten: a branch would cost more.
            values[count] = X[i, j]
            columns[count] = j
            count += X[i, j] != 0
        row_starts[i + 1] = count
