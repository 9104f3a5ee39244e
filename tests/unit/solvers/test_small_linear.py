"""Many small linear problems at once give what each gives alone."""

import numpy as np
import pytest

from support.solver_helpers import TOL, make_multiclass_data
from svmcourse import SVM, NotSeparableError, certify
from svmcourse.estimators import one_vs_one
from svmcourse.solvers.small_linear import solve_small_linear_problems


@pytest.mark.parametrize("class_sizes", [[1, 20, 45, 60], [150, 200, 30]])
@pytest.mark.parametrize(("units", "offset"), [(1, 0), (1, 1e6), ([1, 1e3, 1, 1e-2], 0)])
def test_each_pair_agrees_with_the_literal_primal(class_sizes, units, offset):
    X, labels = make_multiclass_data(1, class_sizes)
    literal_solutions = SVM(solver="cvxpy").fit(X * units, labels).solutions_
    X = X * units + offset
    problems = one_vs_one(labels, len(class_sizes))
    solutions = SVM().fit(X, labels).solutions_
    for (rows, y), actual, expected in zip(problems, solutions, literal_solutions, strict=True):
        assert actual.objective == pytest.approx(expected.objective, rel=TOL)
        assert certify(X[rows], y, actual.alpha, actual.b, C=1, w=actual.w, tol=TOL).ok
        assert np.array_equal(actual.support_vectors, X[rows][actual.support])


@pytest.mark.parametrize("seed", range(8))
def test_certify_accepts_each_pair_at_a_very_large_offset(seed):
    labels = np.arange(90) % 3
    X = np.random.default_rng(seed).normal(size=(90, 3)) + 6 * labels[:, None] + 1e10
    solutions = SVM(C=10).fit(X, labels).solutions_
    for (rows, y), solution in zip(one_vs_one(labels, 3), solutions, strict=True):
        assert certify(X[rows], y, solution.alpha, solution.b, C=10, w=solution.w, tol=TOL).ok


@pytest.mark.parametrize("class_sizes", [[30, 30, 30], [6] * 33], ids=["one batch", "two batches"])
def test_smo_alone_solves_scaled_problems(class_sizes):
    X, labels = make_multiclass_data(2, class_sizes)
    problems = one_vs_one(labels, len(class_sizes))
    solutions = solve_small_linear_problems(X, problems, np.full(len(X), 0.1), TOL)
    assert None not in solutions
    for (rows, y), solution in zip(problems, solutions, strict=True):
        assert certify(X[rows], y, solution.alpha, solution.b, C=0.1, w=solution.w, tol=TOL).ok


def test_two_identical_classes_get_zero_weights_and_no_hard_margin():
    X, labels = make_multiclass_data(3, [20, 20])
    X = np.vstack([X, X[labels == 1]])
    labels = np.append(labels, [2] * 20)
    assert not SVM().fit(X, labels).coef_[2].any()
    with pytest.raises(NotSeparableError):
        SVM(C=np.inf).fit(X, labels)
