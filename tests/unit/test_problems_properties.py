"""Properties of the literal problems, on seeded random data."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse, stats
from sklearn.datasets import load_svmlight_file
from sklearn.svm import SVC

from support.outside_data import find_outside_file
from svmcourse import (
    RBF,
    Linear,
    Polynomial,
    budget_primal,
    certify,
    datasets,
    hard_margin_dual,
    hard_margin_primal,
    hinge_primal,
    soft_margin_dual,
    soft_margin_primal,
    unit_norm_primal,
)

for_each_seed = pytest.mark.parametrize("seed", range(8))


def make_random_problem(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(6, 50), rng.integers(1, 12)
    y = np.r_[-1, 1, rng.choice([-1, 1], n - 2, p=[0.35, 0.65])]
    X = rng.normal(size=(n, d)) + 0.5 * y[:, None] + rng.normal(size=d)
    return X, y, 10 ** rng.uniform(-2, 2)


@for_each_seed
def test_weak_duality(seed):
    X, y, C = make_random_problem(seed)
    rng = np.random.default_rng(seed)
    optimum = soft_margin_primal(X, y, C).objective
    for _ in range(10):
        alpha = rng.uniform(0, C, len(y))
        totals = np.array([alpha[y == label].sum() for label in y])
        alpha *= totals.min() / totals
        bounds = certify(X, y, alpha, rng.normal(), C=C, w=rng.normal(size=X.shape[1]))
        assert bounds.dual_value <= optimum <= bounds.primal_value


@for_each_seed
def test_the_primal_the_hinge_form_and_the_dual_agree(seed):
    X, y, C = make_random_problem(seed)
    dual = soft_margin_dual(X, y, C)
    for primal in soft_margin_primal(X, y, C), hinge_primal(X, y, C):
        assert (*primal.w, primal.b) == approx((*dual.w, dual.b), abs=1e-7)
        assert certify(X, y, dual.alpha, primal.b, C=C, w=primal.w).ok


@for_each_seed
def test_the_three_hard_margin_problems_agree(seed):
    X, y = datasets.separable(seed=seed)
    primal, dual = hard_margin_primal(X, y), hard_margin_dual(X, y)
    unit = unit_norm_primal(X, y)
    assert certify(X, y, dual.alpha, primal.b, w=primal.w).ok
    assert unit.objective == approx(1 / np.linalg.norm(dual.w))
    assert unit.scores(X) == approx(primal.scores(X) * primal.margin)
    assert soft_margin_primal(X, y, C=dual.alpha.max() * 1.01).w == approx(primal.w)


@for_each_seed
def test_a_budget_and_a_penalty_map_to_each_other(seed):
    X, y = datasets.overlapping(40, seed=seed)
    penalised = soft_margin_primal(X, y, C=0.05)
    budgeted = budget_primal(X, y, np.maximum(1 - y * penalised.scores(X), 0).sum())
    assert budgeted.w == approx(penalised.w, abs=1e-6)
    assert soft_margin_primal(X, y, budgeted.C).w == approx(penalised.w, abs=1e-6)


@for_each_seed
@pytest.mark.parametrize("solver", [soft_margin_primal, soft_margin_dual])
def test_scores_do_not_depend_on_units_origin_orientation_or_order(solver, seed):
    X, y, C = make_random_problem(seed)
    rng = np.random.default_rng(seed)
    n, d = X.shape
    unit = 10.0 ** rng.integers(-8, 9)
    order = rng.permutation(n)
    transformed = unit * (X @ stats.ortho_group.rvs(d, random_state=seed) + 1e6)
    solution = solver(transformed[order], -y[order], C / unit**2)
    assert -solution.scores(transformed) == approx(solver(X, y, C).scores(X), abs=1e-5)


@for_each_seed
def test_repeating_a_point_doubles_its_penalty(seed):
    X, y, C = make_random_problem(seed)
    repeated = soft_margin_dual(np.r_[X, X[:4]], np.r_[y, y[:4]], C)
    weighted = soft_margin_primal(X, y, np.where(np.arange(len(y)) < 4, 2 * C, C))
    assert repeated.scores(X) == approx(weighted.scores(X), abs=1e-7)


@pytest.mark.parametrize("kernel", [Linear(), RBF(0.1), Polynomial(2, 0.1)])
@pytest.mark.parametrize("density", [0.05, 0.5])
def test_sparse_points_give_the_dense_solution(kernel, density):
    X = sparse.random_array((30, 80), density=density, rng=0).tocsr()
    y = np.resize([-1, 1], 30)
    dense = soft_margin_dual(X.toarray(), y, 3, kernel)
    assert soft_margin_dual(X, y, 3, kernel).scores(X) == approx(dense.scores(X.toarray()))


@for_each_seed
@pytest.mark.parametrize(
    ("kernel", "parameters"),
    [
        (Linear(), {"kernel": "linear"}),
        (RBF(0.3), {"kernel": "rbf", "gamma": 0.3}),
        (Polynomial(3, 0.1, 2), {"kernel": "poly", "degree": 3, "gamma": 0.1, "coef0": 2}),
    ],
)
def test_agreement_with_libsvm(kernel, parameters, seed):
    X, y, C = make_random_problem(seed)
    libsvm = SVC(C=C, tol=1e-9, **parameters).fit(X, y)
    alpha = np.zeros(len(y))
    alpha[libsvm.support_] = np.abs(libsvm.dual_coef_[0])
    libsvm_certificate = certify(X, y, alpha, libsvm.intercept_, C=C, kernel=kernel)
    assert soft_margin_dual(X, y, C, kernel).objective == approx(
        libsvm_certificate.dual_value, rel=1e-7
    )

    # LIBSVM rounds the Gram matrix to float32, which a large C magnifies in its scores.
    expected = libsvm.set_params(C=1).fit(X, y).decision_function(X)
    assert soft_margin_dual(X, y, 1, kernel).scores(X) == approx(expected, abs=1e-4)


def test_heart_scale_reproduces():
    X, y = load_svmlight_file(find_outside_file("heart_scale"))
    solution = soft_margin_dual(X, y, C=1, kernel=RBF(gamma=1 / 13))
    assert (solution.objective, solution.b) == approx([100.8773, -0.4245], abs=5e-5)
    assert (len(solution.support), np.sum(solution.alpha == 1)) == (132, 107)
