"""Compiled access to the rows of a matrix, written once for dense and CSR storage.

A dense matrix has ``columns=None``. Numba then compiles only that branch, to vectorised loops.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...validation import Array, Indices, Points
from ..simd.compiler import jit
from ..simd.memory import prefetch_element


class RowStorage(NamedTuple):
    values: Array
    columns: Indices | None
    starts: Indices


def get_row_storage(X: Points) -> RowStorage:
    if sparse.issparse(X):
        # Unsigned indices need no test for a negative value.
        columns = X.indices.view(f"u{X.indices.itemsize}")
        return RowStorage(X.data, columns, X.indptr.astype(np.int64))
    return RowStorage(X.reshape(-1), None, np.arange(X.shape[0] + 1) * X.shape[1])


@jit(reassociate=True)
def dot_row(values: Array, columns: Indices | None, start: int, stop: int, w: Array) -> float:
    row = values[start:stop]
    total = 0.0
    if columns is None:
        for j in range(len(row)):
            total += row[j] * w[j]
    else:
        row_columns = columns[start:stop]
        for j in range(len(row)):
            total += row[j] * w[row_columns[j]]
    return total


@jit(reassociate=True)
def add_row(
    values: Array, columns: Indices | None, start: int, stop: int, weight: float, total: Array
) -> None:
    row = values[start:stop]
    if columns is None:
        for j in range(len(row)):
            total[j] += weight * row[j]
    else:
        row_columns = columns[start:stop]
        for j in range(len(row)):
            total[row_columns[j]] += weight * row[j]


@jit
def prefetch_row(values: Array, columns: Indices | None, start: int, stop: int) -> None:
    for k in range(start, min(stop, start + 128), 8):
        prefetch_element(values, k)
        if columns is not None:
            prefetch_element(columns, k)


@jit(reassociate=True)
def add_rows(
    values: Array, columns: Indices | None, starts: Indices, weights: Array, total: Array
) -> None:
    """Add ``X.T @ weights`` to ``total``, skipping rows of weight 0."""
    for i in range(len(weights)):
        if weights[i] != 0:
            add_row(values, columns, starts[i], starts[i + 1], weights[i], total)


@jit(allocates=True, reassociate=True)
def dot_rows(values: Array, columns: Indices | None, starts: Indices, w: Array) -> Array:
    """Return ``X @ w``."""
    products = np.empty(len(starts) - 1)
    for i in range(len(products)):
        products[i] = dot_row(values, columns, starts[i], starts[i + 1], w)
    return products


@jit(allocates=True, reassociate=True)
def square_rows(values: Array, starts: Indices) -> Array:
    """Return the squared norm of each row, without a temporary copy of the matrix."""
    norms = np.empty(len(starts) - 1)
    for i in range(len(norms)):
        row = values[starts[i] : starts[i + 1]]
        norms[i] = dot_row(row, None, 0, len(row), row)
    return norms


@jit(reassociate=True)
def add_outer_products(
    values: Array, columns: Indices, starts: Indices, rows: Indices, moments: Array
) -> None:
    """Add zzᵀ to the upper triangle of ``moments`` for each sparse row x, where z = (x, 1)."""
    for i in rows:
        for k in range(starts[i], starts[i + 1]):
            add_row(values, columns, k, starts[i + 1], values[k], moments[columns[k]])
            moments[columns[k], -1] += values[k]
        moments[-1, -1] += 1
