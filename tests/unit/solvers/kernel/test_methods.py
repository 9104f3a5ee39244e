"""Each kernel method, run alone, against the literal dual and `certify`."""

import numpy as np
import pytest
from pytest import approx

from support.solver_helpers import TOL, ignore_gap, make_gaussian_classes, make_kernel_problem
from svmcourse import RBF, certify, soft_margin_dual
from svmcourse.solution import best_intercept
from svmcourse.solvers.kernel.batch import Batch
from svmcourse.solvers.kernel.chunking import solve_by_chunking
from svmcourse.solvers.kernel.decomposition import solve_by_decomposition
from svmcourse.solvers.kernel.dual import DualProblem
from svmcourse.solvers.kernel.full_gram import solve_with_full_gram
from svmcourse.solvers.kernel.gram.factory import create_gram
from svmcourse.solvers.kernel.newton import run_newton
from svmcourse.solvers.kernel.state import create_initial_state
from svmcourse.solvers.worker_pool import WorkerPool


@pytest.fixture
def pool():
    with WorkerPool() as pool:
        yield pool


def run_full_gram(gram, y, C, max_iterations=10**6):
    batch = Batch([(np.arange(len(y)), y)], C)
    K = gram.compute_submatrix(np.arange(len(y)))
    solve_with_full_gram(K, batch, TOL, max_iterations, gram.pool)
    return batch


def run_chunking(gram, y, C, capacity=10**7):
    batch = Batch([(np.arange(len(y)), y)], C)
    limits = {"capacity": capacity, "max_iterations": 10**6}
    solve_by_chunking(gram, batch, 0, tol=TOL, report_gap=ignore_gap, **limits)
    return batch


def run_decomposition(gram, y, C, capacity=10**7, allows_float32=False, start=None):
    dual = DualProblem(gram, np.arange(len(y)), y, C, TOL, allows_float32)
    if start:
        dual.resume_from(start, 0)
    return solve_by_decomposition(dual, capacity, ignore_gap)


METHODS = {
    "full Gram": lambda *problem: run_full_gram(*problem).certify_results(TOL)[0],
    "chunking": lambda *problem: run_chunking(*problem).certify_results(TOL)[0],
    "decomposition": run_decomposition,
    "float32": lambda *problem: run_decomposition(*problem, allows_float32=True),
    "resumed": lambda *problem: run_decomposition(*problem, start=run_full_gram(*problem, 10)),
}


def assert_optimal(X, y, C, kernel, result):
    certificate = certify(X, y, result.alpha, result.b, C=C, kernel=kernel, tol=TOL)
    assert certificate.ok, certificate
    assert result.certificate.primal_value == approx(certificate.primal_value, rel=1e-7)


@pytest.mark.parametrize("seed", range(9))
def test_each_method_agrees_with_the_literal_dual(seed, pool):
    X, y, C, kernel = make_kernel_problem(seed, 120)
    expected = soft_margin_dual(X, y, C, kernel).objective
    for name, run_method in METHODS.items():
        result = run_method(create_gram(kernel, X, X, pool), y, C)
        assert result.certificate.primal_value == approx(expected, rel=TOL), name
        assert_optimal(X, y, C, kernel, result)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", METHODS)
def test_each_method_solves_more_points_than_one_working_set(method, seed, pool):
    X, y, C, kernel = make_kernel_problem(seed, 700)
    C /= max(1, C.max())  # SMO alone, without Newton's method, needs a moderate C
    assert_optimal(X, y, C, kernel, METHODS[method](create_gram(kernel, X, X, pool), y, C))


@pytest.mark.parametrize("seed", range(9))
def test_newton_alone_reaches_the_optimum(seed):
    X, y, C, kernel = make_kernel_problem(seed, 120)
    K = kernel(X, X)
    state = create_initial_state(y, C, 0.0).remove_padding(len(y))
    state.diagonal[:] = K.diagonal()
    run_newton(K, state, 1e-9, lambda: None)
    b = best_intercept(K @ state.beta, y, C)
    assert certify(X, y, abs(state.beta), b, C=C, kernel=kernel).ok


@pytest.mark.parametrize("capacity", [0, 100_000, 500_000, 10**7])
@pytest.mark.parametrize("d", [20, 300])
def test_any_memory_limit_gives_the_optimum(d, capacity, pool):
    X, y = make_gaussian_classes(np.random.default_rng(d), 1200, d, distance=4)
    C = np.full(len(y), 5.0)
    kernel = RBF(0.3 / d)
    gram = create_gram(kernel, X, X, pool)
    for options in {"allows_float32": True}, {"start": run_chunking(gram, y, C, capacity)}:
        assert_optimal(X, y, C, kernel, run_decomposition(gram, y, C, capacity, **options))
