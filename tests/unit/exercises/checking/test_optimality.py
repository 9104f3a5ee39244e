"""The optimality checks accept every optimum, and name the condition that other answers violate."""

import numpy as np
import pytest

from svmcourse.exercises import Hint, expect_dual_optimal, expect_kkt, expect_primal_optimal

# The corners of a square, whose optimal α is not unique.
X, y = np.array([[0.0, 0], [0, 2], [2, 0], [2, 2]]), np.array([-1, -1, 1, 1])


@pytest.mark.parametrize("first_alpha", [0, 0.2, 0.5])
def test_only_optimal_multipliers_are_accepted(first_alpha):
    alpha = np.array([first_alpha, 0.5 - first_alpha] * 2)
    expect_kkt(X, y, alpha, -1, w=[1, 0])
    expect_dual_optimal(X, y, alpha)
    with pytest.raises(Hint, match="not optimal"):
        expect_dual_optimal(X, y, 1.02 * alpha)


def test_only_optimal_intercepts_are_accepted():
    X_line = np.array([[0.0], [1], [3], [8]])
    for b in (-1, -0.4, 0.2):
        expect_primal_optimal(X_line, y, [0.1], b, C=0.01)
        expect_kkt(X_line, y, [0.01] * 4, b, C=0.01)
    with pytest.raises(Hint, match="above the optimum"):
        expect_primal_optimal(X_line, y, [0.1], 0.25, C=0.01)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"alpha": [0.75, -0.25] * 2}, "What sign"),
        ({"alpha": [0.25, 0.25, 0.25, 0.56]}, "is 0.31: which constraint came from b"),
        ({"C": 0.1}, "came from the slack"),
        ({"w": [1, 1]}, "Stationarity"),
        ({"b": 1}, "Primal feasibility"),
        ({"alpha": [0.5] * 4, "b": -2}, "Complementary slackness"),
    ],
)
def test_hint_names_the_violated_condition(overrides, message):
    with pytest.raises(Hint, match=message):
        expect_kkt(X, y, **{"alpha": [0.25] * 4, "b": -1, **overrides})
