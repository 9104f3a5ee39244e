"""A cache of the Gram rows of the active points, used if reading is cheaper than computing."""

from functools import partial

import numpy as np

from ....validation import Array, Indices, Mask
from ...simd.target import LANES, allocate_aligned
from .base import Gram
from .rows import add_rows, gather_submatrix

# Entry costs above which a row is cached on its second miss, and on its first. Wider vectors speed
# up the computation but not the memory.
MIN_CACHED_COST = 5 * LANES
MIN_EAGER_COST = 12 * LANES
READ_COST_PER_BYTE = 0.5  # in multiplications


class RowCache:
    """Methods take indices into ``points``, which holds row numbers of ``gram``."""

    def __init__(self, gram: Gram, points: Indices, capacity: int) -> None:
        """``capacity`` is the memory limit, as a number of float64 entries."""
        n = len(points)
        size = min(capacity * 8 // gram.dtype.itemsize, n * gram.pad_length(n))
        self.gram = gram
        self.points = points
        self.buffer = allocate_aligned(size if gram.entry_cost > MIN_CACHED_COST else 0, gram.dtype)
        self.rows = self._reshape_buffer()
        self.slots = np.full(n, -1)  # each point's row of self.rows, or -1
        self.used_count = 0
        self.is_pinned = np.zeros(n, bool)  # free variables, which are likely to change again

    def sum_rows(self, indices: Indices, weights: Array, is_pinned: Mask) -> Array:
        """Return the weighted sum of the rows ``indices``, and cache the pinned ones that fit."""
        is_miss = self.slots[indices] < 0
        is_admitted = is_miss & is_pinned
        if self.gram.entry_cost < MIN_EAGER_COST:
            is_admitted &= self.is_pinned[indices]
        self.is_pinned[indices] = True  # until their rows have been read
        self._assign_slots(indices[is_admitted])
        self.is_pinned[indices] = is_pinned
        slots = self.slots[indices]
        sums = self.gram.sum_rows(
            self.points[indices[is_miss]], self.points, weights[is_miss], self.rows, slots[is_miss]
        )
        if not is_miss.all():
            sums += self._sum_cached_rows(slots[~is_miss], weights[~is_miss])
        return sums

    def retain_points(self, indices: Indices) -> None:
        """Drop all other points. The rows become shorter, so more of them fit."""
        self.points = self.points[indices]
        self.is_pinned = self.is_pinned[indices]
        old_slots, old_rows = self.slots[indices], self.rows
        cached = np.flatnonzero((old_slots >= 0) & self.is_pinned)
        # In this order every entry moves to a lower address, so the copy can be in place.
        cached = cached[np.argsort(old_slots[cached])]
        self.rows = self._reshape_buffer()
        self.used_count = len(cached)
        self.slots = np.full(len(indices), -1)
        self.slots[cached] = np.arange(len(cached))
        if len(cached):
            gather_submatrix(old_rows, old_slots[cached], indices, self.rows)

    def _assign_slots(self, indices: Indices) -> None:
        """Assign slots to as many of ``indices`` as possible, evicting unpinned rows."""
        slots = np.arange(self.used_count, min(self.used_count + len(indices), len(self.rows)))
        self.used_count += len(slots)
        if len(slots) < len(indices) and self.used_count:
            evictable = np.flatnonzero((self.slots >= 0) & ~self.is_pinned)
            evicted = evictable[: len(indices) - len(slots)]
            slots = np.concatenate([slots, self.slots[evicted]])
            self.slots[evicted] = -1
        self.slots[indices[: len(slots)]] = slots

    def _sum_cached_rows(self, slots: Indices, weights: Array) -> Array:
        total = np.zeros(self.rows.shape[1], self.gram.dtype)
        add_range = partial(add_rows, self.rows, slots, weights.astype(total.dtype), total)
        column_cost = READ_COST_PER_BYTE * total.itemsize * len(slots)
        self.gram.pool.run_ranges(add_range, len(total), column_cost, alignment=1024)
        return total[: len(self.points)]

    def _reshape_buffer(self) -> Array:
        width = self.gram.pad_length(len(self.points))
        return self.buffer[: len(self.buffer) // width * width].reshape(-1, width)
