"""Every implementation of the Gram matrix gives the kernel's own values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from support.solver_helpers import for_each_format
from svmcourse import RBF, Polynomial, Sigmoid
from svmcourse.solvers import compute_kernel_scores
from svmcourse.solvers.kernel.gram.factory import create_gram
from svmcourse.solvers.worker_pool import WorkerPool


@pytest.mark.parametrize(
    "kernel", [RBF(0.05), Polynomial(1, 2, 0), Polynomial(4, 0.1, 1), Sigmoid(0.1)], ids=repr
)
@pytest.mark.parametrize("shape", [(1, 1, 1), (7, 65, 3), (130, 33, 70), (50, 50, 1200)], ids=str)
@pytest.mark.parametrize("convert", [np.asarray, np.asfortranarray, sparse.csr_array])
def test_scores_are_the_kernel_matrix_times_the_weights(kernel, shape, convert):
    *row_counts, d = shape
    rng = np.random.default_rng(0)
    X, Z = (rng.normal(size=(n, d)) * (rng.random((n, d)) < 5 / d) for n in row_counts)
    weights = rng.normal(size=(len(Z), 3))
    actual = compute_kernel_scores(kernel, convert(X), convert(Z), weights)
    assert_allclose(actual, kernel(X, Z) @ weights, rtol=1e-11, atol=1e-12)


@pytest.mark.parametrize("kernel", [RBF(0.05), Polynomial(3, 0.02, 1)], ids=repr)
@for_each_format
def test_the_float32_error_is_within_its_estimate(kernel, convert):
    rng = np.random.default_rng(0)
    X = rng.normal(3, 1, size=(300, 40)) * (rng.random((300, 40)) < 0.2)
    with WorkerPool() as pool:
        gram = create_gram(kernel, convert(X), convert(X), pool).float32_gram
        K = gram.compute_submatrix(np.arange(len(X)))
    expected = kernel(X, X)
    scales = np.sqrt(np.outer(expected.diagonal(), expected.diagonal()))
    assert 0 < np.std((K[:, : len(X)] - expected) / scales) < gram.relative_error < 1e-5
