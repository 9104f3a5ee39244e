import numpy as np
import pytest
from pytest import approx

from support.solver_helpers import make_kernel_problem
from svmcourse import certify
from svmcourse.solvers.kernel.kkt import summarize_kkt
from svmcourse.solvers.kernel.state import create_initial_state


@pytest.mark.parametrize("seed", range(6))
def test_the_running_gap_equals_that_of_certify(seed):
    X, y, C, kernel = make_kernel_problem(seed, 50)
    alpha = np.random.default_rng(seed).uniform(0, min(C.min(), 1e-3), len(y))
    class_sums = np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())
    alpha *= class_sums.min() / class_sums
    state = create_initial_state(y, C, 1e-3)
    state.beta[: len(y)] = alpha * y
    state.gradient[: len(y)] -= kernel(X, X) @ (alpha * y)

    summary = summarize_kkt(state, 0.3, 1e-3, np.empty((2, len(state.beta))))

    expected = certify(X, y, alpha, 0.3, C=C, kernel=kernel)
    assert summary.estimate_gap() == approx(expected.primal_value / expected.dual_value - 1)
    assert summary.free_count == len(y)
