"""The Gram matrix of two sets of points, computed on demand one block at a time."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from ....kernels import Kernel, compute_kernel_matrix
from ....validation import Array, Indices, Points
from ...simd.target import allocate_aligned, pad_length
from ...worker_pool import WorkerPool
from .tiles import TILE_HEIGHT, TILE_WIDTH, KernelForm, RowOutputs, StoredPoints, compute_tiles

SPARSE_COST_RATIO = 3  # cost of a stored entry of a sparse point, over that of a dense one
ELEMENTWISE_COST = 20  # of the exponential or power, in multiplications
MAX_CALL_ENTRIES = 2**20


class Gram(ABC):
    """Entry (i, j) is k(X[i], Z[j])."""

    entry_cost: float  # in multiplications
    relative_error = 0.0  # of a float32 entry, relative to the diagonal

    def __init__(self, pool: WorkerPool, dtype: DTypeLike = np.float64) -> None:
        self.pool = pool
        self.dtype = np.dtype(dtype)

    @cached_property
    def float32_gram(self) -> Gram:
        """The same matrix in float32 if that is faster and accurate enough; otherwise this one."""
        return self

    def pad_length(self, length: int) -> int:
        return pad_length(length, self.dtype.itemsize)

    def compute_submatrix(self, points: Indices) -> Array:
        """Return ``K[points][:, points]``, with zero-padded rows."""
        count = len(points)
        K = allocate_aligned(count * self.pad_length(count), self.dtype).reshape(count, -1)
        self.store_rows(K, points, points)
        K[:, count:] = 0
        return K

    def store_rows(
        self, out: Array, rows: Indices, columns: Indices, first_column: int = 0
    ) -> None:
        """Set ``out = K[rows][:, columns]`` from ``first_column`` on. Overwrites the padding."""
        zeros = np.zeros(len(rows) + 1, np.int64)
        outputs = RowOutputs(out[0, :0], zeros, zeros, out[:0], out, np.arange(len(rows)))
        self._compute_rows(rows, columns, outputs, first_column)

    def sum_rows(
        self,
        rows: Indices,
        columns: Indices,
        weights: Array,
        out: Array | None = None,
        slots: Indices | None = None,
    ) -> Array:
        """Return ``weights @ K[rows][:, columns]``, and store each row whose slot is not -1."""
        sums = np.zeros((1, self.pad_length(len(columns))), self.dtype)
        if out is None or slots is None:
            out, slots = sums[:0], np.full(len(rows), -1)
        csr = weights.astype(self.dtype), np.zeros(len(rows), np.int64), np.arange(len(rows) + 1)
        self._compute_rows(rows, columns, RowOutputs(*csr, sums, out, slots), 0)
        return sums[0, : len(columns)]

    def multiply_weights(self, weights: sparse.csr_array, column_count: int) -> Array:
        """Return ``weights.T @ K``."""
        row_count, machine_count = weights.shape
        sums = np.zeros((machine_count, self.pad_length(column_count)))
        csr = weights.data, weights.indices.astype(np.int64), weights.indptr.astype(np.int64)
        outputs = RowOutputs(*csr, sums, sums[:0], np.full(row_count, -1))
        self._compute_rows(np.arange(row_count), np.arange(column_count), outputs, 0)
        return sums[:, :column_count]

    @abstractmethod
    def _compute_rows(
        self, rows: Indices, columns: Indices, outputs: RowOutputs, first_column: int
    ) -> None:
        """Write ``K[rows][:, columns]`` to ``outputs``, from ``first_column`` on."""


class CallableGram(Gram):
    """Any kernel, evaluated by calling it on blocks of points."""

    entry_cost = 1000

    def __init__(self, kernel: Kernel, X: Points, Z: Points, pool: WorkerPool) -> None:
        super().__init__(pool)
        self.kernel = kernel
        self.X, self.Z = X, Z
        self.lock = threading.Lock()  # the user's kernel need not be thread-safe

    def _compute_rows(
        self, rows: Indices, columns: Indices, outputs: RowOutputs, first_column: int
    ) -> None:
        if not len(rows):
            return
        points = self.X[rows]
        block_width = max(1, MAX_CALL_ENTRIES // len(rows))
        for start in range(first_column, len(columns), block_width):
            self.pool.raise_if_cancelled()
            block = slice(start, min(start + block_width, len(columns)))
            with self.lock:
                K = compute_kernel_matrix(self.kernel, points, self.Z[columns[block]])
            if len(outputs.sums):
                csr = outputs.weights, outputs.weight_machines, outputs.weight_starts
                weights = sparse.csr_array(csr, shape=(len(rows), len(outputs.sums)))
                outputs.sums[:, block] = weights.T @ K
            if len(outputs.stored_rows):
                is_stored = outputs.slots >= 0
                outputs.stored_rows[outputs.slots[is_stored], block] = K[is_stored]


class TiledGram(Gram):
    """The RBF and polynomial kernels, evaluated by `compute_tiles`."""

    def __init__(
        self,
        X: StoredPoints,
        Z: StoredPoints,
        form: KernelForm,
        pool: WorkerPool,
        create_float32_gram: Callable[[], Gram | None] = lambda: None,
    ) -> None:
        super().__init__(pool, X.values.dtype)
        self.X, self.Z = X, Z
        self.form = form
        self.create_float32_gram = create_float32_gram
        value_cost = SPARSE_COST_RATIO if len(X.row_starts) else 1
        self.entry_cost = ELEMENTWISE_COST + value_cost * len(X.values) / len(X.offsets)
        self.thread_buffers: dict[int, Array] = {}

    @cached_property
    def float32_gram(self) -> Gram:
        return self.create_float32_gram() or self

    def _compute_rows(
        self, rows: Indices, columns: Indices, outputs: RowOutputs, first_column: int
    ) -> None:
        def compute_range(start: int, stop: int) -> None:
            start, stop = first_column + start, first_column + stop
            buffer = self._get_thread_buffer()
            compute_tiles(self.X, rows, self.Z, columns, self.form, outputs, buffer, start, stop)

        if len(rows):
            column_cost = len(rows) * self.entry_cost * self.dtype.itemsize / 8
            column_count = len(columns) - first_column
            self.pool.run_ranges(compute_range, column_count, column_cost, alignment=TILE_WIDTH)

    def _get_thread_buffer(self) -> Array:
        thread_id = threading.get_ident()
        if thread_id not in self.thread_buffers:
            size = (self.form.feature_count + TILE_HEIGHT + 1) * TILE_WIDTH
            self.thread_buffers[thread_id] = allocate_aligned(size, self.dtype)
            self.thread_buffers[thread_id].fill(0)
        return self.thread_buffers[thread_id]
