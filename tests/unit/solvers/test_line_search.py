import numpy as np
import pytest
from scipy.optimize import brentq

from svmcourse.solvers.line_search import find_step_length


@pytest.mark.parametrize("seed", range(10))
def test_the_step_is_the_root_of_the_derivative(seed):
    rng = np.random.default_rng(seed)
    trial, rates = rng.normal(size=(2, 40))
    lower = -rng.random(40)
    upper = np.where(rng.random(40) < 0.2, np.inf, rng.random(40))
    sigma = 10 ** rng.uniform(-2, 3)
    slope = rates @ trial.clip(lower, upper) - 10 ** rng.uniform(-2, 2)

    def compute_derivative(t):
        return slope + 0.5 * t - rates @ (trial - t * sigma * rates).clip(lower, upper)

    actual = find_step_length(trial, rates, sigma, lower, upper, slope, 0.5)
    assert actual == pytest.approx(brentq(compute_derivative, 0, 1e4, xtol=1e-15), rel=1e-5)
