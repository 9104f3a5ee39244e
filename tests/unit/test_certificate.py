"""Each KKT condition, violated on its own, must be detected by its own residual."""

import numpy as np
import pytest
from pytest import approx

from svmcourse import RBF, certify, datasets, soft_margin_dual

X, Y = [0, 1, 3], [-1, -1, 1]
OPTIMUM = {"alpha": [0, 0.5, 0.5], "b": -2, "w": [1]}

VIOLATIONS = [
    # Σ αᵢ yᵢ = 0 on the right points, but Σ αᵢ yᵢ xᵢ is not w.
    ("stationarity", OPTIMUM | {"alpha": [0, 0.4, 0.4]}),
    # The optimum for the outer two points, which ignores the middle one.
    ("primal_feasibility", {"alpha": [2 / 9, 0, 2 / 9], "b": -1, "w": [2 / 3]}),
    # Stationarity holds, but a point outside the margin has a positive multiplier.
    ("complementary_slackness", OPTIMUM | {"alpha": [1 / 3, 0, 1 / 3]}),
    # The hard-margin optimum, where the box allows only 0.25.
    ("dual_feasibility", OPTIMUM | {"C": 0.25}),
]


def list_failed_conditions(certificate):
    return [name for name, value in certificate.residuals.items() if value > certificate.tol]


def test_the_optimum_passes():
    certificate = certify(X, Y, **OPTIMUM)
    assert certificate.ok
    assert (certificate.primal_value, certificate.dual_value) == approx([0.5, 0.5])


@pytest.mark.parametrize(("condition", "candidate"), VIOLATIONS)
def test_one_violated_condition_is_rejected(condition, candidate):
    certificate = certify(X, Y, **candidate)
    assert list_failed_conditions(certificate) == [condition]
    assert not certificate.ok


def test_a_negative_multiplier_is_rejected_even_with_no_gap():
    certificate = certify([1, 1, 3], Y, alpha=[-0.5, 1, 0.5], b=-2)
    assert certificate.gap == approx(0)
    assert list_failed_conditions(certificate) == ["dual_feasibility"]
    assert not certificate.ok


def test_a_violated_equality_constraint_is_rejected():
    assert list_failed_conditions(certify([-1, 1], [-1, 1], alpha=[0, 1], b=0)) == ["stationarity"]


@pytest.mark.parametrize(
    ("slack", "condition"),
    [([-0.5, 0, 0], "primal_feasibility"), ([0.5, 0, 0], "complementary_slackness")],
)
def test_slack_must_be_neither_negative_nor_excessive(slack, condition):
    assert condition in list_failed_conditions(certify(X, Y, **OPTIMUM, C=1, slack=slack))


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_residuals_do_not_depend_on_units(unit):
    alpha = np.array([0.1, 0.3, 0.4])
    unscaled = certify(X, Y, alpha, -1, C=0.35, w=[0.7])
    scaled = certify(unit * np.array(X), Y, alpha / unit**2, -1, C=0.35 / unit**2, w=[0.7 / unit])
    assert scaled.gap == approx(unscaled.gap)
    assert scaled.residuals == approx(unscaled.residuals)


def test_a_solution_of_another_problem_is_rejected():
    X, y = datasets.moons(40)
    solution = soft_margin_dual(X, y, C=1, kernel=RBF(1))
    assert certify(X, y, solution.alpha, solution.b, C=1, kernel=RBF(1)).ok
    assert not certify(X, y, solution.alpha, solution.b, C=1, kernel=RBF(1.01)).ok
    assert not certify(X, y, solution.alpha, solution.b, C=1.01, kernel=RBF(1)).ok
    assert not certify(X, y, solution.alpha, solution.b + 0.01, C=1, kernel=RBF(1)).ok


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"alpha": [1, 1]}, "3 number"), ({"b": np.nan}, "NaN"), ({"kernel": RBF()}, "alpha and b")],
)
def test_a_malformed_candidate_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        certify(X, Y, **OPTIMUM | change)
