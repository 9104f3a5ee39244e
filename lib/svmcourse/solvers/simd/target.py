"""The vector width, and arrays that are padded and aligned for it."""

import os

import numpy as np
from numba.core.registry import cpu_target
from numpy.typing import DTypeLike

CACHE_LINE_BYTES = 64


def _select_lane_count() -> int:
    """Return the width at which six accumulators fill three quarters of the vector registers.

    LLVM splits a vector that is wider than the registers, so either width runs on any processor.
    SVMCOURSE_SIMD_LANES overrides the choice, for tests.
    """
    *_, features = cpu_target.target_context.codegen().magic_tuple()
    lanes = os.environ.get("SVMCOURSE_SIMD_LANES") or ("32" if "+avx512f" in features else "8")
    if lanes not in ("8", "32"):
        raise ValueError(f"SVMCOURSE_SIMD_LANES must be 8 or 32, but got {lanes!r}.")
    return int(lanes)


LANES = _select_lane_count()  # of float64; a float32 vector has twice as many
WIDE_LANES = max(LANES, 16)  # hides the latency of a chain of dependent instructions


def pad_length(length: int, itemsize: int = 8) -> int:
    """Round ``length`` up to a whole number of wide vectors."""
    lanes = WIDE_LANES * 8 // itemsize
    return -(-length // lanes) * lanes


def allocate_aligned(size: int, dtype: DTypeLike = np.float64) -> np.ndarray:
    """Return an uninitialised array that starts at a cache line boundary."""
    buffer = np.empty(size + CACHE_LINE_BYTES, dtype)
    return buffer[-buffer.ctypes.data % CACHE_LINE_BYTES // buffer.itemsize :][:size]
