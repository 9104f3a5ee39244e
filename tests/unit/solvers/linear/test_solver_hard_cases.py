"""The fast linear solver on inputs with known solutions."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_svmlight_file

from support.outside_data import find_outside_file
from support.solver_helpers import TOL, solve_and_verify
from svmcourse import NotCertifiedError, NotSeparableError, datasets


@pytest.fixture(params=[np.asarray, sparse.csr_array], ids=["dense", "sparse"])
def solver(request):
    return lambda X, y, C: solve_and_verify(request.param(np.reshape(X, (len(y), -1))), y, C)


def test_two_points(solver):
    solution = solver([1, 3], [-1, 1], np.inf)
    assert [*solution.w, solution.b, *solution.alpha] == pytest.approx([1, -2, 0.5, 0.5])


@pytest.mark.parametrize("offset", [100, 1e9])
def test_the_intercept_is_not_penalised(solver, offset):
    solution = solver(offset + np.array([0, 1, 3, 4]), [-1, -1, 1, 1], 1)
    assert [*solution.w, solution.b] == pytest.approx([1, -offset - 2])


def test_with_no_free_support_vector_b_is_the_midpoint(solver):
    solution = solver([0, 1, 3, 8], [-1, -1, 1, 1], 0.01)
    assert [*solution.w, solution.b, solution.objective] == pytest.approx([0.1, -0.4, 0.035])


def test_w_can_be_exactly_zero(solver):
    solution = solver([-1, 0, 1], [1, -1, 1], 1)
    assert solution.w[0] == 0 and solution.margin == np.inf
    assert [solution.b, solution.objective] == pytest.approx([1, 2])


def test_a_tiny_w_is_not_rounded_to_zero(solver):
    assert solver([0, 1, 3, 8], [-1, -1, 1, 1], 1e-14).w[0] == pytest.approx(1e-13, abs=0, rel=1e-6)


@pytest.mark.parametrize("value", [0, 7])
def test_identical_points_predict_the_majority_class(solver, value):
    solution = solver(np.full((5, 2), value), [1, -1, -1, -1, 1], 3)
    assert not solution.w.any()
    assert [solution.b, solution.objective] == pytest.approx([-1, 12])


def test_a_margin_point_need_not_be_a_support_vector(solver):
    solution = solver([[0, 0], [2, 0], [2, 1]], [-1, 1, 1], np.inf)
    assert solution.alpha[2] == 0 and solution.alpha[:2] == pytest.approx([0.5, 0.5])


def test_alpha_need_not_be_unique(solver):
    solution = solver([[0, 0], [0, 2], [2, 0], [2, 2]], [-1, -1, 1, 1], np.inf)
    assert [*solution.w, solution.b] == pytest.approx([1, 0, -1], abs=1e-9)


def test_scaled_cancer_with_a_small_penalty(solver):
    solution = solver(*datasets.cancer(), 0.01)
    assert len(solution.support) == 118
    assert solution.b == pytest.approx(0.33515, abs=1e-5)
    assert solution.objective == pytest.approx(0.869346, rel=TOL)


@pytest.mark.parametrize(
    ("scaled", "C", "objective"),
    [
        (True, np.inf, 255157.878),
        (False, 1, 48.875726),
        (False, 100, 2892.0885),
        (False, 1e4, 177682.66),
        (False, 1e6, 1.194359e7),
    ],
)
def test_ill_conditioned_cancer(solver, scaled, C, objective):
    assert solver(*datasets.cancer(scaled), C).objective == pytest.approx(objective, rel=TOL)


@pytest.mark.parametrize(
    ("X", "y"),
    [datasets.xor(), ([[1, 2], [1, 2]], [-1, 1]), ([0, 0], [-1, 1]), datasets.overlapping(20_000)],
    ids=["xor", "one point, both labels", "zeros", "large"],
)
def test_no_hard_margin(solver, X, y):
    with pytest.raises(NotSeparableError, match="soft margin"):
        solver(X, y, np.inf)


def test_a_feature_in_tiny_units_can_still_separate(solver):
    X, y = datasets.overlapping()
    assert solver(np.c_[X, 1e-9 * y], y, np.inf).margin == pytest.approx(1e-9, rel=1e-4, abs=0)


def test_a_huge_penalty_gives_the_hard_margin(solver):
    X, y = datasets.separable()
    assert solver(X, y, 1e30).objective == pytest.approx(solver(X, y, np.inf).objective, rel=TOL)


def test_a_solution_beyond_float64_is_an_error(solver):
    X, y = datasets.overlapping()
    with pytest.raises(NotCertifiedError, match="scale the features"):
        solver(1e15 * X, y, 1e15)


def test_values_that_overflow_are_an_error(solver):
    with pytest.raises(ValueError, match="too large to square"):
        solver([-1e200, 1e200], [-1, 1], 1)


@pytest.mark.slow
@pytest.mark.parametrize("dense", [False, True])
def test_a9a_objective(dense):
    X, y = load_svmlight_file(find_outside_file("a9a"))
    solution = solve_and_verify(X.toarray() if dense else X, y, 1)
    assert solution.objective == pytest.approx(11433.387, rel=TOL)


@pytest.mark.parametrize("positive_count", [744, 892, 1003, 1299])
def test_class_penalties_that_are_equal_only_within_roundoff(positive_count, solver):
    y = np.where(np.arange(2900) < positive_count, 1.0, -1.0)
    X = np.random.default_rng(positive_count).normal(size=2900) + y / 4
    C = 1 / np.where(y > 0, positive_count, 2900 - positive_count)
    assert solver(X, y, C).w > 0
