"""The smallest problems: store the Gram matrix of all the data, and run SMO on each submatrix."""

import numpy as np

from ...validation import Array, Indices
from ..simd.compiler import jit
from ..simd.target import allocate_aligned, pad_length
from ..worker_pool import WorkerPool
from .batch import Batch
from .gram.rows import add_nonzero_rows, complete_rows, gather_submatrix
from .smo import run_smo
from .state import MARGIN_OFFSET_RATIO, create_initial_state

SMO_COST_PER_ENTRY = 70  # multiplications per entry of a submatrix, for sizing parallel jobs


def solve_with_full_gram(
    K: Array, batch: Batch, tol: float, max_iterations: int, pool: WorkerPool
) -> None:
    """Fill in the results of ``batch``."""
    problem_count, max_size = batch.y.shape
    inputs = batch.rows, batch.y, batch.C, batch.sizes
    outputs = batch.beta, batch.scores, batch.diagonal, batch.iteration_counts

    def solve_range(start: int, stop: int) -> None:
        buffer = allocate_aligned(max_size * pad_length(max_size))
        margin_offset = MARGIN_OFFSET_RATIO * tol
        _solve_range(K, inputs, outputs, margin_offset, max_iterations, buffer, start, stop)

    pool.run_ranges(solve_range, problem_count, SMO_COST_PER_ENTRY * max_size**2)


@jit(allocates=True)
def _solve_range(
    K: Array,
    inputs: tuple[Indices, Array, Array, Indices],
    outputs: tuple[Array, Array, Array, Indices],
    margin_offset: float,
    max_iterations: int,
    buffer: Array,
    start: int,
    stop: int,
) -> None:
    rows, y, C, sizes = inputs
    beta, scores, diagonal, iteration_counts = outputs
    zero = np.int64(0)  # a literal 0 would compile each callee a second time
    for k in range(start, stop):
        size = sizes[k]
        state = create_initial_state(y[k, :size], C[k, :size], margin_offset)
        width = len(state.beta)
        submatrix = buffer[: size * width].reshape(size, width)
        gather_submatrix(K, rows[k, :size], rows[k, :size], submatrix)
        complete_rows(submatrix, state.diagonal, size, zero, size)
        iteration_counts[k], _ = run_smo(submatrix, state, width, margin_offset / 2, max_iterations)
        # The gradient accumulates round-off, so the scores are recomputed from the matrix.
        products = np.zeros(width)
        add_nonzero_rows(submatrix, state.beta, products, zero)
        for i in range(size):
            beta[k, i] = state.beta[i]
            scores[k, i] = products[i]
            diagonal[k, i] = state.diagonal[i]
