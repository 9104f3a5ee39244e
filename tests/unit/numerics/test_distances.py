"""Distances do not depend on the storage format of the points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from svmcourse import RBF
from svmcourse.numerics import distances


@pytest.mark.parametrize("offset", [0, 1e4, 1.7e9])
@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("stride", [1, 3])
def test_sparse_rbf_is_accurate_with_an_offset_feature(offset, convert, stride, monkeypatch):
    monkeypatch.setattr(distances, "MAX_BLOCK_ENTRIES", 100)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 6)) * (rng.random((40, 6)) < 0.5)
    X[::stride, 0] += offset
    actual = RBF(0.5)(sparse.csr_array(X), convert(X[:25]))
    assert_allclose(actual, RBF(0.5)(X, X[:25]), rtol=1e-12)
