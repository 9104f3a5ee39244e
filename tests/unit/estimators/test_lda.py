import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from svmcourse import LDA


def test_fit_agrees_with_scikit_learn():
    X, y = load_wine(return_X_y=True)
    oracle = LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    assert_allclose(LDA().fit(X, y).predict_proba(X), oracle.predict_proba(X), atol=1e-9)


def test_fit_ignores_the_constant_pixels_of_digits():
    X, y = load_digits(return_X_y=True)
    X_varying = X[:, X.any(axis=0)]
    assert X_varying.shape[1] == 61
    assert_array_equal(LDA().fit(X, y).predict(X), LDA().fit(X_varying, y).predict(X_varying))


def test_fit_raises_on_too_few_points():
    X = np.random.default_rng(0).normal(size=(10, 30))
    y = np.arange(10) % 2
    with pytest.raises(ValueError, match="can support 8 features, not 30.*shrinkage"):
        LDA().fit(X, y)
    assert LDA(shrinkage=0.5).fit(X, y).score(X, y) == 1


def test_fit_names_a_column_that_leaks_the_label():
    y = np.arange(20) % 2
    table = pd.DataFrame({"noise": np.random.default_rng(0).normal(size=20), "leak": 0.1 * y})
    with pytest.raises(ValueError, match="column 'leak' is constant within each class"):
        LDA().fit(table, y)
    with pytest.raises(ValueError, match="a combination of columns"):
        LDA().fit(table.to_numpy() @ [[1, 1], [1, -1]], y)
    assert LDA(shrinkage=0.1).fit(table, y).score(table, y) == 1
