"""RBF and polynomial kernel values, by a cache-blocked matrix product with a fused epilogue.

Both kernels are a function of ``t = scale * <x, z> + offset(x) + offset(z)``: 2^t for RBF, and an
integer power of t for the polynomial. Each tile of the Gram matrix is consumed while it is in the
L1 cache. The same code serves float64 and float32.
"""

from typing import NamedTuple

import numpy as np

from ....validation import Array, Indices
from ...simd.compiler import jit
from ...simd.memory import (
    get_lane_count,
    load_scalar,
    load_vector,
    load_wide_vector,
    store_scalar,
    store_vector,
)
from ...simd.operations import compute_exp2
from ...simd.target import LANES, WIDE_LANES

TILE_HEIGHT, TILE_WIDTH = 6, 64
EXPONENTIAL = 0  # the value of KernelForm.degree for RBF


class StoredPoints(NamedTuple):
    """Points in CSR format or, if ``row_starts`` is empty, dense in C order."""

    values: Array
    features: Indices
    row_starts: Indices
    offsets: Array


class KernelForm(NamedTuple):
    feature_count: int
    scale: float | np.float32
    degree: int


class RowOutputs(NamedTuple):
    """The destinations of computed rows K. The rows of both matrices are padded.

    The first three fields are a CSR matrix W with one column per machine, and ``W.T @ K`` is added
    to ``sums``. Row r is also written to ``stored_rows[slots[r]]``, unless its slot is -1.
    """

    weights: Array
    weight_machines: Indices
    weight_starts: Indices
    sums: Array
    stored_rows: Array
    slots: Indices


@jit
def compute_tiles(
    X: StoredPoints,
    rows: Indices,
    Z: StoredPoints,
    columns: Indices,
    form: KernelForm,
    outputs: RowOutputs,
    buffer: Array,
    start: int,
    stop: int,
) -> None:
    """Write ``kernel(X[rows], Z[columns[start:stop]])`` to ``outputs``.

    ``buffer`` has d + 1 + TILE_HEIGHT rows of TILE_WIDTH elements: the transposed panel of Z, its
    offsets, and the tile. For sparse points the panel is zero on entry and on return.
    """
    d = form.feature_count
    is_dense = len(X.row_starts) == 0
    wide_lanes = get_lane_count(buffer) * (WIDE_LANES // LANES)
    offsets_start = d * TILE_WIDTH
    tile_start = offsets_start + TILE_WIDTH
    for left in range(start, stop, TILE_WIDTH):
        width = TILE_WIDTH if left + TILE_WIDTH < stop else stop - left
        _pack_panel(Z, columns, left, width, d, form.scale, buffer)
        for row in range(len(rows)):
            tile_row = row % TILE_HEIGHT
            if is_dense and tile_row == 0:
                _multiply_tile(X.values, rows, row, width, d, buffer)
            x = load_scalar(rows, row)
            slot = load_scalar(outputs.slots, row)
            weights_start = load_scalar(outputs.weight_starts, row)
            weights_stop = load_scalar(outputs.weight_starts, row + 1)
            c = 0
            while c < width:
                if is_dense:
                    t = load_wide_vector(buffer, tile_start + tile_row * TILE_WIDTH + c)
                else:
                    t = load_wide_vector(buffer, offsets_start + c)
                    for k in range(load_scalar(X.row_starts, x), load_scalar(X.row_starts, x + 1)):
                        index = c * d + load_scalar(X.features, k) * wide_lanes
                        t = t + load_wide_vector(buffer, index) * load_scalar(X.values, k)
                t = t + load_scalar(X.offsets, x)

                if form.degree == EXPONENTIAL:
                    values = compute_exp2(t)
                else:
                    values = t
                    for _ in range(form.degree - 1):
                        values = values * t

                if slot >= 0:
                    index = slot * outputs.stored_rows.shape[1] + left + c
                    store_vector(outputs.stored_rows, index, values)
                for k in range(weights_start, weights_stop):
                    machine = load_scalar(outputs.weight_machines, k)
                    index = machine * outputs.sums.shape[1] + left + c
                    terms = values * load_scalar(outputs.weights, k)
                    store_vector(outputs.sums, index, load_wide_vector(outputs.sums, index) + terms)
                c += wide_lanes
        if not is_dense:
            _pack_panel(Z, columns, left, width, d, form.scale - form.scale, buffer)


@jit
def _pack_panel(
    Z: StoredPoints, columns: Indices, left: int, width: int, d: int, scale: float, buffer: Array
) -> None:
    """Transpose ``scale * Z[columns[left : left + width]]``, so that a feature fills a vector."""
    is_dense = len(Z.row_starts) == 0
    lanes = get_lane_count(buffer) * (1 if is_dense else WIDE_LANES // LANES)
    for c in range(width):
        z0 = load_scalar(columns, left + c)
        store_scalar(buffer, d * TILE_WIDTH + c, load_scalar(Z.offsets, z0))
        base = c // lanes * lanes * d + c % lanes
        if not is_dense:
            for k in range(load_scalar(Z.row_starts, z0), load_scalar(Z.row_starts, z0 + 1)):
                index = base + load_scalar(Z.features, k) * lanes
                store_scalar(buffer, index, scale * load_scalar(Z.values, k))
        elif c % 4 == 0:  # four points at a time, to visit each cache line less often
            z1 = load_scalar(columns, left + c + (c + 1 < width))
            z2 = load_scalar(columns, left + c + 2 * (c + 2 < width))
            z3 = load_scalar(columns, left + c + 3 * (c + 3 < width))
            for k in range(d):
                index = base + k * lanes
                store_scalar(buffer, index, scale * load_scalar(Z.values, z0 * d + k))
                store_scalar(buffer, index + 1, scale * load_scalar(Z.values, z1 * d + k))
                store_scalar(buffer, index + 2, scale * load_scalar(Z.values, z2 * d + k))
                store_scalar(buffer, index + 3, scale * load_scalar(Z.values, z3 * d + k))


@jit
def _multiply_tile(
    values: Array, rows: Indices, top: int, width: int, d: int, buffer: Array
) -> None:
    """Multiply six dense rows by the panel, with the accumulators in registers."""
    lanes = get_lane_count(buffer)
    height = len(rows) - top  # rows past the end repeat the first
    x0 = load_scalar(rows, top) * d
    x1 = load_scalar(rows, top + (height > 1)) * d
    x2 = load_scalar(rows, top + 2 * (height > 2)) * d
    x3 = load_scalar(rows, top + 3 * (height > 3)) * d
    x4 = load_scalar(rows, top + 4 * (height > 4)) * d
    x5 = load_scalar(rows, top + 5 * (height > 5)) * d
    c = 0
    while c < width:
        sum0 = sum1 = sum2 = sum3 = sum4 = sum5 = load_vector(buffer, d * TILE_WIDTH + c)
        for k in range(d):
            panel = load_vector(buffer, c * d + k * lanes)
            sum0 = sum0 + panel * load_scalar(values, x0 + k)
            sum1 = sum1 + panel * load_scalar(values, x1 + k)
            sum2 = sum2 + panel * load_scalar(values, x2 + k)
            sum3 = sum3 + panel * load_scalar(values, x3 + k)
            sum4 = sum4 + panel * load_scalar(values, x4 + k)
            sum5 = sum5 + panel * load_scalar(values, x5 + k)
        index = (d + 1) * TILE_WIDTH + c
        store_vector(buffer, index, sum0)
        store_vector(buffer, index + TILE_WIDTH, sum1)
        store_vector(buffer, index + 2 * TILE_WIDTH, sum2)
        store_vector(buffer, index + 3 * TILE_WIDTH, sum3)
        store_vector(buffer, index + 4 * TILE_WIDTH, sum4)
        store_vector(buffer, index + 5 * TILE_WIDTH, sum5)
        c += lanes
