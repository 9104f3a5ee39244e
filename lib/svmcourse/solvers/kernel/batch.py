"""Problems as the rows of zero-padded matrices, so that one NumPy call serves all of them."""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np

from ...validation import Array
from ..problem import BinaryProblem
from .certification import DualResult, certify_scores

MAX_BATCH_POINTS = 100_000
MAX_BATCH_PROBLEMS = 500


class Batch:
    """A solver fills in ``beta``, ``scores`` (Kβ), ``diagonal`` and ``iteration_counts``."""

    def __init__(self, problems: Sequence[BinaryProblem], C: Array) -> None:
        rows, labels = zip(*problems, strict=True)
        self.problems = problems
        self.sizes = np.array([len(y) for y in labels])
        is_point = np.arange(self.sizes.max()) < self.sizes[:, None]
        self.rows = np.zeros(is_point.shape, np.int64)
        self.y, self.beta, self.scores, self.diagonal = np.zeros((4, *is_point.shape))
        self.rows[is_point] = np.concatenate(rows)
        self.y[is_point] = np.concatenate(labels)
        self.C = np.where(is_point, C[self.rows], 0)
        self.iteration_counts = np.zeros(len(problems), np.int64)

    def certify_results(self, tol: float, w: Array | None = None) -> list[DualResult]:
        return certify_scores(self.y, self.C, self.beta, self.scores, self.diagonal, tol, w)


def create_batches(problems: Sequence[BinaryProblem], C: Array, max_size: int) -> Iterator[Batch]:
    """Split problems of up to ``max_size`` points into batches of bounded memory."""
    problem_count = min(1 + MAX_BATCH_POINTS // max_size, MAX_BATCH_PROBLEMS)
    return (Batch(group, C) for group in batched(problems, problem_count, strict=False))
