"""Select a method for each kernel problem, and distribute the problems over the cores.

The methods differ in how much of the Gram matrix they store: all of it (`full_gram`), the rows of
a growing working set (`chunking`), or one working set's submatrix and a row cache
(`decomposition`). If one of the first two stops uncertified, decomposition resumes from there.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...kernels import Kernel
from ...solution import Solution
from ...validation import Array, Points
from ..problem import BinaryProblem
from ..progress import GapCallback, show_progress
from ..worker_pool import WorkerPool
from .batch import Batch, create_batches
from .certification import DualResult
from .chunking import solve_by_chunking
from .decomposition import solve_by_decomposition
from .dual import DualProblem
from .full_gram import solve_with_full_gram
from .gram.base import Gram
from .gram.factory import create_gram

MAX_STORED_ENTRIES = 50_000_000  # float64 kernel values per fit: 400 MB
MAX_FULL_GRAM_POINTS = 5000  # in the data
MAX_FULL_GRAM_PROBLEM_POINTS = 320
MAX_CHUNKING_POINTS = 2000  # per problem, unless an entry costs more than COSTLY_ENTRY
COSTLY_ENTRY = 100  # multiplications
MIN_PARALLEL_COST = 5e6  # multiplications in one problem's Gram matrix
MAX_SMO_ITERATIONS = 30_000  # before decomposition takes over


def solve_kernel_problems(
    X: Points, problems: Sequence[BinaryProblem], C: Array, kernel: Kernel, tol: float
) -> list[Solution]:
    """Solve each problem to a relative duality gap of ``tol``, or raise."""
    with WorkerPool() as pool, show_progress() as report_gap:
        solver = KernelSolver(create_gram(kernel, X, X, pool), problems, C, tol, report_gap)
        results = solver.compute_certified_results()
        return solver.map_jobs(
            lambda k: results[k].build_solution(X, problems[k], C, kernel), range(len(problems))
        )


class KernelSolver:
    """Solves problems on subsets of the points of one Gram matrix."""

    def __init__(
        self,
        gram: Gram,
        problems: Sequence[BinaryProblem],
        C: Array,
        tol: float,
        report_gap: GapCallback,
    ) -> None:
        self.gram = gram
        self.problems = problems
        self.C = C
        self.tol = tol
        self.report_gap = report_gap
        self.max_size = max(len(y) for _, y in problems)
        # Small problems spend their time in Python, where threads would contend for the GIL.
        is_costly = self.max_size**2 * gram.entry_cost > MIN_PARALLEL_COST
        self.is_parallel = len(problems) > 1 and is_costly
        thread_count = min(gram.pool.thread_count, len(problems)) if self.is_parallel else 1
        self.capacity = MAX_STORED_ENTRIES // thread_count

    def compute_certified_results(self) -> list[DualResult]:
        if not self._can_store_rows():
            return self.map_jobs(self._solve_by_decomposition, self.problems)
        results = []
        for batch in self.solve_batches(MAX_SMO_ITERATIONS):
            batch_results = batch.certify_results(self.tol)
            failures = [k for k, result in enumerate(batch_results) if not result.is_certified]
            retries = self.map_jobs(partial(self._resume_by_decomposition, batch), failures)
            for k, result in zip(failures, retries, strict=True):
                batch_results[k] = result
            results += batch_results
        return results

    def solve_batches(self, max_iterations: int) -> Iterator[Batch]:
        """Yield the problems in batches, with the uncertified results of SMO on stored rows."""
        point_count = len(self.C)
        is_small = self.max_size <= MAX_FULL_GRAM_PROBLEM_POINTS
        is_small &= point_count <= MAX_FULL_GRAM_POINTS
        K = self.gram.compute_submatrix(np.arange(point_count)) if is_small else None
        for batch in create_batches(self.problems, self.C, self.max_size):
            if K is not None:
                solve_with_full_gram(K, batch, self.tol, max_iterations, self.gram.pool)
            else:
                solve_problem = partial(
                    solve_by_chunking,
                    self.gram,
                    batch,
                    tol=self.tol,
                    capacity=self.capacity,
                    max_iterations=max_iterations,
                    report_gap=self.report_gap,
                )
                self.map_jobs(solve_problem, range(len(batch.problems)))
            yield batch

    def map_jobs[Result](
        self, function: Callable[[Any], Result], jobs: Sequence[Any]
    ) -> list[Result]:
        if self.is_parallel:
            return self.gram.pool.run_jobs(function, jobs)
        return [function(job) for job in jobs]

    def _can_store_rows(self) -> bool:
        """The costlier an entry, the more it pays to assume that few rows will be needed."""
        overcommit = min(max(self.gram.entry_cost / (2 * COSTLY_ENTRY), 1), 4)
        may_fit = self.max_size**2 <= overcommit * self.capacity
        is_costly = self.gram.entry_cost > COSTLY_ENTRY
        return self.max_size <= MAX_CHUNKING_POINTS or (is_costly and may_fit)

    def _resume_by_decomposition(self, batch: Batch, index: int) -> DualResult:
        return self._solve_by_decomposition(batch.problems[index], (batch, index))

    def _solve_by_decomposition(
        self, problem: BinaryProblem, start: tuple[Batch, int] | None = None
    ) -> DualResult:
        rows, y = problem
        with np.errstate(all="ignore"):  # DualProblem detects overflow
            # On few points, float32 does not repay its error control.
            allows_float32 = len(rows) > MAX_CHUNKING_POINTS
            dual = DualProblem(self.gram, rows, y, self.C[rows], self.tol, allows_float32)
            if start:
                dual.resume_from(*start)
            return solve_by_decomposition(dual, self.capacity, self.report_gap)
