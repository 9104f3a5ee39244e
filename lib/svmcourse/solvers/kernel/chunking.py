"""Chunking: SMO on a working set that only grows, with the Gram rows of its points stored.

SMO solves the problem on the chunk, the worst violators join it, and this repeats. Points are
permuted into the order in which they joined. So the chunk's own Gram matrix is the left part of
the stored rows, and that part of a new row is copied by symmetry.
"""

from functools import partial

import numpy as np

from ...validation import Array, Indices
from ..progress import GapCallback
from ..simd.compiler import jit
from ..simd.target import LANES, WIDE_LANES, allocate_aligned, pad_length
from .batch import Batch
from .gram.base import Gram
from .gram.rows import SWAP_COST, add_nonzero_rows, complete_rows, swap_and_mirror_columns
from .kkt import KktSummary, summarize_kkt
from .selection import select_violators
from .smo import run_smo
from .state import MARGIN_OFFSET_RATIO, TARGET_GAP_RATIO, DualState, create_initial_state

# A round adds up to half the size of the chunk, within these bounds.
MIN_NEW_POINTS, MAX_NEW_POINTS = 32, 384
MAX_ROUND_ITERATIONS = 10_000
EXTRA_ITERATIONS_PER_POINT = 20


def solve_by_chunking(
    gram: Gram,
    batch: Batch,
    index: int,
    *,
    tol: float,
    capacity: int,
    max_iterations: float,
    report_gap: GapCallback,
) -> None:
    """Fill in the result of problem ``index`` of ``batch``.

    Stops before the gap closes if the rows need more than ``capacity`` entries, or SMO is slow.
    """
    rows, y = batch.problems[index]
    points = rows.astype(np.int64)  # a copy, permuted with the state
    n = len(y)
    width = pad_length(n)
    margin_offset = MARGIN_OFFSET_RATIO * tol
    # Stopping early discards the stored rows, which cost about this many iterations.
    max_iterations += n * gram.entry_cost / 10

    K = allocate_aligned(min(n, capacity // width) * width).reshape(-1, width)
    state = create_initial_state(y, batch.C[index, :n], margin_offset)
    ascent_rates = np.empty((2, width))
    sources = np.empty(width, np.int64)
    size = iteration_count = 0
    b = 0.0
    kkt = summarize_kkt(state, b, margin_offset, ascent_rates)
    while True:
        max_new_points = min(max(size // 2, MIN_NEW_POINTS), MAX_NEW_POINTS, width)
        bucket_count = -(-max_new_points // (2 * LANES)) * LANES
        if min(size + pad_length(2 * bucket_count), n) > len(K):
            break
        old_size = size
        size = _grow_chunk(
            state, ascent_rates, b, margin_offset, points, sources, size, bucket_count
        )
        if size > old_size:
            _store_new_rows(gram, K, points, sources, old_size, min(size, n))
        # While points are still joining, an accurate solution would be wasted.
        tolerance = max(margin_offset / 2, kkt.violation * (0.1 if size > old_size else 0.003))
        iterations, b, kkt = _optimize_chunk(
            K, state, ascent_rates, n, old_size, size, tolerance, margin_offset
        )
        iteration_count += iterations
        gap = kkt.estimate_gap()
        has_converged = gap <= TARGET_GAP_RATIO * tol or not kkt.violation > margin_offset
        has_stalled = iterations == 0 and size == old_size
        is_slow = iteration_count > max_iterations + EXTRA_ITERATIONS_PER_POINT * size
        if has_converged or has_stalled or is_slow:
            break
        report_gap(gap)

    # The gradient accumulates round-off, so the scores are recomputed from the stored rows.
    scores = np.zeros(width)
    add_nonzero_rows(K, state.beta, scores, 0)
    original_indices = np.searchsorted(rows, points)
    batch.beta[index, original_indices] = state.beta[:n]
    batch.scores[index, original_indices] = scores[:n]
    batch.diagonal[index, original_indices] = state.diagonal[:n]
    batch.iteration_counts[index] = iteration_count


def _store_new_rows(
    gram: Gram, K: Array, points: Indices, sources: Indices, start: int, stop: int
) -> None:
    permute_rows = partial(swap_and_mirror_columns, K, sources, start, stop)
    gram.pool.run_ranges(permute_rows, start, SWAP_COST * (stop - start), alignment=64)
    gram.store_rows(K[start:stop], points[start:stop], points, first_column=start)


@jit(allocates=True, nogil=False)
def _grow_chunk(
    state: DualState,
    ascent_rates: Array,
    b: float,
    margin_offset: float,
    points: Indices,
    sources: Indices,
    size: int,
    bucket_count: int,
) -> int:
    """Swap violators to the end of the chunk, record their ``sources``, and return the new size."""
    for i in range(size):
        ascent_rates[0, i] = ascent_rates[1, i] = -np.inf
    candidates = select_violators(ascent_rates, bucket_count, size)
    is_selected = np.zeros(len(sources))
    count = 0
    for i in candidates:
        if (state.gradient[i] - b) * (1 if state.upper[i] > 0 else -1) > margin_offset / 2:
            is_selected[i] = 1
            count += 1
    # The size must be a multiple of WIDE_LANES, so other candidates fill the last vector.
    for i in candidates:
        if count % WIDE_LANES and not is_selected[i]:
            is_selected[i] = 1
            count += 1

    target = size
    for source in range(size, len(sources)):
        sources[source] = source
        if is_selected[source]:
            sources[target] = source
            points[target], points[source] = points[source], points[target]
            for field in state:
                field[target], field[source] = field[source], field[target]
            target += 1
    return size + -(-count // WIDE_LANES) * WIDE_LANES


@jit(allocates=True)
def _optimize_chunk(
    K: Array,
    state: DualState,
    ascent_rates: Array,
    point_count: int,
    old_size: int,
    size: int,
    tolerance: float,
    margin_offset: float,
) -> tuple[int, float, KktSummary]:
    """Run SMO on the chunk, and update the gradient of the other points.

    Returns the iteration count, the intercept and the KKT summary of all the points.
    """
    complete_rows(K, state.diagonal, point_count, old_size, min(size, point_count))
    decreases = np.zeros(size)
    for i in range(size):
        decreases[i] = state.beta[i]
    iterations, b = run_smo(K, state, size, tolerance, np.int64(MAX_ROUND_ITERATIONS))
    for i in range(size):
        decreases[i] -= state.beta[i]
    add_nonzero_rows(K, decreases, state.gradient, size)
    return iterations, b, summarize_kkt(state, b, margin_offset, ascent_rates)
