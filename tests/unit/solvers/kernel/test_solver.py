"""Kernel fits at sizes that select each method, checked by the literal dual and by `certify`."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from threadpoolctl import threadpool_limits

from support.solver_helpers import TOL, make_multiclass_data, solve_and_verify, solve_binary
from svmcourse import (
    RBF,
    SVM,
    NotCertifiedError,
    NotSeparableError,
    Polynomial,
    certify,
    datasets,
    hard_margin_dual,
)
from svmcourse.estimators import one_vs_one
from svmcourse.solvers.kernel.decomposition import solve_by_decomposition
from svmcourse.solvers.kernel.dual import DualProblem
from svmcourse.solvers.kernel.gram.factory import create_gram
from svmcourse.solvers.worker_pool import WorkerPool


def test_pairs_of_unequal_sizes_agree_with_the_literal_dual():
    X, labels = make_multiclass_data(0, [1, 17, 64, 90])
    parameters = {"kernel": "rbf", "C": 3, "class_weight": {1: 4}}
    fast, literal = (SVM(solver=name, **parameters).fit(X, labels) for name in ("auto", "cvxpy"))
    assert_allclose(fast.machine_scores(X), literal.machine_scores(X), atol=5e-3)
    for actual, expected in zip(fast.solutions_, literal.solutions_, strict=True):
        assert actual.objective == approx(expected.objective, rel=TOL)
        assert_allclose(actual.C, expected.C)


@pytest.mark.parametrize(
    "class_sizes",
    [[1, 17, 300, 400], [1, 17, 900, 1200], [3, 4, 5] * 11],
    ids=["chunking", "decomposition", "two batches"],
)
def test_every_pair_of_classes_is_optimal(class_sizes):
    X, labels = make_multiclass_data(0, class_sizes)
    model = SVM(kernel=RBF(0.3), C=3, class_weight={1: 4}).fit(X, labels)
    problems = one_vs_one(labels, len(class_sizes))
    for (rows, y), solution in zip(problems, model.solutions_, strict=True):
        C = np.where(labels[rows] == 1, 12, 3)
        assert certify(X[rows], y, solution.alpha, solution.b, C=C, kernel=RBF(0.3), tol=TOL).ok


def test_points_that_coincide_in_float32_are_separated():
    X, y = datasets.moons(2500, noise=0.05)
    solve_and_verify(np.vstack([X, X[:1] + 2e-4]), np.append(y, -y[0]), np.inf, RBF(20))


@pytest.mark.parametrize("unit", [1e-25, 1e25])
def test_units_beyond_the_range_of_float32_change_nothing(unit):
    X, y = datasets.moons(2500, noise=0.3)
    for kernel, scaled_kernel, C in [
        (RBF(1), RBF(unit**-2), 1),
        (Polynomial(2, 1, 0), Polynomial(2, 1, 0), unit**-4),
    ]:
        expected = solve_binary(X, y, 1, kernel).objective * C
        actual = solve_binary(X * unit, y, C, scaled_kernel).objective
        assert actual == approx(expected, rel=2e-5, abs=0)


@pytest.mark.parametrize("offset", [1e3, 1e8])
def test_rbf_is_translation_invariant(offset):
    X, y = datasets.moons(200, noise=0.3)
    expected = solve_binary(X, y, 10, RBF(2)).objective
    assert solve_binary(X + offset, y, 10, RBF(2)).objective == approx(expected, rel=TOL)


def test_hard_margin_agrees_with_the_literal_dual():
    X, y = datasets.rings()
    solution = solve_binary(X, y, np.inf, RBF(1))
    assert solution.objective == approx(hard_margin_dual(X, y, RBF(1)).objective, rel=TOL)
    assert np.min(y * solution.scores(X)) >= 1 - TOL


@pytest.mark.parametrize("n", [40, 2500])
def test_duplicates_with_opposite_labels_are_not_separable(n):
    X, y = datasets.moons(n, noise=0.05)
    with pytest.raises(NotSeparableError):
        solve_binary(np.vstack([X, X[:1]]), np.append(y, -y[0]), np.inf, RBF(1))


def test_an_outlier_does_not_stall_newtons_method():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    y = rng.choice([-1.0, 1.0], 100)
    X[0] *= 100

    def limit_rounds(gap):
        assert dual.round_count < 100

    with WorkerPool() as pool, np.errstate(all="ignore"), pytest.raises(NotSeparableError):
        gram = create_gram(Polynomial(3, 0.5, 0), X, X, pool)
        dual = DualProblem(gram, np.arange(100), y, np.full(100, np.inf), TOL, False)
        solve_by_decomposition(dual, 10**6, limit_rounds)
    assert dual.newton_free_count > 0


def test_repeated_shrinking_errors_do_not_prevent_convergence():
    rng = np.random.default_rng(271)
    y = np.where(rng.random(600) < 0.25, 1, -1)
    solve_and_verify(rng.normal(size=(600, 1)) + 0.15 * y[:, None], y, 1000, RBF(0.03))


@pytest.mark.slow
def test_a_decreasing_gap_is_followed_after_the_gains_fall_below_roundoff():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3500, 30))
    solve_and_verify(X, rng.choice([-1, 1], 3500), 200, RBF(0.02), tol=1e-10)


def test_raw_features_are_certified_only_while_roundoff_is_well_below_tol():
    X, y = datasets.cancer(scaled=False)
    kernel = Polynomial(2, 1, 1)
    solution = solve_binary(X, y, 1e6, kernel)
    assert certify(X, y, solution.alpha, solution.b, C=1e6, kernel=kernel, tol=TOL).ok
    with pytest.raises(NotCertifiedError, match="round-off alone.*scale the features"):
        solve_binary(X, y, 1e6, kernel, tol=1e-6)


def test_the_thread_count_does_not_change_the_solution():
    X, y = datasets.moons(4000, noise=0.3)
    with threadpool_limits(1):
        expected = solve_binary(X, y, 1, RBF(1))
    assert np.array_equal(solve_binary(X, y, 1, RBF(1)).alpha, expected.alpha)


def test_a_large_fit_does_not_store_the_gram_matrix():
    X, y = datasets.moons(20_000, noise=0.3)
    solve_binary(X[::5], y[::5], 1, RBF(1))  # compilation allocates too
    tracemalloc.start()
    solve_binary(X, y, 1, RBF(1))
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 8 * len(y) ** 2 / 50
