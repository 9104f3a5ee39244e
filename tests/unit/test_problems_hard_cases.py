"""Inputs that break naive SVM code, with their expected values."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from svmcourse import (
    RBF,
    NotSeparableError,
    Polynomial,
    Sigmoid,
    budget_primal,
    datasets,
    hard_margin_dual,
    hard_margin_primal,
    hinge_primal,
    soft_margin_dual,
    soft_margin_primal,
    unit_norm_primal,
)

for_each_hard_margin = pytest.mark.parametrize("solver", [hard_margin_primal, hard_margin_dual])
for_each_soft_margin = pytest.mark.parametrize(
    "solver", [soft_margin_primal, soft_margin_dual, hinge_primal]
)


@for_each_hard_margin
def test_intercept_has_the_sign_of_the_score(solver):
    solution = solver([1, 3], [-1, 1])
    assert (*solution.w, solution.b, *solution.alpha) == approx([1, -2, 0.5, 0.5])


@for_each_soft_margin
def test_intercept_is_not_penalised(solver):
    solution = solver([100, 101, 103, 104], [-1, -1, 1, 1], C=1)
    assert (*solution.w, solution.b) == approx([1, -102])


@for_each_soft_margin
def test_with_no_free_support_vector_the_intercept_is_the_midpoint(solver):
    solution = solver([0, 1, 3, 8], [-1, -1, 1, 1], C=0.01)
    assert (*solution.w, solution.b, solution.objective) == approx([0.1, -0.4, 0.035])


@for_each_soft_margin
def test_weights_can_vanish(solver):
    solution = solver([-1, 0, 1], [1, -1, 1], C=1)
    assert (*solution.w, solution.b, solution.objective) == approx([0, 1, 2])
    assert solution.margin == np.inf


@for_each_hard_margin
def test_a_margin_point_need_not_be_a_support_vector(solver):
    solution = solver([[0, 0], [2, 0], [2, 1]], [-1, 1, 1])
    assert solution.alpha == approx([0.5, 0.5, 0])
    assert solution.support.tolist() == [0, 1]


@for_each_hard_margin
def test_many_optimal_multipliers_give_one_hyperplane(solver):
    solution = solver([[0, 0], [0, 2], [2, 0], [2, 2]], [-1, -1, 1, 1])
    assert (*solution.w, solution.b) == approx([1, 0, -1])


@for_each_soft_margin
def test_support_vectors_are_counted_exactly(solver):
    solution = solver(*datasets.cancer(), C=0.01)
    assert len(solution.support) == np.count_nonzero(solution.alpha) == 118
    assert solution.b == approx(0.33515, abs=5e-6)
    assert solution.objective == approx(0.8693460, abs=5e-8)


@for_each_hard_margin
def test_a_very_thin_margin(solver):
    assert solver(*datasets.cancer()).objective == approx(255157.878, abs=1e-3)


@for_each_soft_margin
@pytest.mark.parametrize(
    ("C", "objective"), [(1, 48.875726), (100, 2892.0885), (1e4, 177682.66), (1e6, 11943586)]
)
def test_raw_features_with_a_large_penalty(solver, C, objective):
    assert solver(*datasets.cancer(scaled=False), C=C).objective == approx(objective, rel=1e-6)


@pytest.mark.parametrize("solver", [hard_margin_primal, hard_margin_dual, unit_norm_primal])
@pytest.mark.parametrize("data", [datasets.xor(), ([[1, 2], [1, 2]], [-1, 1])])
def test_inseparable_data_points_to_the_soft_margin(solver, data):
    with pytest.raises(NotSeparableError, match="soft margin"):
        solver(*data)


def test_no_kernel_separates_one_point_with_both_labels():
    with pytest.raises(NotSeparableError):
        hard_margin_dual([0, 1, 1], [-1, -1, 1], kernel=RBF(1))


def test_too_small_a_budget_names_the_minimum():
    with pytest.raises(NotSeparableError, match="at least 4"):
        budget_primal(*datasets.xor(), budget=3)


def test_an_indefinite_kernel_names_its_eigenvalue():
    with pytest.raises(ValueError, match="eigenvalue -0.091"):
        soft_margin_dual([1, 2], [-1, 1], C=1, kernel=Sigmoid(gamma=1, coef0=0))


@pytest.mark.parametrize(
    ("X", "y", "C", "cause"),
    [
        ([1, 3], [0, 1], 1, r"-1 and \+1, but y holds 0, 1"),
        ([1, 3], [False, True], 1, "False, True"),
        ([1, 3], ["a", "b"], 1, "'a', 'b'"),
        ([1, 3], [np.nan, 1], 1, "nan"),
        ([1, np.nan], [-1, 1], 1, "NaN"),
        ([1, np.inf], [-1, 1], 1, "infinity"),
        (sparse.csr_array([[1], [np.nan]]), [-1, 1], 1, "NaN"),
        ([1, 3], [1, 1], 1, "one class"),
        (np.empty((0, 2)), [], 1, "0 sample"),
        ([1, 2, 3], [-1, 1], 1, "one label for each row"),
        ([1, 3], [-1, 1], 0, "C must be positive"),
        ([1, 3], [-1, 1], -1, "C must be positive"),
        ([1, 3], [-1, 1], np.nan, "C must be positive"),
        ([1, 3], [-1, 1], "1", "C must be a positive number"),
        ([1, 3], [-1, 1], np.inf, "hard_margin_primal"),
    ],
)
def test_bad_input_names_its_cause(X, y, C, cause):
    with pytest.raises(ValueError, match=cause):
        soft_margin_dual(X, y, C)


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        ("rbf", "must be callable"),
        (lambda X, Z: np.sum(X * Z), "each pair of rows"),
        (lambda X, Z: X @ Z.T + X, "differs from"),
        (Polynomial(degree=400), "infinity"),
    ],
)
def test_a_bad_kernel_names_its_cause(kernel, cause):
    with pytest.raises(ValueError, match=cause):
        soft_margin_dual([1, 3], [-1, 1], C=1, kernel=kernel)


@pytest.mark.parametrize("kernel", [RBF, Polynomial, Sigmoid])
@pytest.mark.parametrize("gamma", [0, -1, np.nan, np.inf, "scale"])
def test_gamma_must_be_positive(kernel, gamma):
    with pytest.raises(ValueError, match="gamma must be a positive"):
        kernel(gamma=gamma)


def test_a_huge_kernel_dual_is_rejected_before_the_kernel_is_called():
    def fail_if_called(X, Z):
        pytest.fail("The Gram matrix would take 20 GB.")

    with pytest.raises(ValueError, match="5,000 points.*SVM"):
        soft_margin_dual(*datasets.moons(50_000), C=1, kernel=fail_if_called)
