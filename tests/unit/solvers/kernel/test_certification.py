from dataclasses import astuple

import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmcourse import Certificate
from svmcourse.solvers.kernel.certification import DualResult, certify_scores


@pytest.mark.parametrize("seed", range(20))
def test_padding_changes_neither_intercept_nor_certificate(seed):
    rng = np.random.default_rng(seed)
    padded = np.zeros((5, 6, 12))
    expected = []
    for k, n in enumerate(rng.integers(2, 13, 6)):
        y = np.append([-1.0, 1], rng.choice([-1, 1], n - 2))
        C = np.where(rng.random(n) < k / 5, np.inf, rng.choice([1.0, 3.0], n))
        padded[:, k, :n] = y, C, y * rng.uniform(0, 2, n), rng.normal(5, 3, n), np.ones(n)
        expected += certify_scores(*padded[:, k : k + 1, :n], tol=1e-5)
    for result, alone in zip(certify_scores(*padded, tol=1e-5), expected, strict=True):
        assert_allclose(
            [result.b, *astuple(result.certificate)],
            [alone.b, *astuple(alone.certificate)],
            rtol=1e-10,
            atol=1e-12,
        )


def test_a_margin_that_is_met_only_within_roundoff_is_not_certified():
    certificate = Certificate(1, 1, 0, 0, 0.0094, 0, 0, tol=0.01)
    assert DualResult(np.ones(2), 0, certificate, roundoff=1e-6).is_certified
    assert not DualResult(np.ones(2), 0, certificate, roundoff=0.0017).is_certified
