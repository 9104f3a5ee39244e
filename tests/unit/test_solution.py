import numpy as np
import pandas as pd
import pytest

from svmcourse.solution import best_intercept


def test_best_intercept_accepts_pandas_columns():
    assert best_intercept(pd.Series([1.0, 3.0]), pd.Series([-1, 1]), 1) == -2


@pytest.mark.parametrize("seed", range(20))
def test_best_intercept_is_the_midpoint_of_the_minimizers(seed):
    rng = np.random.default_rng(seed)
    y = np.append([-1, 1], rng.choice([-1, 1], 8))
    scores = rng.normal(size=10)
    C = rng.choice([1.0, 2.0], 10)
    breakpoints = y - scores
    losses = np.maximum(1 - y * (scores + breakpoints[:, None]), 0) @ C
    minimizers = breakpoints[losses <= losses.min() + 1e-12]
    assert best_intercept(scores, y, C) == pytest.approx((minimizers.min() + minimizers.max()) / 2)
