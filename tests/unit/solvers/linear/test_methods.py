"""Each linear method, run alone."""

import numpy as np
import pytest

from support.solver_helpers import (
    TOL,
    for_each_format,
    ignore_gap,
    make_documents,
    make_gaussian_classes,
)
from svmcourse import certify
from svmcourse.solvers.linear.coordinate_descent import run_coordinate_descent
from svmcourse.solvers.linear.newton_system import NewtonSystem
from svmcourse.solvers.linear.problem import Candidate, LinearProblem
from svmcourse.solvers.linear.screening import solve_from_candidate, solve_from_sample

WRONG_START = Candidate(np.zeros(4000), np.array([1.0, -1, 0, 0]), 3.0)
METHODS = {
    "descent": lambda problem, callback: run_coordinate_descent(problem, TOL, 1000, callback),
    "sample": lambda problem, callback: solve_from_sample(problem, TOL, callback),
    "warm": lambda problem, callback: solve_from_candidate(problem, WRONG_START, TOL, callback),
}


@for_each_format
@pytest.mark.parametrize("method", METHODS)
def test_each_method_reaches_the_optimum(convert, method):
    X, y = make_gaussian_classes(np.random.default_rng(0), 4000, 4)
    result = METHODS[method](LinearProblem(convert(X), y, np.full(len(y), 0.05)), ignore_gap)
    assert certify(X, y, result.alpha, result.b, C=0.05, w=result.w, tol=TOL).ok


@pytest.mark.parametrize("method", METHODS)
def test_each_method_can_be_interrupted(method):
    def raise_interrupt(gap):
        raise KeyboardInterrupt

    X, y = make_gaussian_classes(np.random.default_rng(0), 4000, 4)
    with pytest.raises(KeyboardInterrupt):
        METHODS[method](LinearProblem(X, y, np.ones(len(y))), raise_interrupt)


@pytest.mark.parametrize("C", [1e-4, 1e-2, 1])
def test_descent_finds_the_intercept_when_few_multipliers_are_free(C):
    X, y = make_documents(np.random.default_rng(0), 3000, 20_000, 30)
    problem = LinearProblem(X, y, np.full(len(y), C))
    assert run_coordinate_descent(problem, TOL, 40, ignore_gap).gap <= TOL


@for_each_format
@pytest.mark.parametrize(
    ("n", "d", "free_fraction", "tolerance"),
    [
        pytest.param(600, 90, 0.5, 1e-9, id="outer products"),
        pytest.param(600, 90, 0.05, 1e-9, id="Woodbury"),
        pytest.param(6000, 3001, 1, 1e-2, id="conjugate gradients", marks=pytest.mark.slow),
    ],
)
def test_each_linear_system_gives_the_newton_direction(convert, n, d, free_fraction, tolerance):
    rng = np.random.default_rng(0)
    X, y = make_gaussian_classes(rng, n, d)
    X *= rng.random(X.shape) < 30 / d
    is_free = rng.random(n) < free_fraction
    gradient = rng.normal(size=d)
    Z = np.c_[X, np.ones(n)][is_free]
    expected = np.linalg.solve(2 * Z.T @ Z + np.diag([1.0] * d + [0.0]), [*-gradient, 0.3])

    system = NewtonSystem(LinearProblem(convert(X), y, np.ones(n)))
    actual = np.append(*system.compute_direction(is_free, 2.0, gradient, 0.3))

    assert np.linalg.norm(actual - expected) <= tolerance * np.linalg.norm(expected)
