"""Thread parallelism, within the thread limits that the user has set."""

import functools
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, Self

import joblib
from threadpoolctl import ThreadpoolController

# Costs are in multiplications.
MIN_JOB_COST = 3e6  # amortises waking a thread
MAX_JOB_COST = 1e9  # bounds KeyboardInterrupt latency
JOBS_PER_THREAD = 4  # balances the load if a thread is preempted


def get_thread_limit() -> int:
    """Return the lowest BLAS or OpenMP limit set by the environment, threadpoolctl or joblib."""
    core_count, controller = _inspect_machine()
    limits = (library.num_threads or core_count for library in controller.lib_controllers)
    return min([core_count, *limits])


@functools.cache
def _inspect_machine() -> tuple[int, ThreadpoolController]:
    return joblib.cpu_count(), ThreadpoolController()


class WorkerPool:
    """Threads scoped to one ``with`` block, so that none outlives a fork or an interrupt."""

    def __init__(self) -> None:
        self._executor: ThreadPoolExecutor | None = None
        self._is_busy = False
        self._is_cancelled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_cancelled = True
        if self._executor:
            self._executor.shutdown()

    @functools.cached_property
    def thread_count(self) -> int:
        return get_thread_limit()

    def run_jobs[Result](
        self, function: Callable[[Any], Result], jobs: Sequence[Any]
    ) -> list[Result]:
        """Map ``function`` over ``jobs``, on the calling thread too. Nested calls run serially."""
        results: list[Any] = [None] * len(jobs)
        pending_indices = iter(range(len(jobs)))
        lock = threading.Lock()
        errors: list[BaseException] = []

        def consume_jobs() -> None:
            try:
                while True:
                    self.raise_if_cancelled()
                    with lock:
                        index = next(pending_indices, None)
                    if index is None:
                        return
                    results[index] = function(jobs[index])
            except BaseException as error:
                errors.append(error)
                self._is_cancelled = True

        if len(jobs) <= 1 or self._is_busy or self.thread_count == 1:
            consume_jobs()
        else:
            self._executor = self._executor or ThreadPoolExecutor(self.thread_count - 1)
            self._is_busy = True
            worker_count = min(self.thread_count, len(jobs)) - 1
            futures = [self._executor.submit(consume_jobs) for _ in range(worker_count)]
            consume_jobs()
            for future in futures:
                if not future.cancel():
                    future.result()
            self._is_busy = False
        if errors:
            # A cancellation is only the consequence of another error.
            raise min(errors, key=lambda error: isinstance(error, CancelledError))
        return results

    def run_ranges(
        self, function: Callable[[int, int], None], count: int, item_cost: float, alignment: int = 1
    ) -> None:
        """Call ``function(start, stop)`` on aligned ranges that partition ``range(count)``."""
        if count * item_cost < 2 * MIN_JOB_COST:
            self.raise_if_cancelled()
            function(0, count)
            return
        is_serial = self._is_busy or self.thread_count == 1
        job_count = 1 if is_serial else JOBS_PER_THREAD * self.thread_count
        size = min(max(MIN_JOB_COST / item_cost, count / job_count), MAX_JOB_COST / item_cost)
        size = math.ceil(size / alignment) * alignment
        starts = range(0, count, size)
        self.run_jobs(lambda start: function(start, min(start + size, count)), starts)

    def raise_if_cancelled(self) -> None:
        """Stop the calling job if another job has failed or been interrupted."""
        if self._is_cancelled:
            raise CancelledError
