"""Compiled operations on stored rows of a Gram matrix, which are padded to whole vectors."""

import numpy as np

from ....validation import Array, Indices
from ...simd.compiler import jit
from ...simd.memory import get_lane_count, load_scalar, load_vector, store_scalar, store_vector

SWAP_COST = 60  # of one entry in `swap_and_mirror_columns`, in multiplications


@jit
def gather_submatrix(K: Array, rows: Indices, columns: Indices, out: Array) -> None:
    """Copy ``K[rows][:, columns]`` to the top left of ``out``."""
    for r in range(len(rows)):
        source_start = rows[r] * K.shape[1]
        for c in range(len(columns)):
            value = load_scalar(K, source_start + load_scalar(columns, c))
            store_scalar(out, r * out.shape[1] + c, value)


@jit
def complete_rows(K: Array, diagonal: Array, column_count: int, start: int, stop: int) -> None:
    """Zero the padding of the rows in the range, and copy their entries to ``diagonal``."""
    for r in range(start, stop):
        diagonal[r] = K[r, r]
        for c in range(column_count, K.shape[1]):
            K[r, c] = 0.0


@jit
def swap_and_mirror_columns(
    K: Array, sources: Indices, first_column: int, stop_column: int, start: int, stop: int
) -> None:
    """Swap each column c in its range with ``sources[c]``, and copy it to row c by symmetry."""
    width = K.shape[1]
    for top in range(start, stop, 8):  # so that each cache line of row c is written once
        for c in range(first_column, stop_column):
            for r in range(top, min(top + 8, stop)):
                source = r * width + load_scalar(sources, c)
                value = load_scalar(K, source)
                store_scalar(K, source, load_scalar(K, r * width + c))
                store_scalar(K, r * width + c, value)
                store_scalar(K, c * width + r, value)


@jit
def add_rows(K: Array, slots: Indices, weights: Array, total: Array, start: int, stop: int) -> None:
    """Add ``weights @ K[slots]`` to ``total``, in the columns from ``start`` to ``stop``."""
    width = K.shape[1]
    last = len(slots) - 1
    for r0 in range(0, len(slots), 4):  # four streams use more memory bandwidth than one
        r1, r2, r3 = min(r0 + 1, last), min(r0 + 2, last), min(r0 + 3, last)
        row0, row1 = slots[r0] * width, slots[r1] * width
        row2, row3 = slots[r2] * width, slots[r3] * width
        w0, w1 = weights[r0], weights[r1] * (r1 > r0)
        w2, w3 = weights[r2] * (r2 > r1), weights[r3] * (r3 > r2)
        c = start
        while c < stop:
            sums = load_vector(total, c)
            sums = sums + w0 * load_vector(K, row0 + c) + w1 * load_vector(K, row1 + c)
            sums = sums + w2 * load_vector(K, row2 + c) + w3 * load_vector(K, row3 + c)
            store_vector(total, c, sums)
            c += get_lane_count(K)


@jit(allocates=True)
def add_nonzero_rows(K: Array, weights: Array, total: Array, first_column: int) -> None:
    """Add ``weights @ K`` to ``total`` from ``first_column`` on, skipping rows of weight 0."""
    slots = np.empty(len(weights), np.int64)
    nonzero_weights = np.zeros(len(weights))
    count = 0
    for r in range(len(weights)):
        slots[count] = r
        nonzero_weights[count] = weights[r]
        count += weights[r] != 0
    add_rows(K, slots[:count], nonzero_weights, total, first_column, len(total))
