import numpy as np
from numpy.testing import assert_allclose
from scipy import sparse

from svmcourse.numerics.centering import center_gram, center_points


def test_a_constant_column_becomes_exactly_zero():
    X = np.column_stack([np.full(7, 0.1), np.arange(7.0)])
    assert np.array_equal(center_points(X), np.column_stack([np.zeros(7), np.arange(-3, 4)]))


def test_a_sparse_matrix_is_centered_only_in_its_dense_columns():
    centered = center_points(sparse.csr_array([[1.0, 0], [2, 0], [6, 5]]))
    assert np.array_equal(centered.toarray(), [[-2, 0], [-1, 0], [3, 5]])


def test_the_centered_gram_matrix_is_that_of_the_centered_points():
    X = np.random.default_rng(0).normal(3, 1, size=(6, 2))
    centered = X - X.mean(axis=0)
    assert_allclose(center_gram(X @ X.T), centered @ centered.T, atol=1e-13)
