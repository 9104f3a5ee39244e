"""Selection of the points that violate the KKT conditions most."""

import numpy as np

from ...validation import Array, Indices
from ..simd.compiler import jit
from ..simd.memory import load_vector, store_vector
from ..simd.operations import get_lane_indices, select_lanes
from ..simd.target import LANES


@jit(allocates=True, nogil=False)
def select_violators(ascent_rates: Array, bucket_count: int, seed: int) -> Indices:
    """Return up to ``2 * bucket_count`` distinct indices, from alternate rows of ``ascent_rates``.

    This is bucketed approximate top-k: each row is distributed over ``bucket_count`` buckets, a
    multiple of LANES, and each bucket yields its argmax. Overwrites the selected rates with −∞.
    """
    size = ascent_rates.shape[1]
    best_rates = np.zeros(2 * bucket_count)
    best_indices = np.zeros(2 * bucket_count)
    for bucket in range(2 * bucket_count):
        best_rates[bucket] = -np.inf
    offset = 0
    while offset < size:
        start = min(offset, size - bucket_count)
        for direction in range(2):
            for k in range(0, bucket_count, LANES):
                bucket = direction * bucket_count + k
                rates = load_vector(ascent_rates, direction * size + start + k)
                best = load_vector(best_rates, bucket)
                indices = get_lane_indices() + (start + k)
                indices = select_lanes(rates > best, indices, load_vector(best_indices, bucket))
                store_vector(best_indices, bucket, indices)
                store_vector(best_rates, bucket, select_lanes(rates > best, rates, best))
        # A random overlap keeps a periodic pattern in the data out of any single bucket.
        seed = (seed * 1103515245 + 12345) % 2**31
        offset += bucket_count - (seed >> 16) % 8

    selected = np.empty(2 * bucket_count, np.int64)
    count = 0
    for k in range(bucket_count):
        for direction in range(2):
            index = int(best_indices[direction * bucket_count + k])
            if ascent_rates[direction, index] > -np.inf:
                ascent_rates[direction, index] = ascent_rates[1 - direction, index] = -np.inf
                selected[count] = index
                count += 1
    return selected[:count]
