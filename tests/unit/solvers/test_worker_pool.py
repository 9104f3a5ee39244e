import _thread
import threading

import numpy as np
import pytest

from svmcourse import RBF, SVM
from svmcourse.solvers.worker_pool import WorkerPool


@pytest.mark.parametrize("item_cost", [1, 1e5, 1e10])
def test_ranges_are_aligned_and_cover_each_index_once(item_cost):
    ranges = []
    with WorkerPool() as pool:
        pool.run_ranges(lambda *bounds: ranges.append(range(*bounds)), 1000, item_cost, 64)
    assert sorted(index for indices in ranges for index in indices) == list(range(1000))
    assert all(indices.start % 64 == 0 for indices in ranges)


def test_an_error_in_a_nested_job_reaches_the_caller():
    with WorkerPool() as pool, pytest.raises(ZeroDivisionError):
        pool.run_jobs(lambda i: pool.run_jobs(lambda j: 1 / (i * j - 12), range(5)), range(50))


def test_keyboard_interrupt_stops_a_fit_and_its_threads():
    rng = np.random.default_rng(0)
    threads_before = set(threading.enumerate())
    call_sizes = []

    def interrupt_fifth_call(X, Z):
        call_sizes.append(len(X))
        if len(call_sizes) == 5:
            _thread.interrupt_main()
        return RBF(1)(X, Z)

    model = SVM(kernel=interrupt_fifth_call)
    with pytest.raises(KeyboardInterrupt):
        model.fit(rng.normal(size=(1500, 3)), rng.integers(6, size=1500))
    assert not hasattr(model, "classes_")
    assert set(threading.enumerate()) <= threads_before
